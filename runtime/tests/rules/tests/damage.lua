local h = require("helpers")
local spawn = world.spawn

local traced = [[
  function before_damage(self, hit) print(self.name, "before", hit.amount) hit.amount = hit.amount + 1 end
  function before_death(self, hit) print(self.name, "dying") end
  function on_damaged(self, hit) print(self.name, "damaged", hit.amount) end
]]

local function hero(script, keys)
  h.define('[actor.hero]\nscript = "s.lua"\ntags = ["player"]', { s = script })
  return spawn("hero", 0, 0, keys)
end

scenario("damage goes through the stat, resist, the statuses oldest first, and the script", function()
  h.define('[actor.hero]\nscript = "s.lua"\n[status.a]\nscript = "s.lua"\n[status.b]\nscript = "s.lua"', { s = traced })
  local it = spawn("hero", 0, 0, { stats = { damage_taken = 2 }, resist = { fire = 0.75 } })
  it:apply_status("b")
  it:apply_status("a")
  expect(it:damage(10, { type = "fire" })):to_be(8)
  expect(h.log()):to_be("b before 5, a before 6, hero before 7, b damaged 8, a damaged 8, hero damaged 8")
  expect(it:damage(10)):to_be(23)
  expect(h.all("damage_type", "damaged")):to_equal({ "fire", "physical" })
end)

scenario("a killing hit runs before_death, on_damaged, on_death and on_remove", function()
  local it = hero(traced .. [[
    function on_death(self, hit) print("death", self.alive, hit.type, hit.target == self, hit.source.name) end
    function on_remove(self, reason) print(reason) end]])
  it:damage(99, { type = "fire", source = spawn("goblin", 0, 0) })
  it:damage(99)
  it:set_health(0)
  expect(h.log()):to_be("hero before 99, hero dying, hero damaged 100, death false fire true goblin, died")
  expect({ h.count("died"), h.count("removed") }):to_equal({ 1, 1 })
end)

scenario("a cancelled or empty hit runs no on_damaged", function()
  local it = hero([[
    function before_damage(self, hit) return hit.type ~= "cold" end
    function on_damaged(self, hit) print("damaged") end]], { resist = { fire = 1 } })
  expect({ it:damage(5, { type = "cold" }), it:damage(5, { type = "fire" }), it:damage(0) }):to_equal({ 0, 0, 0 })
  expect({ h.log(), h.count("damaged") }):to_equal({ "", 0 })
end)

scenario("a cancelled death leaves 1 health, and what the hook asked for comes after", function()
  local it = hero("function before_death(self) print(self:heal(20)) return false end")
  expect(it:damage(500)):to_be(99)
  expect({ it.health, it.alive, h.log(), h.count("died") }):to_equal({ 21, true, "nil", 0 })
end)

scenario("death ends statuses and movement", function()
  h.define('[status.s]\nscript = "obituary.lua"')
  local it = spawn("player", 0, 0, { when_dead = "stay" })
  it:apply_status("s")
  it:move(1, 0)
  it:knockback(5, { from = spawn("marker", -1, 0) })
  it:damage(100)
  wait("2t")
  expect({ it.alive, it.x, #it:statuses(), h.log(), it:heal(5), it.health }):to_equal({ false, 0, 0, "s died", 0, 0 })
  expect((it:apply_status("slow"))):to_be(nil)
  it:revive()
  wait("2t")
  expect({ it.alive, it.health, it.x, h.count("revived", { target = it }) }):to_equal({ true, 100, 0, 1 })
  it:damage(100)
  expect(h.count("died")):to_be(2)
end)

scenario("one that stays keeps its state, resources and timers", function()
  local it = hero([[
    function on_spawn(self) self:after("5t", "rise") end
    function rise(self) self:revive() end]], { when_dead = "stay" })
  it.state.n = 1
  it:give("gold", 3)
  it:damage(100)
  wait("5t")
  expect({ it.alive, it.state.n, it:count("gold") }):to_equal({ true, 1, 3 })
end)

scenario("on_death and a death firing still act through the thing", function()
  local it = hero([[
    function on_death(self) self:shoot("dart", { direction = { 1, 0 } }) self:popup("ouch") print(self.state.n, self:count("gold")) end
    function on_trigger(self) self:shoot("dart", { direction = { 0, 1 } }) end]], { trigger = "death" })
  it.state.n = 1
  it:give("gold", 2)
  it:damage(100)
  expect({ #world.find({ tag = "dart" }), #popups(), h.log() }):to_equal({ 2, 1, "1 2" })
end)

scenario("a thing that revives in on_death is not removed", function()
  local it = hero("function on_death(self) self:revive() end")
  it:damage(100)
  wait("2t")
  expect({ it.alive, it.health, h.count("removed") }):to_equal({ true, 100, 0 })
end)

scenario("set_health is clamped and passes by the damage hooks", function()
  local it = hero(traced .. 'function on_death(self) print("death") end')
  it:set_health(500)
  expect(it.health):to_be(100)
  it:set_health(7.5)
  expect(it.health):to_be(7.5)
  it:set_health(-3)
  expect({ it.health, it.alive, h.log() }):to_equal({ 0, false, "death" })
end)

scenario("a hit dealt from a damage hook is secondary", function()
  local a = hero([[
    function on_damaged(self, hit)
      print(self.id, hit.secondary)
      if not hit.secondary then hit.source:damage(1) end
    end]])
  local b = spawn("hero", 0, 0)
  a:damage(5, { source = b })
  expect({ h.log(), b.health }):to_equal({ "1 false, 2 true", 99 })
end)

scenario("a hit put off by before_damage is secondary too", function()
  local a = hero([[
    function before_damage(self, hit)
      print(self.id, hit.secondary)
      if not hit.secondary then hit.source:damage(1) end
    end]])
  a:damage(5, { source = spawn("hero", 0, 0) })
  expect(h.log()):to_be("1 false, 2 true")
end)

scenario("on_damaged runs only for the statuses that the victim had when hit", function()
  h.define('[status.ice]\nscript = "s.lua"', { s = "function on_damaged(self) self:remove() end" })
  local player = spawn("player", 0, 0)
  spawn("marker", 0, 0, { effects = { { damage = 1 }, { apply_status = "ice" } } }):trigger(player)
  assert(player:status("ice"))
  player:damage(1)
  expect(player:status("ice")):to_be(nil)
end)

scenario("a status sees the hit that kills its owner", function()
  h.define('[status.thorns]\nscript = "s.lua"', { s = "function on_damaged(self, hit) hit.source:damage(3) end" })
  local player, goblin = spawn("player", 0, 0), spawn("goblin", 0, 0)
  player:apply_status("thorns")
  player:damage(100, { source = goblin })
  expect(goblin.health):to_be(97)
end)
