-- Plays as a person does: it walks, aims, swings and rolls, and changes nothing else.

local hero = {}

local function player()
  return assert(world.find({ tag = "player" })[1], "the hero has fallen")
end

function hero.nearest(tag)
  return world.find({ near = player(), tag = tag })[1]
end

local function in_reach(tag)
  return world.find({ near = player(), radius = 1.2, tag = tag })[1]
end

local function is_by_beam(laser)
  local off, distance = math.rad(laser:angle_to(player()) - laser.facing), laser:distance_to(player())
  local along, across = distance * math.cos(off), distance * math.sin(off)
  return laser.armed and along > 0 and along < laser.reach and math.abs(across) < 0.35
end

local function is_in_danger()
  for _, thing in ipairs(world.find({ near = player(), radius = 0.9, tag = "projectile" })) do
    if thing.source ~= player() and math.cos(math.rad(thing:angle_to(player()) - thing.facing)) > 0.8 then
      return true
    end
  end
  for _, laser in ipairs(world.find({ tag = "laser" })) do
    if is_by_beam(laser) then
      return true
    end
  end
  return false
end

--- Makes for `goal` until it has gone. On the way it runs out of rings, rolls from what is about to hit, and
--- cuts down what is in reach.
local function advance(goal, within)
  local function play_a_tick()
    local ring, target = in_reach("shockwave"), in_reach("npc") or in_reach("breakable")
    if ring and ring.fuse then
      local away = math.rad(ring:angle_to(player()))
      player():move(math.cos(away), math.sin(away))
    else
      player():go_to(goal, { within = within, avoid = { "freeze", "burn", "spikes" } })
    end
    if is_in_danger() then
      player():act("roll")
    elseif target then
      player().aim = { target.x, target.y }
      player():act("swing")
    end
  end
  wait_until(function() return not goal.alive or play_a_tick() end, "2min")
end

--- Walks into it until it has gone, as a pickup, a locked door and the stairs all do.
function hero.go_for(thing)
  advance(thing, 0)
end

function hero.strike_down(thing)
  advance(thing, 0.9)
end

return hero
