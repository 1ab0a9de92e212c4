-- What the top level of a file makes, through saves and edits.
local bench = require("bench")

local function change(old, new, file)
  edit("scripts/" .. (file or "probe") .. ".lua", old, new)
  assert(reload())
end

--- A probe with this script, and a function that gives what its `on_interact` puts in `state.said`.
local function probe_of(text)
  bench.script("probe", text)
  local probe = world.spawn("probe", 0, 0)
  return function()
    probe:interact()
    return probe.state.said
  end, probe
end

local function warnings()
  local messages = {}
  for nth, event in ipairs(events({ type = "warning" })) do messages[nth] = event.message end
  return messages
end

scenario("a changed variable keeps its value, and another takes the new code's", function()
  local ask = probe_of([[
    local count, step = 0, 1
    function on_interact(self) count = count + step self.state.said = count end]])
  ask()
  save_and_load()
  expect(ask()):to_be(2)
  change("= 0, 1", "= 500, 10")
  expect(ask()):to_be(12)
  save_and_load()
  expect({ ask(), warnings() }):to_equal({ 22, {} })
end)

scenario("a constant keeps its identity, whatever else names it, and takes new contents", function()
  local ask = probe_of([[
    local CALM, ANGRY = { pace = 1 }, { pace = 2 }
    local MOODS = { CALM, ANGRY }
    local a_mood = CALM
    function on_spawn(self) self.state.mood = MOODS[1] end
    function on_interact(self) self.state.said = { self.state.mood == CALM, self.state.mood.pace, a_mood ~= ANGRY } end]])
  save_and_load()
  expect(ask()):to_equal({ true, 1, true })
  edit("scripts/probe.lua", "{ CALM, ANGRY }", "{ ANGRY, CALM }")
  edit("scripts/probe.lua", "a_mood = CALM", "a_mood = ANGRY")
  change("pace = 1", "pace = 5")
  expect(ask()):to_equal({ true, 5, false })
end)

scenario("a changed table keeps its contents, and a module only its changed fields", function()
  local ask = probe_of([[
    local queue, M = { 1, 2, 3, label = "old", gone = 1 }, { calls = 0, pace = 1 }
    function M.say() return "old" end
    function on_interact(self)
      M.calls, queue.gone = M.calls + 1, nil
      self.state.said = { table.remove(queue, 1), queue.label, queue.added, M.calls, M.pace, M.say(), queue.gone }
    end]])
  ask()
  save_and_load()
  edit("scripts/probe.lua", '3, label = "old"', '3, 4, added = "new", label = "new"')
  edit("scripts/probe.lua", "calls = 0, pace = 1", "calls = 100, pace = 2")
  change('return "old"', 'return "new"')
  expect(ask()):to_equal({ 2, "old", "new", 2, 2, "new" })
end)

scenario("closures that the top level made keep their own variables", function()
  local ask = probe_of([[
    local function counter(step) local n = 0 return function() n = n + step return n end end
    local ones, tens = counter(1), counter(10)
    function on_interact(self) self.state.said = { ones(), tens() } end]])
  ask()
  save_and_load()
  change("counter(10)", "counter(100)")
  expect(ask()):to_equal({ 2, 110 })
end)

scenario("what an edit removed keeps its data, with a warning", function()
  local ask, probe = probe_of([[
    local Boss = { size = 3 }
    Boss.__index = Boss
    function Boss.roar() end
    function on_spawn(self) self.state.boss = setmetatable({ health = 7 }, Boss) end]])
  bench.script("probe", "function on_interact(self) self.state.said = self.state.boss.health + self.state.boss.size end")
  expect(warnings()[1]):to_contain("`Boss` is gone")
  save_and_load()
  expect({ ask(), probe.state.boss.roar }):to_equal({ 10 })
end)

scenario("a variable that holds a closure is named by the save, and starts afresh", function()
  local ask = probe_of([[
    local timers, fine = nil, 0
    function on_interact(self)
      self.state.said = { timers == nil, fine }
      timers, fine = { function() end }, 1
    end]])
  ask()
  expect(warnings()):to_equal({})
  save_and_load()
  local warning = events({ type = "warning" })[1]
  expect({ warning.file, warning.line, ask() }):to_equal({ "scripts/probe.lua", 1, { true, 1 } })
  expect(warning.message):to_contain("`timers` is not saved")
end)

scenario("scripts that share a module find it the same after a save", function()
  edit("scripts/lib/roll.lua", "return { names = {} }")
  edit("scripts/lib/late.lua", "table.insert(require('lib.roll').names, 'late')")
  edit("scripts/status.lua", "table.insert(require('lib.roll').names, 'status')")
  local ask = probe_of([[
    local roll = require("lib.roll")
    table.insert(roll.names, "probe")
    function on_interact(self) require("lib." .. "late") self.state.said = table.concat(roll.names, " ") end]])
  expect(ask()):to_be("probe status late")
  save_and_load()
  expect(ask()):to_be("probe status late")
end)

scenario("a weak entry goes on the tick of a sweep, whatever the collector does", function()
  local ask = probe_of([[
    local seen = setmetatable({}, { __mode = "k" })
    function on_spawn(self) self.state.kept = {} seen[self.state.kept], seen[{}] = 1, 1 end
    function on_interact(self)
      for _ = 1, 50000 do local _ = {} end
      self.state.said = 0
      for _ in pairs(seen) do self.state.said = self.state.said + 1 end
    end]])
  save_and_load()
  wait("299t")
  expect(ask()):to_be(2)
  wait("1t")
  expect(ask()):to_be(1)
end)

scenario("keys keep their order of age through a save", function()
  local ask = probe_of([[
    local FIRST = { "top" }
    function on_spawn(self)
      local a, b = { "a" }, { "b" }
      self.state.a_list, self.state.set = { b, a }, { [b] = 1, [a] = 1, [FIRST] = 1 }
    end
    function on_interact(self)
      self.state.said, self.state.set[{ "new" }] = "", 1
      for key in pairs(self.state.set) do self.state.said = self.state.said .. key[1] end
    end]])
  save_and_load()
  expect(ask()):to_be("topabnew")
end)

scenario("an object of a scenario's own `require` outlasts a save", function()
  world.state.double = require("lib.maths").double
  bench.script("probe", "require('lib.maths')")
  save_and_load()
  expect(world.state.double(4)):to_be(8)
end)

scenario("a module's globals are its variables", function()
  edit("scripts/lib/tally.lua", "return function() tally = (tally or 0) + 1 return tally end")
  local ask = probe_of("local count = require('lib.tally') function on_interact(self) self.state.said = count() end")
  ask()
  save_and_load()
  assert(reload())
  expect(ask()):to_be(2)
end)
