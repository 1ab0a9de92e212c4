function on_spawn(self)
  self.state.ends = { self.x + self.params.beat, self.x }
  march(self, { leg = 1 })
end

function march(self, data)
  self.state.leg = data.leg
  self:walk_to(self.state.ends[data.leg], self.y)
  self:after(2, "shout", { friend = world.state.hero })
end

function shout(self, data)
  world.emit("shout", { to = data.friend, pitch = math.random(1000) })
end

function on_arrive(self)
  self:after(seconds(self.params.rest), "march", { leg = 3 - self.state.leg })
end

function on_blocked(self, by)
  self.state.blocked_by = by and by.name or "wall"
  self:cancel("shout")
end

function on_death(self, hit)
  print("guard down", hit.amount)
end

function on_remove(self, reason)
  world.state.guard_left = reason
end
