-- Holds some of each thing that Lua can remember.
local Verse, LOUD, sung = {}, { volume = 2 }, 0
local heard = setmetatable({}, { __mode = "k" })
Verse.__index = Verse

function Verse:sing(...)
  for line, word in pairs(self.lines) do
    sung = sung + select("#", ...) + (wait("7t") or 0)
    world.emit("sung", { line, word, sung, self.voice == LOUD })
  end
end

function on_spawn(self)
  self.state.verse = setmetatable({ lines = { first = "la", second = "li" }, voice = LOUD }, Verse)
  heard[self.state.verse] = true
  while heard[self.state.verse] do
    self.state.verse:sing(1, nil)
    wait_for("encore", "3t")
  end
end
