-- A gash bleeds, but never takes the last point of health.

---@param _ Status
---@param owner Thing
function apply_effect(_, owner)
  if owner.health and owner.health > 1 then
    owner:damage(1)
  end
end
