function on_enter(self)
  world.set_tile(12, 2, "embers")
  print(self.params.note, self.x, self.y)
end
