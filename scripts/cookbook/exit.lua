---@param self Thing
function on_trigger(self)
  world.state.depth = (world.state.depth or 0) + 1
  world.load_level(self.params.level)
end
