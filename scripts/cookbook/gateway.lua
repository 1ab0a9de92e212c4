---@param self Thing
---@param target Thing
function apply_effect(self, target)
  if not self.state.exit then
    local x, y = world.free_spot({ near = self, min = 4, max = 7 })
    self.state.exit = x and { x = x, y = y }
  end
  local x, y = world.free_spot({ near = self.state.exit or self, max = 1.5 })
  if x and y then
    target:teleport(x, y)
  end
end
