---@param self Thing
---@param who Thing? nil when a signal set it off
function on_trigger(self, who)
  local mark = who or world.find({ near = self, radius = 6.5, tag = "actor", in_sight = true })[1]
  if mark then
    self:shoot("poison_dart", { at = mark })
  end
end
