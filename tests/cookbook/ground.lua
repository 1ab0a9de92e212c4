-- Recipes that change the map, or find their way over it.

--- Plays on a map of 1-unit tiles.
local function enter(map)
  edit("content/test_yard.toml", "[level.test_yard]\ntile_size = 1\nmap = '''\n" .. map .. "'''")
  assert(reload())
  world.load_level("test_yard")
  wait("1t")
end

local function tiles_of(kind)
  local found = 0
  for row = 0, world.rows - 1 do
    for column = 0, world.columns - 1 do
      found = found + (world.tile(column, row) == kind and 1 or 0)
    end
  end
  return found
end

local FIELD = (("."):rep(15) .. "\n"):rep(15)

scenario("a geyser floods the first ring and part of the second, douses and throws", function()
  enter(FIELD)
  local fire, player = world.spawn("fire", 8.5, 8.5), world.spawn("player", 7.7, 7.5)
  world.spawn("water_geyser", 7.5, 7.5)
  wait("0.5s")
  expect(tiles_of("puddle")):to_be_between(9 + 5, 9 + 15)
  expect({ world.tile(6, 6), world.tile(7, 4), fire.alive }):to_equal({ "puddle", "floor", false })
  expect(player.x):to_be_near(9.7)
end)

scenario("toxic gas spreads a step a second, stays behind walls, hurts, and clears", function()
  enter(FIELD)
  for row = 0, 14 do
    world.set_tile(9, row, "wall")
  end
  local near, behind = world.spawn("player", 7.5, 8.5), world.spawn("player", 10.5, 7.5)
  local gas = world.spawn("toxic_gas", 7.5, 7.5)
  gas:trigger()
  expect(tiles_of("fumes")):to_be(5)
  wait("61t")
  expect({ tiles_of("fumes"), near.health }):to_equal({ 12, 99 })
  wait("20s")
  expect({ tiles_of("fumes"), gas.alive, behind.health }):to_equal({ 0, false, 100 })
end)

scenario("creeps go round lava, cross it when walled in, and wait for a way", function()
  enter("......\n..#...\n......")
  world.set_tile(2, 0, "lava")
  world.spawn("burrow", 5.5, 0.5)
  local function journey()
    local creep = world.spawn("creep", 0.5, 0.5, { health = 100 })
    wait("7s")
    return { creep.alive, creep.health < 100 }
  end
  expect(journey()):to_equal({ false, false })
  world.set_tile(2, 2, "wall")
  expect(journey()):to_equal({ false, true })
  world.set_tile(2, 0, "wall")
  expect(journey()):to_equal({ true, false })
  world.set_tile(2, 1, "floor")
  wait("7s")
  expect(world.find({ tag = "creep" })):to_equal({})
end)

scenario("a bomb opens the cracked wall beside it, and no other", function()
  enter("###\n...\n###")
  world.set_tile(1, 0, "cracked_wall")
  local player = world.spawn("player", 1.5, 1.5)
  world.spawn("bomb", 1.5, 1.5)
  wait("1t")
  player:teleport(2.8, 1.5)
  wait("2s")
  expect({ world.tile(1, 0), world.tile(1, 2) }):to_equal({ "floor", "wall" })
end)

scenario("a crumbling floor bears one crossing", function()
  enter("......")
  for column = 1, 4 do
    world.set_tile(column, 0, "crumbling")
  end
  local player = world.spawn("player", 0.5, 0.5)
  player:walk_to(5.5, 0.5)
  wait("2s")
  expect({ tiles_of("pit"), player.health }):to_equal({ 4, 100 })
  player:move(-1, 0)
  wait("1s")
  expect(player.alive):to_be(false)
end)

scenario("lava hurts twice a second, even where four tiles meet", function()
  enter("..\n..")
  for tile = 0, 3 do
    world.set_tile(tile % 2, tile // 2, "lava")
  end
  local player = world.spawn("player", 1, 1)
  wait("1s")
  expect(player.health):to_be(90)
end)
