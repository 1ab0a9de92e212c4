---@param self Status
---@param incoming Incoming
function before_status(self, incoming)
  if incoming.name == self.params.opposite then
    local left = math.max(self.remaining - incoming.duration / 2, 0)
    self.remaining = left
    return left == 0
  end
end
