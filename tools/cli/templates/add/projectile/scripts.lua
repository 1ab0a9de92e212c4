---Runs for whoever the projectile hits.
---@param self Thing
---@param target Thing
function apply_effect(self, target)
  target:damage(self.params.damage)
end
