---@param who Thing
function can_trigger(_, who)
  return who:take("key", 1)
end
