---@param self Status
function on_tick(self)
  self:set_modifier("speed", 1 - math.min(0.1 * self.remaining, 0.5))
end

---@param self Status
function on_apply(self)
  if self.remaining >= 10 then
    self.owner:apply_status("icebound")
  end
end
