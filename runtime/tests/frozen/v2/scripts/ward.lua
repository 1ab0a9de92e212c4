function on_apply(self, incoming)
  self.state.left = self.params.absorbs * self.power
  if incoming.first then
    self:set_modifier("attack", { add = 5 })
    self:after("3s", "fade")
  end
end

function fade(self)
  self:set_modifier("attack", nil)
  world.emit("faded", { left = self.state.left, ticks = self.state.ticks, attack = self.owner:stat("attack") })
end

function on_tick(self)
  self.state.ticks = (self.state.ticks or 0) + 1
end

function before_damage(self, hit)
  local absorbed = math.min(hit.amount, self.state.left)
  self.state.left = self.state.left - absorbed
  hit.amount = hit.amount - absorbed
end

function apply_effect(self, target)
  target:heal(1)
end
