-- The number comes from `params` in content/traps.toml, so that a level can give one bed of spikes
-- its own, and `trapline sweep` can try several.

---@param self Thing the trap
---@param target Thing whoever stepped on it
function apply_effect(self, target)
  target:damage(self.params.damage)
end
