-- Runs for each target in the sword's arc. An action's `source` is whoever does it.

---@param self Effect
---@param target Thing
function apply_effect(self, target)
  local dealt = target:damage(self.source:stat("attack"))
  target:knockback(0.4)
  target:sound("hit")
  if target:has_tag("npc") then
    target:popup("damage", { text = dealt })
  end
end
