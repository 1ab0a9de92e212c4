---@param self Thing
---@param foe Thing
function apply_effect(self, foe)
  wait(self:play("glow"))
  self:shoot("hex", { count = 8, spread = 360, range = 2.5 })
  for _ = 1, self.health > self.max_health / 2 and 0 or 3 do
    wait("0.5s")
    self:shoot("hex", { at = foe, speed = 30, trigger = "land", fuse = "0.7s", area = 0.9, sprite = "shockwave" })
  end
end
