---@param self Thing
function on_interact(self)
  local angle = math.rad(self.facing)
  self:move(math.cos(angle), math.sin(angle))
end

---@param self Thing
function on_blocked(self)
  self:move(0, 0)
end

---@param self Thing
function can_trigger(self)
  return self.vx ~= 0 or self.vy ~= 0
end
