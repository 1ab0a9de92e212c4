---Walks towards the nearest player in sight, and stands still otherwise.
---@param self Thing
function on_tick(self)
  local player = world.find({ near = self, radius = self.params.sight, tag = "player", in_sight = true })[1]
  if player then
    self:walk_to(player.x, player.y)
  else
    self:move(0, 0)
  end
end
