---@param self Status
---@param target Thing
function apply_effect(self, target)
  local paid = math.max(self.power // 4, 1)
  target:heal(paid)
  if self.power > paid then
    self.power = self.power - paid
  else
    self:remove()
  end
end
