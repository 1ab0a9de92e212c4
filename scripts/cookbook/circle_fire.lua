---@param self Thing
function on_trigger(self)
  self:after("3t", "veer", self:shoot("ring_shot", { count = 18, spread = 360 }))
end

---@param shots Thing[]
function veer(_, shots)
  local angle = 2 * math.pi * math.random()
  for _, shot in ipairs(shots) do
    shot:scale_speed(0.25)
    shot:move(math.cos(angle), math.sin(angle))
  end
end
