-- Statuses as a game without Trapline ticks them: a countdown for each, with no events or hooks.

---@type integer, integer
local count, period = ...

---@type { health: number, statuses: { remaining: integer, pulse: integer, damage: number }[] }[]
local actors = {}
for nth = 1, count do
  local statuses = {}
  for slot = 1, 3 do
    statuses[slot] = { remaining = 3600, pulse = nth % period + 1, damage = 1 }
  end
  actors[nth] = { health = 1e6, statuses = statuses }
end

---@return integer pulses
return function()
  local pulses = 0
  for nth = 1, #actors do
    local actor = actors[nth]
    local statuses = actor.statuses
    for slot = #statuses, 1, -1 do
      local status = statuses[slot]
      local pulse, remaining = status.pulse - 1, status.remaining - 1
      if pulse == 0 then
        actor.health = actor.health - status.damage
        pulse, pulses = period, pulses + 1
      end
      status.pulse, status.remaining = pulse, remaining
      if remaining == 0 then
        table.remove(statuses, slot)
      end
    end
  end
  return pulses
end
