-- How often does the dungeon's corridor kill, and what if the spikes did more?
--
--   trapline sweep corridor --seeds 500 --set trap.spikes.params.damage=5,10,15,20
--
-- Each seed is another player, who picks a lane and a moment and runs without dodging.

local WEST_END, EAST_END = 6.75, 12.25
local LANES = { 1.75, 2.25, 2.75 }

local function run_to(player, x)
  wait(math.random() * 1.5)
  player:walk_to(x, player.y)
  wait_until(function()
    return player.x == x or not player.alive
  end)
end

scenario("down the corridor and back", { level = "main" }, function()
  local player = world.find({ tag = "player" })[1]
  player:teleport(WEST_END, LANES[math.random(#LANES)])
  run_to(player, EAST_END)
  run_to(player, WEST_END)
  wait("2s") -- for the poison to finish

  measure("damage taken", player.max_health - player.health)
  measure("died", player.alive and 0 or 1)
end)
