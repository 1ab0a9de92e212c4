local function key(tile) return tile.column .. " " .. tile.row end

---@param old table<string, integer> the gas on each tile
local function spread(self, old)
  local gas = {}
  for _, at in ipairs(world.flood({ from = self, steps = 12 })) do
    local sum, around = 0, world.flood({ from = at, steps = 1 })
    for _, near in ipairs(around) do sum = sum + (old[key(near)] or 0) end
    gas[key(at)] = sum // #around > 1 and sum // #around - 1 or nil
    local from, to = table.unpack(gas[key(at)] and { "floor", "fumes" } or { "fumes", "floor" })
    if world.tile(at.column, at.row) == from then world.set_tile(at.column, at.row, to) end
  end
  wait("1s")
  if next(gas) then spread(self, gas) end
end

---@param self Thing
function on_trigger(self) spread(self, { [key(world.flood({ from = self, steps = 0 })[1])] = 300 }) end
