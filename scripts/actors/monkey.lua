-- Throws bananas at the nearest player that it can see.

---@param self Thing
function on_spawn(self)
  while true do
    wait(self.params.every)
    local player = world.find({ near = self, radius = self.params.reach, tag = "player", in_sight = true })[1]
    if player then
      self.facing = player.x < self.x and 180 or 0
      self:shoot("banana", { at = player })
    end
  end
end
