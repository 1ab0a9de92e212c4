---@param self Status
function on_damaged(self)
  self:remove()
end
