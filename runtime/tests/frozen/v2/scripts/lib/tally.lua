return function(state, key)
  state[key] = (state[key] or 0) + 1
end
