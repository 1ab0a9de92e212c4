-- Holds its fire until a player is near. Its timer keeps the beat meanwhile.

---@param self Thing
---@return boolean
function can_trigger(self)
  return #world.find({ near = self, radius = self.params.wakes_within, tag = "player" }) > 0
end
