local bench = require("bench")

scenario("a thing reads as its definition and keeps what is set", function()
  local player = world.spawn("player", 1, 2)
  local mine = world.spawn("mine", 4, 6, { source = player, tags = "buried" })
  expect({ player.id, player.name, player.kind, player.x, player.y, player.speed, player:stat("attack") })
    :to_equal({ 1, "player", "actor", 1, 2, 4, 10 })
  expect(math.type(player.health)):to_be("integer")
  expect({ mine.health, mine.fuse, mine.frame, mine.mark }):to_equal({})
  expect({ mine.source, mine:has_tag("buried"), mine.charges, mine.armed }):to_equal({ player, true, 2, true })
  expect({ player:distance_to(mine), player:distance_to({ 1, 3 }), player:distance_to({ x = 3, y = 2 }) })
    :to_equal({ 5, 1, 2 })
  mine.solid, mine.hidden, mine.facing, mine.charges, mine.fuse = true, true, "up", nil, "500ms"
  expect({ mine.solid, mine.hidden, mine.facing, mine.fuse, mine.charges }):to_equal({ true, true, 270, 0.5 })
end)

scenario("the handle of a removed thing stays the same key, and harmless", function()
  local player = world.spawn("player", 3, 0)
  world.state[player] = "kept"
  player:remove()
  wait("1s")
  save_and_load()
  expect(world.state[events({ type = "removed" })[1].thing]):to_be("kept")
  expect({ player.alive, player.name, player.x, player:damage(5), player:has_tag("player") })
    :to_equal({ false, "player", 3, 0, true })
  player.state.late, player.solid = true, true
  player:after(1, "nothing")
  expect({ player.state, player.params, player:statuses() }):to_equal({ {}, {}, {} })
end)

scenario("verbs pass on their options and answer", function()
  local player, goblin = world.spawn("player", 0, 0), world.spawn("goblin", 5, 0)
  expect(player:damage("10%", { type = "fire", source = goblin })):to_be(10)
  expect(#events({ type = "damaged", damage_type = "fire", source = goblin, file = "tests/api.lua" })):to_be(1)
  expect(player:heal({ 3, 3 })):to_be(3)
  player:give("key")
  expect({ player:take("key", 2), player:take("key"), player:count("key") }):to_equal({ false, true, 0 })
  expect(world.spawn("tree", 9, 9):harvest(player)):to_equal({ wood = 20 })
  local dart = goblin:shoot("dart", { at = player, speed = 60 })
  expect({ dart.source, dart.mark, dart.speed }):to_equal({ goblin, player, 60 })
  player:popup("ouch")
  expect(popups()):to_equal({ { name = "ouch", text = "Ouch", x = 0, y = 0 } })
  player:knockback(1, { from = { 0, 1 } })
  wait("1s")
  expect(player.y):to_be_near(-1)
end)

scenario("a status is one handle, which reads and sets", function()
  local player = world.spawn("player", 0, 0)
  local status = player:apply_status("marked", { power = 3, source = player })
  expect({ player:status("curse"), player:statuses() }):to_equal({ status, { status } })
  expect({ status.name, status.owner, status.source, status.params.amount, status.duration, status.power })
    :to_equal({ "marked", player, player, 7, 2, 3 })
  status.stacks, status.remaining, status.state.n = 2, "1s", 1
  status:set_modifier("attack", { add = 1 })
  expect({ player:stat("attack"), status.remaining, status.state.n }):to_equal({ 12, 1, 1 })
  status.remaining = 0
  expect(player:status("marked")):to_be(nil)
end)

scenario("hooks edit a hit and an incoming status, even if they then fail", { allow_errors = true }, function()
  bench.script("status", [[
    function before_damage(self, hit) hit.amount = hit.amount / 2 error("late") end
    function before_status(self, incoming)
      if incoming:has_tag("curse") then incoming.duration, incoming.power = "5s", 9 end
    end]])
  local player = world.spawn("player", 0, 0)
  local status = player:apply_status("marked")
  expect(player:damage(10)):to_be(5)
  player:apply_status("marked")
  expect({ status.remaining, status.power }):to_equal({ 5, 9 })
end)

scenario("an effect has its params under those of the call", function()
  bench.script("effect", "function apply_effect(self) world.state.seen = { self.name, self.params, self.source } end")
  local player = world.spawn("player", 0, 0)
  player:effect("zap", { amount = 4 }, { source = player })
  expect(world.state.seen):to_equal({ "zap", { amount = 4, type = "shock" }, player })
end)

scenario("a timer gets its own copy of the data", function()
  bench.script("probe", [[
    function count(self, data)
      data.n = data.n + 1
      self.state.n = data.n
      self:after("1t", "count", data)
    end]])
  local probe, data = world.spawn("probe", 0, 0), { n = 0 }
  probe:after("1t", "count", data)
  wait("3t")
  probe:cancel("count")
  wait("3t")
  expect({ probe.state.n, data.n }):to_equal({ 3, 0 })
end)

scenario("the world answers about its level", { level = "room" }, function()
  local player = thing_by_id(1)
  expect({ world.tile_size, world.tile(0, 0), world.tile(2, 1), world.tile(3.0, 1) })
    :to_equal({ 0.5, "wall", "floor", "water" })
  expect({ world.can_place("tree", 1.25, 0.75), world.can_place("tree", 0.75, 0.75) }):to_equal({ true, false })
  expect({ world.find({ near = { 1, 1 }, size = { 1, 1 } }), world.find({ near = player }) })
    :to_equal({ { player }, {} })
  expect(select("#", world.free_spot({ near = player, max = 1 }))):to_be(2)
  world.spawn("tree", 1.25, 0.75)
  player:use()
  expect(player:count("wood")):to_be(20)
end)

scenario("a wrong call says what to write", function()
  local player = world.spawn("player", 0, 0)
  local status, cycle = player:apply_status("marked"), {}
  cycle.cycle = cycle
  for cause, mistake in pairs({
    ["did you mean `health`?"] = function() return player.helth end,
    ["`state.fuel`"] = function() player.fuel = 1 end,
    ["call `set_health`"] = function() player.health = 1 end,
    ["`self.owner.damage`"] = function() status:damage(1) end,
    ["with a colon"] = function() player.damage(1) end,
    ["with a dot"] = function() world:spawn("tree", 0, 0) end,
    ["did you mean `spawn`?"] = function() world.spwan("tree", 0, 0) end,
    ["did you mean `duration`?"] = function() player:apply_status("marked", { duraton = 1 }) end,
    ["`{ type = ... }`"] = function() player:damage(1, "fire") end,
    ["`over`: a duration cannot be negative"] = function() player:heal(1, { over = -1 }) end,
    ["NaN"] = function() player:teleport(0 / 0, 0) end,
    ["`.x` and `.y`"] = function() player:walk_to(player) end,
    ["expected a thing"] = function() player:trigger("player") end,
    ["aim it"] = function() player:shoot("dart") end,
    ["did you mean `speed`?"] = function() world.spawn("dart", 0, 0, { sped = 1 }) end,
    ["in quotes"] = function() player:after(1, print) end,
    ["no function `later`"] = function() status:after(1, "later") end,
    ["contains itself"] = function() world.signal("loop", cycle) end,
    ["not a function"] = function() world.emit("code", { print }) end,
    ["x // world.tile_size"] = function() world.tile(0.5, 0) end,
    ["expected true or false"] = function() player.solid = 1 end,
  }) do
    expect(mistake):to_fail(cause)
  end
end)

scenario("another engine's word for a member is answered with ours", { allow_errors = true }, function()
  bench.fails("print(self.hp)", "did you mean `health`?")
  bench.fails("self:has_status('wet')", "did you mean `status`?")
  bench.fails("self:destroy()", "did you mean `remove`?")
end)

scenario("an unknown type of event is answered with all of them", function()
  local _, problem = pcall(events, { type = "hurt" })
  expect(problem):to_contain("`damaged`, ")
end)
