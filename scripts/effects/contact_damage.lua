-- Hurts, and throws the victim back from whatever used the effect.

---@param self Effect
---@param target Thing
function apply_effect(self, target)
  target:damage(self.params.amount)
  if self.params.knockback > 0 then
    target:knockback(self.params.knockback)
  end
end
