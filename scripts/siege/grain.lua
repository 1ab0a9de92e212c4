---@param target Thing a rat, which makes off with its share
function apply_effect(_, target)
  target:remove()
end
