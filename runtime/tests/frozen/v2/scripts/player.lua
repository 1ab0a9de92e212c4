local tally = require("lib.tally")

function on_spawn(self)
  self.state.hits = {}
  world.state.hero = self
end

function before_status(self, incoming)
  if incoming:has_tag("wound") and incoming.duration > 10 then
    incoming.duration = 10
  end
end

function before_death(self, hit)
  return hit.type ~= "harmless"
end

function on_damaged(self, hit)
  tally(self.state.hits, hit.type)
  self.state.last = { by = hit.source, secondary = hit.secondary }
end

function on_reload(self)
  tally(world.state, "reloads")
end
