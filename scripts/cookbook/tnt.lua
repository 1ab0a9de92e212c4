---@param self Thing
---@param hit Hit
function before_damage(self, hit)
  if hit.type == "fire" then
    self:trigger()
  elseif hit.type == "blast" then
    self.fuse = math.min(self.fuse or 0.1, 0.1) -- which lights it, if it is not lit
  end
end

---@param self Thing
---@param target Thing
function apply_effect(self, target)
  local distance = math.max(self:distance_to(target), 1)
  target:damage(24 / distance, { type = "blast" })
  target:knockback(2 / distance)
end
