-- A projectile flies to where its mark stood. This one looks again on every tick.

---@param self Thing
function on_tick(self)
  local mark = self.mark
  if mark and mark.alive then
    self:walk_to(mark.x, mark.y)
  end
end
