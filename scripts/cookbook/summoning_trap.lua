---@param self Thing
function on_trigger(self)
  local counts = self.params.counts
  for _ = 1, counts[math.random(#counts)] do
    local x, y = world.free_spot({ near = self, min = 0.5, max = 1.5 })
    if x and y then
      world.spawn(self.params.monster, x, y):scale_speed(0, { duration = "2s" })
    end
  end
end
