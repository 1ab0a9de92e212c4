-- Closes in on its prey, circles it, keeps apart from its neighbours, and bites once a second.
---@param self Thing
function on_tick(self)
  local state = self.state
  local x, y = self.x, self.y
  local dx, dy = state.prey.x - x, state.prey.y - y
  local distance = math.sqrt(dx * dx + dy * dy)
  state.clock = state.clock + 1
  state.rest = math.max(0, state.rest - 1)
  if state.clock % 15 == 0 then
    local push_x, push_y = 0, 0
    for _, other in ipairs(world.find({ near = self, radius = 1, tag = "enemy" })) do
      push_x, push_y = push_x + x - other.x, push_y + y - other.y
    end
    state.push_x, state.push_y = push_x, push_y
  end
  if distance < 3 then
    dx, dy = -dy, dx
    if state.rest == 0 then
      state.rest = 60
      state.prey:damage(1)
    end
  end
  self:move(dx + state.push_x, dy + state.push_y)
end
