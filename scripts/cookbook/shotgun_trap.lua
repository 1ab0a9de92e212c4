---@param self Thing
---@param target Thing
function apply_effect(self, target)
  local both = self.charges == 1 and math.random(8) == 1 -- this firing's shell is already spent
  target:damage(both and { 80, 120 } or { 40, 60 })
  if both or self.charges == 0 then
    self.charges = 0
    world.spawn("loot", self.x, self.y)
  end
end
