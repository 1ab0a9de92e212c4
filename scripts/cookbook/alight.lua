---@param self Status
function on_apply(self)
  world.spawn("fire", self.owner.x, self.owner.y)
end

---@param self Status
---@param reason string
function on_remove(self, reason)
  if reason == "expired" then
    self.owner:remove()
  end
end
