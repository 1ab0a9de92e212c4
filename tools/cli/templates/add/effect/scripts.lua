---Runs for each victim of whatever uses the effect.
---@param self Effect
---@param target Thing
function apply_effect(self, target)
  target:damage(self.params.damage)
end
