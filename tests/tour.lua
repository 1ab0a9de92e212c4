-- A lap of the dungeon, made to be watched:
--
--   trapline play --test "a tour of the dungeon"

--- Walks to the centre of a tile.
local function walk(player, column, row)
  local x, y = (column + 0.5) * world.tile_size, (row + 0.5) * world.tile_size
  player:walk_to(x, y)
  wait_until(function()
    return player:distance_to({ x, y }) < 0.01
  end)
end

local function wait_for(player, status)
  wait_until(function()
    return player:status(status)
  end, "1s")
end

scenario("a tour of the dungeon", { level = "main" }, function()
  local player = world.find({ tag = "player" })[1]
  wait("0.6s")

  walk(player, 4, 7) -- through the fire
  expect(player:status("burning").power):to_be(1)
  walk(player, 7.5, 9)
  walk(player, 7.5, 12) -- into the garden
  walk(player, 10, 13)
  walk(player, 10, 16) -- the speed potion
  expect(player.speed):to_be(6)
  walk(player, 14, 16)
  walk(player, 14, 14) -- past the monkey
  walk(player, 25, 14)
  walk(player, 29.5, 12)
  walk(player, 29.5, 9) -- into the vault
  walk(player, 33, 8) -- a heart
  walk(player, 30, 9)
  walk(player, 30, 7.8) -- too near the storm coil
  wait_for(player, "paralysed")
  walk(player, 28, 6)
  walk(player, 25, 5)
  walk(player, 7, 5) -- back down the corridor
  player:move(0, -1) -- and onto the ice
  wait_for(player, "frozen")
  wait("2.6s")
  expect(player.alive):to_be(true)
end)
