function on_signal(self, name, from, data)
  self.solid = not self.solid
  self.hidden = not self.solid
  self.sprite = "spark"
  self.state.opened = { name, from, data.by }
  return false
end
