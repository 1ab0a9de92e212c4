---Runs for each actor that walks into the obstacle.
---@param self Thing
---@param target Thing
function apply_effect(self, target)
  target:damage(self.params.damage)
end
