---@param self Thing
---@param who Thing
function on_interact(self, who)
  self.state.on = not self.state.on
  self.sprite = self.state.on and "lever_on" or "lever_off"
  self:trigger(who)
end
