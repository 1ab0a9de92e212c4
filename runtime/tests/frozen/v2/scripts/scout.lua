function on_spawn(self)
  self:go_to({ 12.5, 3.5 }, { follow = true, within = 0.1, avoid = "hot" })
end
