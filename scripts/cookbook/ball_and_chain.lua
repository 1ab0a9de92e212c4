---@param self Thing
function on_tick(self)
  self.state.ball = self.state.ball or world.spawn("iron_ball", self.x, self.y)
  local time = world.tick % 360 / 60
  local out, angle = math.max(0, math.min(3.5, 3 * time, 3 * (4 - time))), 2 * math.pi * time
  self.facing = math.deg(angle)
  self.state.ball:move_to(self.x + out * math.cos(angle), self.y + out * math.sin(angle))
end
