---@param self Status
---@param target Thing
function apply_effect(self, target)
  target:damage(self.remaining // 3 + 1, { type = "poison" })
end
