-- Patrols between where it starts and a point `dx`, `dy` from there, with a rest at each end.
-- What it has to remember is in `self.state`, which survives reloading, saving and rewinding.

---@param self Thing
function on_spawn(self)
  self.state.home = { x = self.x, y = self.y }
  turn_round(self)
end

---@param self Thing
function turn_round(self)
  local home = self.state.home
  self.state.outward = not self.state.outward
  if self.state.outward then
    self:walk_to(home.x + self.params.dx, home.y + self.params.dy)
  else
    self:walk_to(home.x, home.y)
  end
end

---@param self Thing
local function rest(self)
  self:move(0, 0)
  self:cancel("turn_round") -- one may be waiting, if it was pushed into something as it rested
  self:after(self.params.rest, "turn_round")
end

on_arrive = rest
on_blocked = rest
