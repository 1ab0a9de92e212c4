---Runs for the player who picks it up.
---@param self Thing
---@param target Thing
function apply_effect(self, target)
  target:heal(self.params.heal)
end
