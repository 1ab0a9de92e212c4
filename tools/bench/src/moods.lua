-- A guard with moods as strings, and cooldowns as keys of its state.
---@param self Thing
function on_tick(self)
  local state, params = self.state, self.params
  for key, value in pairs(state) do
    if type(value) == "number" and value > 0 then state[key] = value - 1 end
  end
  if (state.left or 0) > 0 then return end
  if state.mood == "patrol" then
    state.mood, state.left = self:has_tag("brave") and "chase" or "hide", params.chase
  elseif state.mood == "chase" then
    state.mood, state.left, state.swing = "rest", params.rest, params.swing
  else
    state.mood, state.left, state.shout = "patrol", params.patrol, params.shout
  end
end
