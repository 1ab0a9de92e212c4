---@param self Thing
---@param who Thing
function on_interact(self, who)
  if math.random(3) == 1 then
    self:disarm()
  elseif math.random(2) == 1 then
    self:trigger(who)
  end
end
