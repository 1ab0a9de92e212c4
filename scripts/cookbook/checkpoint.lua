---@param self Thing
---@param target Thing
function apply_effect(self, target)
  self:cancel("apply_effect") -- the watch that an earlier touch began
  world.state.checkpoint = self
  self.sprite = "flag_up"
  wait("1s")
  while world.state.checkpoint == self do
    if not target.alive then
      target:revive()
      target:teleport(self.x, self.y)
    end
    wait("1s")
  end
  self.sprite = "flag_down"
end
