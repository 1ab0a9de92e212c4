local h = require("helpers")
local spawn = world.spawn

local function slab(x, y, keys)
  edit("scripts/slab.lua", 'function on_blocked(_, by) print(by and by.name or "wall") end')
  h.define('[obstacle.slab]\nspeed = 3\nscript = "slab.lua"')
  return spawn("slab", x, y, keys)
end

for _, speed in ipairs({ 0.7, 30, 3000 }) do
  scenario("a slab at speed " .. speed .. " shoves an actor up to a solid, and stops at him", function()
    local mover, player = slab(0, 0, { speed = speed }), spawn("player", 1, 0)
    spawn("rock", 2, 0, { size = { 0.1, 3 } })
    mover:move(1, 0)
    wait("4s")
    expect(player.x):to_be_near(1.75, 0.002)
    expect(mover.x):to_be_near(1.3, 0.002)
    expect({ player.y, h.log() }):to_equal({ 0, "player" })
  end)
end

scenario("water pins too, and the slab goes on once he has stepped aside", { level = "room" }, function()
  local mover, player = slab(6.5, 3.5), spawn("player", 7.2, 3.5)
  mover:move(1, 0)
  wait("1s")
  expect(mover.x):to_be_near(7.35, 0.002)
  player:move(0, 1)
  wait("2s")
  expect(h.log()):to_be("player, wall")
end)

scenario("two slabs that close on an actor both stop, though he struggles", function()
  local left = slab(-2, 0)
  local right, player = spawn("slab", 2.3, 0), spawn("player", 0, 0)
  left:move(1, 0)
  right:move(-1, 0)
  for tick = 1, 90 do
    player:move(tick % 3 - 1, 0)
    wait("1t")
    assert(player.x - left.x > 0.449 and right.x - player.x > 0.449 and player.y == 0, "tick " .. tick)
  end
  expect(right.x - left.x):to_be_near(0.9, 0.003)
end)

scenario("a boulder that grazes an actor by a wall rolls him along it", { level = "room" }, function()
  local boulder, player = slab(2, 1.6, { radius = 0.5 }), spawn("player", 3, 1.2)
  boulder:move(1, 0)
  wait("40t")
  expect({ h.log(), player.x > boulder.x }):to_equal({ "", true })
  expect(boulder.x):to_be_near(4, 1e-6)
end)

scenario("a door that shuts on an actor in a dead end does not put him through it", function()
  for _, at in ipairs({ { -0.5, 0 }, { 0, 0.5 }, { 0, -0.5 }, { 0.5, 0.5 }, { 0.5, -0.5 } }) do spawn("rock", at[1], at[2]) end
  local player = spawn("player", 0, 0)
  spawn("rock", 0.15, 0, { size = { 0.1, 0.5 } })
  wait("5t")
  expect(math.abs(player.x) + math.abs(player.y)):to_be_below(0.1)
end)

scenario("solid actors on one spot spread out, and come to rest", function()
  local crowd = {}
  for n = 1, 20 do crowd[n] = spawn("goblin", 0, 0, { solid = true }) end
  wait("5s")
  for _, goblin in ipairs(crowd) do
    expect(goblin:distance_to(world.find({ near = goblin })[1])):to_be_above(0.399)
    expect({ goblin.vx, goblin.vy, goblin:distance_to({ 0, 0 }) < 2 }):to_equal({ 0, 0, true })
  end
end)

scenario("more solid actors than fit overlap, and stay within the walls", function()
  h.define('[level.cell]\nmap = """\n#######\n#...#.#\n#...#.#\n#######\n"""')
  h.enter("cell")
  for n = 1, 25 do spawn("goblin", 0.75 + n / 50, 1, { solid = true }):walk_to(2.75, 1) end
  wait("1s")
  for _, goblin in ipairs(world.find()) do
    expect(goblin.x):to_be_between(0.699, 1.801)
    expect(goblin.y):to_be_between(0.699, 1.301)
  end
end)

scenario("one who is set down in the middle of a lake or of solid rock comes out at the nearest side", function()
  local lake, rock = ("~"):rep(30) .. ".#\n", ("#"):rep(30) .. "..\n"
  h.define('[level.wild]\nmap = """\n' .. lake:rep(30) .. rock:rep(30) .. '"""')
  h.enter("wild")
  local wet, buried = spawn("player", 8.25, 7.25), spawn("player", 8.25, 23.25)
  wait("1t")
  expect({ wet.x, wet.y, buried.x, buried.y }):to_equal({ 15.25, 7.25, 15.25, 23.25 })
end)

for _, speed in ipairs({ 1, 2, 3, 4, 5, 6, 10, 25 }) do
  scenario("two solids that close on an actor both stop at him, at a speed of " .. speed, function()
    h.define('[obstacle.jaw]\nsize = [0.5, 6]\nscript = "jaw.lua"', {
      jaw = "function on_blocked(self, by) self.state.by = by and by.name end",
    })
    local player = spawn("player", 0, 0)
    local left, right = spawn("jaw", -1, 0, { speed = speed }), spawn("jaw", 1, 0, { speed = speed })
    left:move(1, 0)
    right:move(-1, 0)
    wait("1s")
    expect({ player.y, left.state.by, right.state.by }):to_equal({ 0, "player", "player" })
    expect(right.x - left.x):to_be_near(0.9, 0.01)
  end)
end
