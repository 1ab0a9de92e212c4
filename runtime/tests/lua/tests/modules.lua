local bench = require("bench")

local function refused(text)
  edit("scripts/probe.lua", text)
  local ok, problems = reload()
  expect(ok):to_be(false)
  return problems
end

scenario("a module is loaded once, at the top or in a hook, however it is spelt", function()
  bench.script("probe", [[
    local maths = require("lib.maths")
    function on_spawn(self)
      self.state.same = { require("lib.maths") == maths, require("./lib/maths.lua") == maths }
      self.state.results = select("#", require("lib.maths"))
    end]])
  expect(world.spawn("probe", 0, 0).state):to_equal({ same = { true, true }, results = 1 })
  expect(require("lib.maths").double(2)):to_be(4)
end)

scenario("an edited module reaches the scripts that require it", function()
  bench.script("probe", "function on_spawn(self) self.state.n = require('lib.maths').double(2) end")
  edit("scripts/lib/maths.lua", "2 * n", "3 * n")
  assert(reload())
  expect(world.spawn("probe", 0, 0).state.n):to_be(6)
end)

scenario("a module that breaks refuses the reload, though its user is unchanged", function()
  bench.script("probe", "local four = require('lib.maths').double(2)")
  edit("scripts/lib/maths.lua", "return {}")
  expect(select(2, reload())):to_contain("scripts/probe.lua:1")
end)

scenario("a script may return its hooks in a table", function()
  bench.script("probe", "return { on_spawn = function(self) self.state.ran = true end }")
  expect(world.spawn("probe", 0, 0).state.ran):to_be(true)
end)

scenario("a module gets its name, may be a folder, and reads an unknown global as nil", function()
  edit("scripts/kit/init.lua", "return { name = ..., part = require(... .. '.part'), jit = jit }")
  edit("scripts/kit/part.lua", "return ...")
  expect(bench.run("self.state = require('kit')").state):to_equal({ name = "kit", part = "kit.part" })
end)

scenario("a file that nothing uses cannot refuse a reload", function()
  edit("scripts/draft.lua", "not yet Lua")
  edit("scripts/old.lua", "-- caf\xe9")
  assert(reload())
  expect(refused("require('draft')")):to_contain("scripts/draft.lua:1")
  expect(refused("function on_spawn() require('old') end")):to_contain("not UTF-8")
end)

scenario("a top level draws the same numbers at every load, and prints once", function()
  bench.script("probe", "print('loaded') local n = math.random(1e9) function on_spawn(self) self.state.n = n end")
  local first = world.spawn("probe", 0, 0).state.n
  save_and_load()
  expect(world.spawn("probe", 0, 0).state.n):to_be(first)
  expect(#events({ type = "log", message = "loaded" })):to_be(1)
end)

scenario("a bad top level is refused with its cause", function()
  expect(refused("world.spawn('tree', 0, 0)")):to_contain("top level")
  expect(refused("require('lib.math')")):to_contain("did you mean `lib.maths`?")
  expect(refused("require('../tests/bench')")):to_contain("would leave")
  expect(refused("require('bench')")):to_contain("no file `scripts/bench.lua`")
  edit("scripts/lib/maths.lua", "require('probe')")
  expect(refused("require('lib.maths')")):to_contain("scripts/probe.lua -> scripts/lib/maths.lua -> scripts/probe.lua")
end)

scenario("a module that a hook loads cannot use the world either", { allow_errors = true }, function()
  edit("scripts/lib/late.lua", "\n\nreturn world.tick")
  bench.run("require('lib.late')")
  expect(#events({ type = "script_error", file = "scripts/lib/late.lua", line = 3 })):to_be(1)
end)
