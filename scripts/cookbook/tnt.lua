---@param self Thing
---@param hit Hit
function before_damage(self, hit)
  if hit.type == "fire" then
    self:trigger()
  end
end

---@param self Thing
---@param target Thing
function apply_effect(self, target)
  if target:has_tag("tnt") then
    target:trigger()
    target.fuse = target.fuse and math.min(target.fuse, 0.1)
  else
    local distance = math.max(self:distance_to(target), 1)
    target:damage(24 / distance, { type = "blast" })
    target:knockback(2 / distance)
  end
end
