---@param self Thing
function on_enter(self)
  world.hud("hint", { text = self.params.text, at = "bottom" })
end

function on_exit()
  world.hud("hint", nil)
end
