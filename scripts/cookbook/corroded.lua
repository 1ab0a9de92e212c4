---@param self Status
function on_tick(self)
  self:set_modifier("speed", 1 - 0.6 * self.remaining / self.duration)
end
