---Runs for each actor who steps onto it, and then every second.
---@param self Thing
---@param target Thing
function apply_effect(self, target)
  target:damage(self.params.damage)
end
