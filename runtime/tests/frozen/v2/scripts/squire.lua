function on_spawn(self)
  self.tint, self.scale = "#80ff80", 2
  self:give("gold", 3)
  self:popup("ouch", { text = "ready" })
  world.hud("gold", { text = "Gold", value = self:resources().gold, max = 5, at = "top", color = "#ff0" })
  world.screen({ title = "Begin", text = "Ready?", choices = { "yes" } })
  wait_for("yes")
  world.hud("note", { text = "Go", at = { 0.5, 0.9 } })
  self:give("token " .. self.id)
  self:after("1t", "run_away")
end

function run_away()
  while true do end
end
