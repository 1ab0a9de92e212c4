---@param self Thing
---@param from Thing a lever or a plate
function on_signal(self, _, from)
  self.state[from.id] = from.state.on or nil
  local on = 0
  for _ in pairs(self.state) do
    on = on + 1
  end
  if self.solid or not self.params.latch then
    self.solid = on < self.params.needs
    self.sprite = self.solid and "door_shut" or "door_open"
  end
  return false
end
