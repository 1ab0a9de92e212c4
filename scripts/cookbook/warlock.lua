---@param self Thing
local function ring(self)
  self:apply_status("winding_up", { duration = "0.8s" })
  wait("0.8s")
  self:shoot("warlock_shot", { count = 8, spread = 360, range = self.params.reach })
end

---@param self Thing
function on_spawn(self)
  while true do
    wait("1s")
    local foe = world.find({ near = self, radius = self.params.reach, tag = "player", in_sight = true })[1]
    if foe then
      ring(self)
      for _ = 1, self.health > self.max_health / 2 and 0 or 3 do
        wait("0.5s")
        world.spawn("warlock_mark", foe.x, foe.y)
      end
    end
  end
end
