local meddle = require("meddle")

function apply_effect(self) return meddle(self) end
function on_remove(self) return meddle(self) end
function before_damage(self) return meddle(self) end
function before_death(self) return meddle(self) end
function before_status(self) return meddle(self) end
function on_damaged(self) return meddle(self) end
function on_reload(self) return meddle(self) end
function can_trigger(self) return meddle(self) end
function on_trigger(self) return meddle(self) end
function on_enter(self) return meddle(self) end
function on_exit(self) return meddle(self) end
function on_signal(self) return meddle(self) end
function on_arrive(self) return meddle(self) end
function on_blocked(self) return meddle(self) end
function on_interact(self) return meddle(self) end
function on_death(self) return meddle(self) end
function on_tick(self) return meddle(self, 0.02) end

function on_spawn(self)
  self.state.spawns = (self.state.spawns or 0) + 1
  if meddle(self) and math.random(3) > 1 then self:after(math.random() / 2, "on_spawn") end
  print(self.id, self.state.spawns)
end
