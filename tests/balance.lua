-- How often does the dungeon's corridor kill, and what if the spikes did more?
--
--   trapline sweep corridor --seeds 500 --set trap.spikes.params.damage=5,10,15,20
--
-- Each seed is another player, who picks a lane and dashes from one safe spot to the next at any
-- moment, without watching the arrows.

local LANES = { 1.75, 2.25, 2.75 }
local START, STOPS = 6.75, { 8.25, 10.25, 12.25, 10.25, 8.25, 6.75 }

--- Cut short by a death, as the screen that follows holds the game.
local function pause(player, duration)
  local over = world.tick + math.floor(duration * 60 + 0.5)
  wait_until(function()
    return world.tick >= over or not player.alive
  end)
end

local function dash_to(player, x)
  pause(player, 0.5 + math.random() * 0.75)
  player:walk_to(x, player.y)
  wait_until(function()
    return player.x == x or not player.alive
  end)
end

scenario("down the corridor and back", { level = "main" }, function()
  local player = world.find({ tag = "player" })[1]
  player:teleport(START, LANES[math.random(#LANES)])
  for _, x in ipairs(STOPS) do
    dash_to(player, x)
  end
  pause(player, 2) -- for the poison to finish

  measure("damage taken", player.max_health - player.health)
  measure("died", player.alive and 0 or 1)
end)
