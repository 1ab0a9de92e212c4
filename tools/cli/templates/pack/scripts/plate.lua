---Runs each time that the trap fires.
---@param self Thing
function on_trigger(self)
  self.state.presses = (self.state.presses or 0) + 1
end
