local h = require("helpers")
local spawn = world.spawn

local LASTING = { charges = "infinite" }

local function thorn(x, y, keys)
  for key, value in pairs(LASTING) do keys[key] = value end
  return spawn("thorn", x, y, keys)
end

--- Which of the points hold a player whom a zone of these keys hurts.
local function hurt(keys, points)
  local trap, players, result = thorn(0, 0, keys), {}, ""
  for i, at in ipairs(points) do players[i] = spawn("player", at[1], at[2]) end
  wait("1t")
  for _, player in ipairs(players) do
    result = result .. (player.health < 100 and "x" or ".")
    player:remove()
  end
  trap:remove()
  return result
end

scenario("a table turns with the facing, and a bare size does not", function()
  local points = { { 1.4, 0 }, { 0, 1.4 }, { 1, 1 }, { 0, -1.4 } }
  expect(hurt({ zone = { 3, 0.2 }, facing = 90 }, points)):to_be("x...")
  expect(hurt({ zone = { size = { 3, 0.2 } }, facing = 90 }, points)):to_be(".x.x")
  expect(hurt({ zone = { size = { 3, 0.2 } }, facing = 45 }, points)):to_be("..x.")
  expect(hurt({ zone = { radius = 0.3, offset = { 1.4, 0 } }, facing = "up" }, points)):to_be("...x")
end)

scenario("a cone takes the bodies that reach into it, however wide it is", function()
  local points = { { 3.19, 0 }, { 3.21, 0 }, { 2, 1.35 }, { 2, 1.42 }, { -1, 0 }, { -1, 1.2 } }
  expect(hurt({ zone = { cone = 60, radius = 3 } }, points)):to_be("x.x...")
  expect(hurt({ zone = { cone = 270, radius = 3 } }, points)):to_be("x.xx.x")
  expect(hurt({ zone = { cone = 360, radius = 3 } }, points)):to_be("x.xxxx")
end)

scenario("a polygon need not be convex, and may run either way round", function()
  local points = { { 0.5, 0 }, { 2, 0 }, { 2, 1.5 }, { 3.2, 1.5 } }
  local cup = { { 0, -2 }, { 3, -2 }, { 3, -1 }, { 1, -1 }, { 1, 1 }, { 3, 1 }, { 3, 2 }, { 0, 2 } }
  expect(hurt({ zone = { points = cup } }, points)):to_be("x.x.")
  for _, point in ipairs(cup) do point[2] = -point[2] end
  expect(hurt({ zone = { points = cup } }, points)):to_be("x.x.")
end)

scenario("a table that names a shape replaces the inherited one, and any other changes it", function()
  h.define([[
    [trap.base]
    zone = { beam = 4, offset = [1, 0] }
    [trap.longer]
    extends = "base"
    zone = { beam = 6 }
    [trap.shifted]
    extends = "base"
    zone = { width = 2 }
    effects = [{ damage = 1 }]
    [trap.round]
    extends = "base"
    zone = { radius = 1 }
  ]])
  local player = spawn("player", 4.9, 1)
  expect({ spawn("longer", 0, 0).reach, spawn("shifted", 0, 0).reach, spawn("round", 0, 0).reach or "none" }):to_equal({ 6, 4, "none" })
  wait("1t")
  expect(player.health):to_be(99)
end)

scenario("mistakes in a shape", function()
  h.refused("[trap.a]\nzone = { cone = 60 }", "needs its `radius`")
  h.refused("[trap.a]\nzone = { beam = 3, radius = 1 }", "two shapes")
  h.refused("[trap.a]\narea = { offset = [1, 0] }", "names no shape")
  h.refused("[trap.a]\nzone = { size = 1, width = 1 }", "only a `beam`")
  h.refused("[trap.a]\nzone = { points = [[0, 0], [1, 1], [2, 2]] }", "three corners")
  h.refused("[trap.a]\nzone = { baem = 3 }", "did you mean `beam`")
  h.refused("[trap.a]\nspin = 1e9", "limit")
end)

scenario("a beam comes out of a wall and ends at the next, until that goes", { level = "room" }, function()
  local laser, player = thorn(0.5, 3.5, { zone = { beam = 9 } }), spawn("player", 7.5, 3.8, { radius = 0.3 })
  wait("1s")
  expect(laser.reach):to_be_near(4.5, 1e-6)
  expect(player.health):to_be(100)
  world.set_tile(5, 3, "floor")
  wait("1t")
  expect({ laser.reach, player.health }):to_equal({ 9, 99 })
end)

scenario("a solid that slides across a beam shields whoever is behind it, and then no more", function()
  thorn(0, 0, { zone = { beam = 8 } })
  local player = spawn("player", 6, 0)
  spawn("rock", 3, -1, { speed = 2 }):walk_to(3, 1)
  wait("2s")
  expect({ player.health, h.count("entered"), h.count("exited") }):to_equal({ 98, 2, 1 })
  expect(h.ticks("exited")[1]):to_be_between(22, 24)
end)

scenario("a beam hurts the one who stops it", function()
  local laser = thorn(0, 0, { zone = { beam = 8 } })
  local first, second = spawn("player", 2, 0, { blocks_sight = true }), spawn("player", 4, 0)
  wait("1t")
  expect({ first.health, second.health }):to_equal({ 99, 100 })
  expect(laser.reach):to_be_near(1.8, 1e-6)
end)

scenario("spin can be set, and setting the facing sweeps nobody", function()
  local laser, player = thorn(0, 0, { zone = { beam = 8 }, spin = -90 }), spawn("player", 0, 5)
  wait("1s")
  expect(laser.facing):to_be(270)
  laser.spin, laser.facing = 0, 100
  wait("1t")
  laser.facing = 80
  wait("1t")
  expect(player.health):to_be(100)
  laser:face(player)
  wait("1t")
  expect({ player.health, laser.spin }):to_equal({ 99, 0 })
end)

scenario("a zone with in_sight is entered and left as the view opens and shuts", { level = "room" }, function()
  local eye, player = thorn(3.5, 3.5, { zone = 6, in_sight = true }), spawn("player", 6.5, 3.5)
  wait("1s")
  expect(#eye:occupants()):to_be(0)
  player:teleport(1.5, 3.5)
  wait("1t")
  local rock = spawn("rock", 2.5, 3.5)
  wait("1t")
  expect({ player.health, #eye:occupants() }):to_equal({ 99, 0 })
  rock.solid = false
  wait("1t")
  expect(player.health):to_be(98)
end)

scenario("an area that turns picks tiles too", { level = "room" }, function()
  h.define('[trap.torch]\ntrigger = "none"\narea = { cone = 90, radius = 2 }\neffects = [{ set_tile = "water" }]')
  spawn("torch", 2.5, 2.5, { facing = "down" }):trigger()
  expect(h.all("column", "tile_changed")):to_equal({ 2, 1, 2, 3, 2 })
end)

scenario("angles run clockwise from right, and stop short of 360", function()
  local rock = spawn("rock", 1, 1, { facing = 30 })
  local function angle(x, y) return rock:angle_to({ x, y }) end
  expect({ angle(2, 1), angle(1, 2), angle(0, 1), angle(2, 0), angle(1, 1) }):to_equal({ 0, 90, 180, 315, 30 })
  expect(angle(1e6, 1 - 1e-12) < 360):to_be(true)
end)

scenario("a fan has both its ends, and a ring starts along the aim", function()
  local goblin = spawn("goblin", 0, 0, { facing = 90 })
  local function facings(options)
    local all = h.pluck(goblin:shoot("dart", options), "facing")
    for i, degrees in ipairs(all) do all[i] = math.floor(degrees + 0.5) % 360 end
    return all
  end
  expect(facings({ angle = 0, count = 3, spread = 40 })):to_equal({ 340, 0, 20 })
  expect(facings({ angle = 10, count = 4, spread = 360 })):to_equal({ 10, 100, 190, 280 })
  expect(facings({ at = { -3, 0 }, count = 2, spread = 20 })):to_equal({ 170, 190 })
  expect(facings({ count = 1, spread = 50 })):to_equal({ 90 })
  expect(facings({ angle = 0, count = 0 })):to_equal({})
  expect(goblin:shoot("dart", { angle = 45 }).facing):to_be_near(45)
  expect(select(2, pcall(goblin.shoot, goblin, "dart", { angle = 1, direction = "up" }))):to_contain("not both")
end)

scenario("in a line, an angle counts from the facing, and the fan is shot once a firing", function()
  h.define('[trap.gun]\ntrigger = "none"\neffects = [{ shoot = "dart", angle = 90, count = 2, spread = 180 }]')
  spawn("gun", 0, 0, { facing = "down" }):trigger()
  expect(h.pluck(world.find({ tag = "dart" }), "facing")):to_equal({ 90, 270 })
end)

scenario("a shot bounces as a mirror would have it, loses no ground, and then stops", { level = "room" }, function()
  local dart = spawn("goblin", 7, 1.5):shoot("dart", { angle = -45, bounces = 1, speed = 3 * math.sqrt(2) })
  wait("30t")
  expect(dart.x):to_be_near(8.5, 1e-4)
  expect(dart.y):to_be_near(2.2, 1e-4)
  expect(dart.facing):to_be_near(45)
  wait("1s")
  expect(dart.x):to_be_near(10.9, 1e-4)
  expect(h.all("reason", "removed")):to_equal({ "blocked" })
end)

scenario("after a bounce it hits the same thing again, and its range runs on", function()
  local player = spawn("player", 2, 0)
  spawn("rock", 4, 0)
  local dart = spawn("goblin", 0, 0):shoot("dart", { angle = 0, bounces = 5, charges = 9, range = 10 })
  wait("3s")
  expect(player.health):to_be(98)
  expect(dart.x):to_be_near(-2.7, 1e-4)
end)

scenario("with infinite bounces it never comes down", { level = "room" }, function()
  local dart = spawn("dart", 2, 2, { facing = 45, bounces = "infinite", speed = 20 })
  wait("10s")
  expect(dart.alive):to_be(true)
  expect(dart.facing % 90):to_be_near(45, 20)
end)

scenario("a ray gives the point, the distance and the normal, and passes its own thing", { level = "room" }, function()
  local rock, other = spawn("rock", 2, 1.5), spawn("rock", 2, 4.5)
  local hit = world.raycast({ from = rock, to = other })
  expect({ hit.thing, hit.normal }):to_equal({ other, { x = 0, y = -1 } })
  expect(hit.distance):to_be_near(2.75, 1e-6)
  hit = world.raycast({ from = { 7, 2 }, angle = 315, range = 5 })
  expect({ hit.thing or "wall", hit.normal }):to_equal({ "wall", { x = 0, y = 1 } })
  expect(hit.x):to_be_near(8, 1e-6)
  expect(world.raycast({ from = { 7, 2 }, angle = 270, range = 0.9 })):to_be(nil)
  spawn("player", 7, 3)
  expect(world.raycast({ from = { 4, 3 }, to = { 9, 3 }, tag = "player" }).thing):to_be(nil)
  expect(select(2, pcall(world.raycast, { from = rock }))):to_contain("either `to`")
end)

local BLOCK = { size = { 1, 1 }, pushable = true }

scenario("a block goes along its side at the pusher's pace, and presses a plate", function()
  local block, player = spawn("rock", 1, 0, BLOCK), spawn("player", 0.3, 0.2)
  thorn(4, 0, { targets = "rock" })
  player:move(1, 0)
  wait("1s")
  expect({ block.y, h.count("triggered") }):to_equal({ 0, 1 })
  expect(block.x):to_be_near(5, 1e-6)
  player:move(1, -1)
  wait("5t")
  expect(block.y):to_be(0)
  player:move(0, 0)
  wait("2t")
  expect(block.vx):to_be(0)
end)

scenario("water, another block or an actor stops a block, and only an actor's walk moves one", { level = "room" }, function()
  local blocks = {}
  for i, y in ipairs({ 1.5, 3.5, 5.5 }) do
    blocks[i] = spawn("rock", 7, y, BLOCK)
    spawn("player", 6.3, y, { solid = i == 3 }):move(1, 0)
  end
  local idle = spawn("rock", 9, 1.5, BLOCK)
  spawn("goblin", 9, 5.5)
  local shot = spawn("rock", 3, 2, BLOCK)
  spawn("dart", 1.5, 2)
  wait("2s")
  for i, x in ipairs({ 8, 7.5, 8.3 }) do expect(blocks[i].x):to_be_near(x, 1e-3) end
  expect({ idle.x, shot.x }):to_equal({ 9, 3 })
end)

--- How far a point is from a polygon; negative inside.
local function gap_to(points, x, y)
  local least, inside = math.huge, false
  for i, a in ipairs(points) do
    local b = points[i % #points + 1]
    local dx, dy = b[1] - a[1], b[2] - a[2]
    local share = math.max(0, math.min(1, ((x - a[1]) * dx + (y - a[2]) * dy) / (dx * dx + dy * dy)))
    least = math.min(least, math.sqrt((a[1] + dx * share - x) ^ 2 + (a[2] + dy * share - y) ^ 2))
    if (a[2] > y) ~= (b[2] > y) and x < a[1] + dx * (y - a[2]) / dy then inside = not inside end
  end
  return inside and -least or least
end

scenario("one tick of turning and moving finds what fine steps find", function()
  local fan = { { 0, 0 } }
  for degrees = -25, 25, 5 do fan[#fan + 1] = { 3 * math.cos(math.rad(degrees)), 3 * math.sin(math.rad(degrees)) } end
  local hook = { { 0, 0 }, { 3, 0 }, { 3, 2 }, { 2.8, 2 }, { 2.8, 0.2 }, { 0, 0.2 } }
  local shapes = {
    { { beam = 4, width = 0.02 }, { { 0, -0.01 }, { 4, -0.01 }, { 4, 0.01 }, { 0, 0.01 } } },
    { { size = { 2, 0.2 }, offset = { 2, 1 } }, { { 1, 0.9 }, { 3, 0.9 }, { 3, 1.1 }, { 1, 1.1 } } },
    { { cone = 50, radius = 3 }, fan },
    { { points = hook }, hook },
  }
  local function between(least, most) return least + math.random() * (most - least) end
  local hits, misses, passes = 0, 0, 0
  for case = 1, 240 do
    local zone, outline = table.unpack(shapes[case % #shapes + 1])
    local facing, turn, x, y = between(0, 360), between(-100, 100), between(-3, 3), between(-3, 3)
    local own, other, is_box = { between(-1, 1), between(-1, 1) }, { between(-2, 2), between(-2, 2) }, case % 3 == 0
    local trap = thorn(0, 0, { zone = zone, facing = facing, spin = turn * 60 })
    local player = spawn("player", x, y, is_box and { size = 0.2 } or { radius = 0.1 })
    trap:move_to(own[1], own[2])
    player:move_to(x + other[1], y + other[2])
    wait("1t")

    local least, last = math.huge, 0
    for step = 0, 250 do
      local time = step / 250
      local dx, dy, angle = x + (other[1] - own[1]) * time, y + (other[2] - own[2]) * time, math.rad(facing + turn * time)
      last = gap_to(outline, dx * math.cos(angle) + dy * math.sin(angle), dy * math.cos(angle) - dx * math.sin(angle))
      least = math.min(least, last)
    end
    -- A box lies between the circles within it and round it, and a fine step is up to 0.07 long.
    if least < 0.09 then
      expect(player.health):to_be(99)
      hits, passes = hits + 1, passes + (last > 0.2 and 1 or 0)
    elseif least > (is_box and 0.18 or 0.14) then
      expect(player.health):to_be(100)
      misses = misses + 1
    end
    trap:remove()
    player:remove()
  end
  expect(hits > 40 and misses > 40 and passes > 20):to_be(true)
  expect(h.count("exited")):to_be(h.count("entered"))
end)

scenario("a shot faces exactly the angle that it was given", function()
  local player = world.spawn("player", 3.3, 0.7)
  for angle = 0, 345, 15 do
    expect(player:shoot("dart", { angle = angle }).facing):to_be(angle)
  end
end)

scenario("where a thing or a point is wanted, a slip is named", function()
  local player = world.spawn("player", 0, 0)
  expect(function() player:go_to(nil) end):to_fail("a thing, or a point")
  expect(function() player:go_to(world.find({ tag = "player" })) end):to_fail("add `[1]`")
end)
