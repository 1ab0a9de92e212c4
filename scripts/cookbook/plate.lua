---@param self Thing
local function weigh(self)
  self.state.on = #self:occupants() > 0
  self.sprite = self.state.on and "plate_down" or "plate_up"
  self:trigger()
end

on_enter = weigh
on_exit = weigh
