---@param self Status
---@param incoming Incoming
function on_apply(self, incoming)
  self.state.doses = (self.state.doses or 0) + incoming.power
  self.power = self.state.doses
end
