---@param self Thing
local function blink(self)
  wait(self.params.delay) -- give each of a row a longer one, and the gap runs along it
  while true do
    self:disarm()
    wait(self.params.dark)
    wait(self:play("flicker"))
    self:arm()
    wait(self.params.lit)
  end
end

---@param self Thing
function on_spawn(self)
  world.spawn("emitter", self.x, self.y) -- its own sprite is the beam
  if self.params.dark then
    blink(self)
  end
end
