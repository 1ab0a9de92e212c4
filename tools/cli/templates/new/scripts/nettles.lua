---Runs for each victim when the trap fires. Change it while you play: a save takes effect at once.
---@param self Thing
---@param target Thing
function apply_effect(self, target)
  target:damage(self.params.damage)
  target:apply_status("stung", { duration = self.params.duration })
end
