local h = require("helpers")
local spawn = world.spawn

scenario("a duration is rounded to the nearest tick, and never down to nothing", function()
  local forms = { ["5s"] = 300, ["1.5 s"] = 90, ["250ms"] = 15, ["2min"] = 7200, ["5t"] = 5, ["1ms"] = 1, ["24ms"] = 1,
    ["26ms"] = 2, ["0s"] = 0, [0.5] = 30, [1e-9] = 1, [2] = 120, [0] = 0 }
  for written, ticks in pairs(forms) do expect(seconds(written)):to_be(ticks / 60) end
  wait(0)
  wait(0.1)
  wait("3t")
  expect(world.tick):to_be(9)
end)

scenario("a bare number in TOML is a duration only if it is 0", function()
  h.refused("[trap.t]\ncooldown = 500", '"500ms"', '"500s"')
  h.define("[trap.t]\nfuse = 0")
end)

scenario("a range of durations draws from between its ends", function()
  local player, seen = spawn("player", 0, 0), {}
  for _ = 1, 60 do
    seen[math.floor(player:apply_status("slow", { duration = { "4t", "7t" } }).remaining * 60 + 0.5)] = true
    player:remove_status("slow")
  end
  expect(seen):to_equal({ [4] = true, [5] = true, [6] = true, [7] = true })
end)

scenario("health is exact to a thousandth, and whole health is an integer", function()
  local player = spawn("player", 0, 0)
  for _ = 1, 10 do player:damage(0.1) end
  expect(player.health):to_be(99)
  expect(math.type(player.health)):to_be("integer")
  expect(math.type(player.max_health)):to_be("integer")
  expect(math.type(player:damage(2.0))):to_be("integer")
  expect(player:damage(0.0004)):to_be(0)
  expect(player:damage(0.001)):to_be(0.001)
  expect(player.health):to_be(96.999)
  expect(player:heal(50)):to_be(3.001)
  expect(player:damage(500)):to_be(100)
  expect(player.health):to_be(0)
end)

scenario("an amount is a number, a range with both ends, or a share of the maximum", function()
  local giant, seen = spawn("player", 0, 0, { health = 2000 }), {}
  expect(giant:damage("5%")):to_be(100)
  expect(giant:damage("5%")):to_be(100)
  expect(giant:heal("2.5%")):to_be(50)
  for _ = 1, 60 do seen[giant:damage({ 4, 6 })] = true end
  expect(seen):to_equal({ [4] = true, [5] = true, [6] = true })
end)

scenario("negative, infinite and undefined numbers are errors in Lua", function()
  local player = spawn("player", 0, 0)
  for _, bad in ipairs({ -1, math.huge, 0 / 0 }) do
    expect(function() player:damage(bad) end):to_fail()
    expect(function() player:heal(bad) end):to_fail()
    expect(function() player:damage(1, { over = bad }) end):to_fail()
    expect(function() player:scale_speed(bad) end):to_fail()
    expect(function() player:knockback(bad) end):to_fail()
    expect(function() player:give("wood", bad) end):to_fail()
    expect(function() player:take("wood", bad) end):to_fail()
    expect(function() player:apply_status("slow", { duration = bad }) end):to_fail()
    expect(function() player:apply_status("slow", { power = bad }) end):to_fail()
  end
  for _, bad in ipairs({ math.huge, 0 / 0 }) do
    for _, call in ipairs({ "teleport", "move", "walk_to", "move_to", "set_health" }) do
      expect(function() player[call](player, bad, 0) end):to_fail()
    end
    expect(function() spawn("rock", 0, bad) end):to_fail()
    expect(function() player.facing = bad end):to_fail()
  end
  expect(#events()):to_be(1)
end)

scenario("negative, infinite and undefined numbers are errors in TOML", function()
  for _, bad in ipairs({ "-1", "inf", "nan" }) do
    for _, verb in ipairs({ "damage", "heal", "scale_speed", "knockback" }) do
      h.refused(("[trap.t]\neffects = [{ %s = %s }]"):format(verb, bad), "own.toml:2")
    end
    h.refused("[status.s]\nmodifiers = { speed = " .. bad .. " }", "own.toml:2")
  end
  h.refused('[trap.t]\ncooldown = "-1s"', "own.toml:2")
end)

scenario("a point is a pair, or anything with x and y", function()
  local player = spawn("player", 0, 0)
  for _, point in ipairs({ { 3, 4 }, { x = 3, y = 4 }, spawn("rock", 3, 4) }) do
    expect(player:distance_to(point)):to_be(5)
    expect(#world.find({ near = point, radius = 5, tag = "player" })):to_be(1)
    expect(#world.find({ near = point, radius = 4.999, tag = "player" })):to_be(0)
  end
end)

scenario("a radius includes its edge, also where floats fall short of it", function()
  local centre = spawn("marker", 0.1, 0.7)
  spawn("player", 0.4, 0.7)
  expect(#world.find({ near = centre, radius = 0.3 })):to_be(1)
  expect(#world.find({ near = centre, size = { 0.6, 0.6 } })):to_be(1)
end)

scenario("a verb that stands among a definition's keys is sent to `effects`", function()
  require("helpers").refused("[status.poison]\ndamage = 3", "write `effects = [{ damage = ... }]`")
  require("helpers").refused("[trap.pit]\napply_status = 'slow'", "write `effects = [{ apply_status = ... }]`")
end)
