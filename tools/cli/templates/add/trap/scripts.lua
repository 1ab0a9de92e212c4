---Runs for each victim when the trap fires.
---@param self Thing
---@param target Thing
function apply_effect(self, target)
  target:damage(self.params.damage)
end
