---@param self Thing
function on_tick(self)
  local fires = world.tick % 320 >= 90
  local mark, rate = world.find({ near = self, radius = 6, tag = "player" })[1], fires and 30 or 60
  local off = mark and (self:angle_to(mark) - self.facing + 180) % 360 - 180 or 0
  self.spin = math.max(-rate, math.min(rate, off * 60))
  if fires then
    self:arm()
  else
    self:disarm()
  end
end
