---Runs for each actor in the area. `self.source` is whoever did it.
---@param self Effect
---@param target Thing
function apply_effect(self, target)
  target:damage(self.params.damage)
end
