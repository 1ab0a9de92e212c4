---@param self Thing
function on_trigger(self)
  local shots = self:shoot("ring_shot", { count = 18, spread = 360 })
  wait("3t")
  local angle = 2 * math.pi * math.random()
  for _, shot in ipairs(shots) do
    shot:scale_speed(0.25)
    shot:move(math.cos(angle), math.sin(angle))
  end
end
