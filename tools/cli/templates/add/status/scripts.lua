---Runs at each pulse, on the thing that has the status.
---@param self Status
---@param target Thing
function apply_effect(self, target)
  target:damage(self.params.damage)
end
