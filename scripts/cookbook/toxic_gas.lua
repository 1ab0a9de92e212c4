---@param self Thing
---@param old table<string, integer>? the gas on each tile
function spread(self, old)
  local new = {}
  for _, at in ipairs(world.flood({ from = self, steps = 12 })) do
    local sum, around = 0, world.flood({ from = at, steps = 1 })
    for _, near in ipairs(around) do sum = sum + (old and old[near.x .. " " .. near.y] or 0) end
    local gas = old and sum // #around - 1 or at.steps == 0 and 300 or 0
    new[at.x .. " " .. at.y] = gas > 0 and gas or nil
    if world.tile(at.column, at.row) == (gas > 0 and "floor" or "fumes") then world.set_tile(at.column, at.row, gas > 0 and "fumes" or "floor") end
  end
  if next(new) then self:after("1s", "spread", new) else self:remove() end
end

on_spawn = spread
