local function the_player()
  return world.find({ tag = "player" })[1]
end

local function wait_for_status(player, name, timeout)
  wait_until(function()
    return player:status(name)
  end, timeout)
end

--- The tiles that can be walked to from `start`, keyed "column,row", each with its distance in tiles.
local function walks_from(start)
  local queue = { { start.x // world.tile_size, start.y // world.tile_size, 0 } }
  local distances = {}
  for _, step in ipairs(queue) do
    local column, row, distance = table.unpack(step)
    local key = ("%d,%d"):format(column, row)
    if not distances[key] and world.tile(column, row) == "floor" then
      distances[key] = distance
      local centre = { (column + 0.5) * world.tile_size, (row + 0.5) * world.tile_size }
      local obstacle = world.find({ near = centre, radius = 0.1, tag = "obstacle" })[1]
      if not (obstacle and obstacle.solid) then
        for _, way in ipairs({ { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }) do
          table.insert(queue, { column + way[1], row + way[2], distance + 1 })
        end
      end
    end
  end
  return distances
end

scenario("nothing hurts a player who stands at the start", { level = "main" }, function()
  wait("30s")
  expect(#events({ type = "triggered" })):to_be(0)
  expect(the_player().health):to_be(100)
end)

scenario("two freeze traps lie straight to the right of the start", { level = "main" }, function()
  local player = the_player()
  player:move(1, 0)
  wait_for_status(player, "frozen", "0.5s")
  wait("5s")
  wait_for_status(player, "frozen", "0.5s")
  expect(#events({ type = "status_applied", name = "frozen" })):to_be(2)
end)

scenario("a burn trap lies straight down from the start", { level = "main" }, function()
  local player = the_player()
  player:move(0, 1)
  wait_for_status(player, "burning", "0.5s")
  expect(player.speed):to_be(4)
end)

scenario("one of everything is within ten seconds' walk of the start", { level = "main" }, function()
  local player = the_player()
  local distances = walks_from(player)
  local everything = [[
    goblin monkey freeze burn spikes storm_coil wasp_nest
    tree rock pillar fence vine spiky_bush geyser knockback_tower speed_artefact shell
    health_up health_down regeneration_potion speed_potion
  ]]
  for name in everything:gmatch("%S+") do
    local thing = assert(world.find({ near = player, tag = name })[1], "the level has no " .. name)
    local tiles = distances[("%d,%d"):format(thing.x // world.tile_size, thing.y // world.tile_size)]
    assert(tiles and tiles * world.tile_size / player.speed <= 10, name .. " is out of reach")
  end
end)

for seed = 1, 3 do
  scenario("trees keep back from the lake, seed " .. seed, { level = "forest", seed = seed }, function()
    local trees = world.find({ tag = "tree" })
    expect(#trees):to_be_between(22, 32)
    for _, tree in ipairs(trees) do
      local column, row = tree.x // world.tile_size, tree.y // world.tile_size
      expect(world.tile(column, row)):to_be("floor")
      for across = -2, 2 do
        for down = -2, 2 do
          assert(world.tile(column + across, row + down) ~= "water", "a tree stands by the water")
        end
      end
    end
  end)
end
