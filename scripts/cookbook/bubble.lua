---@param target Thing
function apply_effect(_, target)
  target:take("magic", math.min(4, target:count("magic")))
end
