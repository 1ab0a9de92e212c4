local h = require("helpers")
local spawn = world.spawn

local function fire(effects, who, keys)
  keys = keys or {}
  keys.effects, keys.trigger = effects, "none"
  local trap = spawn("marker", 0, 0, keys)
  trap:trigger(who)
  return trap
end

scenario("spawn, signal and emit run once a firing, and the rest once a victim", function()
  local effects = { { spawn = "rock" }, { signal = "s", data = { n = 1 } }, { emit = "e", data = 2 }, { give = "wood" } }
  fire(effects, nil, { area = 5 })
  local a, b = spawn("player", 1, 0), spawn("player", 2, 0)
  local trap = fire(effects, nil, { area = 5 })
  expect({ #world.find({ tag = "rock" }), h.count("signal", { data = { n = 1 } }), h.count("emit", { data = 2 }) }):to_equal({ 2, 2, 2 })
  expect({ a:count("wood"), b:count("wood"), world.find({ tag = "rock" })[2].source }):to_equal({ 1, 1, trap })
end)

scenario("chance is drawn for each victim", function()
  for _ = 1, 200 do spawn("player", 0, 0) end
  fire({ { give = "never", chance = 0 }, { give = "always", chance = 1 }, { give = "some", chance = 0.25 } }, nil, { area = 1 })
  expect(h.count("resource_changed", { name = "never" })):to_be(0)
  expect(h.count("resource_changed", { name = "always" })):to_be(200)
  expect(h.count("resource_changed", { name = "some" })):to_be_between(30, 70)
end)

scenario("if_tag and unless_tag ask the victim, or else whoever set it off", function()
  local player, goblin = spawn("player", 1, 0), spawn("goblin", 2, 0)
  local effects = { { damage = 1, if_tag = "npc" }, { damage = 10, unless_tag = "npc" },
    { emit = "npc", if_tag = "npc" }, { emit = "other", unless_tag = "npc" } }
  fire(effects, goblin, { area = 5, targets = { "actor" } })
  expect({ player.health, goblin.health, h.all("name", "emit") }):to_equal({ 90, 99, { "npc" } })
  fire(effects)
  expect(h.all("name", "emit")):to_equal({ "npc", "other" })
end)

scenario("the source is the thing whose firing, status or effect it was", function()
  h.define([[
    [effect.zap]
    script = "zap.lua"
    effects = [{ damage = 3 }]
    [status.sore]
    every = "1t"
    duration = "1t"
    script = "zap.lua"
    effects = [{ effect = "zap" }]
  ]], { zap = "function apply_effect(self, target) target:damage(1) print(self.source.name) end" })
  local player = spawn("player", 0, 0)
  local trap = fire({ { damage = 1 }, { apply_status = "sore" }, { damage = 1, over = "1t" } }, player)
  wait("2t")
  expect({ h.count("damaged"), h.count("damaged", { source = trap }), h.log() }):to_equal({ 5, 5, "marker, marker" })
  player:damage(1)
  expect(events({ type = "damaged" })[6].source):to_be(nil)
  player:heal(1, { source = player })
  expect(h.all("source", "healed")):to_equal({ player })
end)

scenario("an effect's params are overridden key by key", function()
  h.define('[effect.zap]\nscript = "s.lua"\nparams = { a = 1, b = 2 }',
    { s = "function apply_effect(self, target) print(self.params.a, self.params.b, self.params.c) end" })
  local player = spawn("player", 0, 0)
  player:effect("zap", { a = 5, c = false })
  fire({ { effect = "zap", params = { b = 7 } } }, player)
  player:effect("zap")
  expect(h.log()):to_be("5 2 false, 1 7 nil, 1 2 nil")
end)

scenario("over pays a whole total in whole points, from the next tick", function()
  local player = spawn("player", 0, 0)
  expect(player:damage(10, { over = "3t", type = "acid" })):to_be(0)
  wait("4t")
  expect(player:heal(2, { over = "5t" })):to_be(0)
  wait("10t")
  expect(h.all("amount", "damaged", { damage_type = "acid" })):to_equal({ 3, 3, 4 })
  expect({ h.ticks("damaged"), h.ticks("healed") }):to_equal({ { 1, 2, 3 }, { 7, 9 } })
  expect(player:damage(5, { over = 0 })):to_be(5)
end)

scenario("the parts of a broken total sum exactly", function()
  local player = spawn("player", 0, 0)
  player:damage(1.001, { over = "7t" })
  wait("7t")
  expect({ player.health, h.count("damaged") }):to_equal({ 98.999, 7 })
end)

scenario("over from a contact starts on the next tick", function()
  spawn("player", 0, 0)
  spawn("marker", 0, 0, { effects = { { damage = 2, over = "2t" } } })
  wait("5t")
  expect(h.ticks("damaged")):to_equal({ 2, 3 })
end)

scenario("a key finds, replaces and removes what runs over time", function()
  local player = spawn("player", 0, 0)
  player:damage(60, { over = 1, key = "bleed" })
  wait("10t")
  expect(player:status("bleed").remaining):to_be(50 / 60)
  player:remove_status("bleed")
  wait("1s")
  expect({ player.health, player:status("bleed") }):to_equal({ 90 })
end)

scenario("speed scales multiply, and the same key replaces", function()
  local player = spawn("player", 0, 0)
  player:scale_speed(0.5, { duration = "2t" })
  player:scale_speed(0.5, { duration = "2t" })
  player:scale_speed(0.1, { duration = "9s", key = "k" })
  player:scale_speed(3, { duration = "3t", key = "k" })
  player:scale_speed(0, { duration = 0 })
  player:scale_speed(0, { duration = 0, key = "k" })
  expect(player.speed):to_be(3)
  wait("2t")
  expect(player.speed):to_be(12)
  wait("1t")
  expect({ player.speed, #player:statuses() }):to_equal({ 4, 0 })
end)

scenario("take is all or nothing", function()
  local player = spawn("player", 0, 0)
  fire({ { give = "key", amount = 3 }, { take = "key" }, { take = "key", amount = 5 } }, player)
  expect({ player:take("key", 3), player:take("key", 2), player:count("key"), player:count("other") }):to_equal({ false, true, 0, 0 })
  expect(h.all("count", "resource_changed")):to_equal({ 3, 2, 0 })
  expect(h.all("amount", "resource_changed")):to_equal({ 3, -1, -2 })
end)

scenario("a popup rises evenly from where its victim stood, on its own clock", function()
  local player = spawn("player", 1, 2)
  player:popup("ouch")
  player:move(1, 0)
  wait("30t")
  player:popup("ouch")
  expect(popups()[1]):to_equal({ name = "ouch", text = "Ouch", x = 1, y = 1 })
  expect(popups()[2].y):to_be(2)
  wait("59t")
  expect(#popups()):to_be(2)
  wait("1t")
  expect(#popups()):to_be(1)
end)

scenario("a popup shows over the victim that the entry before it killed", function()
  fire({ { damage = 100 }, { popup = "ouch" } }, spawn("player", 0, 0))
  expect(#popups()):to_be(1)
end)

scenario("TOML teleports to a point or the nearest other thing with a tag, if there is one", function()
  local player = spawn("player", 0, 0)
  fire({ { teleport = "tree" } }, player)
  expect(player.x):to_be(0)
  spawn("marker", 9, 0)
  spawn("marker", 0, 5)
  fire({ { teleport = "marker" } }, player)
  expect({ player.x, player.y }):to_equal({ 0, 5 })
  fire({ { teleport = { 3, 4 } } }, player)
  expect({ player.x, player.y }):to_equal({ 3, 4 })
end)
