-- Chases the runner round the walls, and shoots at it.
---@param self Thing
function on_spawn(self)
  wait("1t")
  local prey = world.find({ tag = "runner" })[1]
  self:go_to(prey, { follow = true, within = 1 })
  while true do
    wait(0.5 + math.random())
    world.emit("way", { x = self.x, y = self.y, path = world.path(self, prey) })
    self:shoot("orb", { angle = self:angle_to(prey), count = 3, spread = 35 })
  end
end
