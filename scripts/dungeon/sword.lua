-- The resource that it gives is what the action `swing` needs. This is only for the look of it.

---@param target Thing
function apply_effect(_, target)
  target.sprite = "swordsman"
  world.hud("lesson", { text = "The mouse aims. J or the left button swings the sword.", at = "bottom" })
  wait("4s")
  world.hud("lesson", nil)
end
