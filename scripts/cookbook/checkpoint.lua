---@param self Thing
---@param target Thing
function apply_effect(self, target)
  world.state.checkpoint = self
  self.sprite = "flag_up"
  self:cancel("watch")
  self:after("1s", "watch", target)
end

---@param self Thing
---@param player Thing
function watch(self, player)
  if world.state.checkpoint ~= self then
    self.sprite = "flag_down"
    return
  end
  if not player.alive then
    player:revive()
    player:teleport(self.x, self.y)
  end
  self:after("1s", "watch", player)
end
