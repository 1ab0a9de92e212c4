local tally = require("lib.tally")

return {
  on_enter = function(self, who)
    self.state[who] = world.tick
  end,
  on_exit = function(self, who)
    self.state[who] = nil
  end,
  can_trigger = function(self, who)
    return who.health < who.max_health
  end,
  on_trigger = function(self)
    tally(self.state, "firings")
  end,
  apply_effect = function(self, target)
    target:give("mud", self.state.firings)
  end,
}
