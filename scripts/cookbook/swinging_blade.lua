---@param self Thing
function on_tick(self)
  self.state.middle = self.state.middle or self.x
  local swings = world.tick / 60 / seconds(self.params.period)
  self:move_to(self.state.middle + self.params.reach * math.sin(swings * 2 * math.pi), self.y)
end
