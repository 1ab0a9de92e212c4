---@param self Status
---@param target Thing
function apply_effect(self, target)
  self.power = self.power * (0.5 + math.random() / 2)
  local amount = math.floor(self.power + 0.5)
  if amount == 0 then
    self:remove()
  else
    target:damage(amount, { type = "bleed" })
  end
end
