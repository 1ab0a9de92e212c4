local function key(tile) return tile.column .. " " .. tile.row end

---@param self Thing
function on_trigger(self)
  local gas, old = { [key(world.flood({ from = self, steps = 0 })[1])] = 300 }
  while next(gas) do
    gas, old = {}, gas
    for _, at in ipairs(world.flood({ from = self, steps = 12 })) do
      local sum, around = 0, world.flood({ from = at, steps = 1 })
      for _, near in ipairs(around) do sum = sum + (old[key(near)] or 0) end
      gas[key(at)] = sum // #around > 1 and sum // #around - 1 or nil
      if world.tile(at.column, at.row) == (gas[key(at)] and "floor" or "fumes") then world.set_tile(at.column, at.row, gas[key(at)] and "fumes" or "floor") end
    end
    wait("1s")
  end
end
