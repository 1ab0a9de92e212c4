---@param self Thing
function on_spawn(self)
  local burrow = world.find({ near = self, tag = "burrow" })[1]
  if burrow then self:go_to(burrow) end
end

---@param self Thing
function on_no_path(self)
  self:after("0.5s", "on_spawn")
end

---@param self Thing
function on_arrive(self)
  self:remove()
end
