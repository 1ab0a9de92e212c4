-- Only `state` comes to hold the inner table, so no name leads to it.
local spare = setmetatable({}, { __index = { [{}] = { "ash" } } })

function on_enter(self)
  world.set_tile(12, 2, "embers")
  print(self.params.note, self.x, self.y)
  self.state.ash = select(2, next(getmetatable(spare).__index))
  self:after("4s", "cool")
end

function cool(self) print("cooled", self.x, self.y) end
