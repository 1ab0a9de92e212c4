function on_interact(self, who)
  self.facing = self.facing + 90
  world.signal("open", { by = who.name })
  who:set_health(who.health - 1)
  assert(who:count("key") > 0, "no key")
end
