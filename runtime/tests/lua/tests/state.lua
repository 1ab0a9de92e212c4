local bench = require("bench")

scenario("a state table behaves as a plain one", function()
  for _, t in ipairs({ {}, world.state }) do
    for i = 1, 4 do t[#t + 1] = 10 * i end
    table.insert(t, 2, 15)
    expect(table.remove(t, 1)):to_be(10)
    table.sort(t, function(a, b) return a > b end)
    rawset(t, "name", "list")
    t[5.0] = 5
    expect(table.concat(t, " ")):to_be("40 30 20 15 5")
    expect({ #t, rawlen(t), rawget(t, 1), select("#", table.unpack(t)), next(t, 5) })
      :to_equal({ 5, 5, 40, 5, "name", "list" })
    expect(bench.keys(t)):to_equal({ 1, 2, 3, 4, 5, "name" })
    expect(getmetatable(t)):to_be(nil)
    expect(t.missing):to_be(nil)
  end
end)

scenario("a table that is put into a state is still the same table", function()
  local t = { inner = {} }
  local inner = t.inner
  world.state.a, world.state.b = t, t
  t[1], inner.n = 5, 6
  expect(world.state.a):to_be(t)
  expect(world.state.b):to_equal({ 5, inner = { n = 6 } })
  expect(function() inner.f = function() end end):to_fail("a function that a hook made")
end)

scenario("a table may enter a state while a loop goes through it", function()
  local t, sum = { 1, 2, 3 }, 0
  for _, n in pairs(t) do world.state.t, sum = t, sum + n end
  expect(sum):to_be(6)
end)

scenario("what cannot be saved fails in its line and is dropped", { allow_errors = true }, function()
  for body, cause in pairs({
    ["self.state.x = function() end"] = "keep a function from the top level",
    ["self.state.x = { a = { 1, function() end } }"] = "(at scripts/probe.lua:2), as in `a[2]`",
    ["self.state.x = setmetatable({}, { __call = function() end })"] = "its metatable",
    ["self.state.x = pairs({})"] = "the library made",
    ["self.state.x = self:apply_status('marked')"] = "cannot hold a status",
    ["self.state[function() end] = 1"] = "a function",
    ["table.insert(self.state, function() end)"] = "a function",
    ["setmetatable({}, { __newindex = self.state }).x = function() end"] = "a function",
    ["self.state = 5"] = "must be a table",
    ["setmetatable(self.state, { __call = function() end })"] = "a function",
    ["self.state.x = ('x'):rep(1000):rep(30000)"] = "limit",
  }) do
    expect(bench.fails(body, cause).state):to_equal({})
  end
end)

scenario("cycles, shared tables, odd keys and odd values come through a save", function()
  local probe = bench.run([[
    local shared, deep = {}, {}
    for _ = 1, 60 do deep = { deep, deep } end
    world.state.own, self.state.world, self.state.deep = self.state, world.state, deep
    self.state[shared], self.state[self], self.state.shared = "\xff", 2.0, shared
    self.state.holes, self.state.floor = { 1, 2, 3, 4 }, math.floor
    self.state.holes[2] = nil]])
  save_and_load()
  local state = probe.state
  expect(world.state.own == state and state.world == world.state and state.deep[1] == state.deep[2]):to_be(true)
  expect({ state[state.shared], math.type(state[probe]), #state.holes, state.floor(1.5) }):to_equal({ "\xff", "float", 1, 1 })
end)

scenario("the limit falls on the same write after a save", function()
  local list = {}
  for i = 1, 99990 do list[i] = i end
  world.state.a, world.state.b = list, list
  save_and_load()
  for _ = 1, 8 do table.insert(world.state.a, 0) end
  expect(function() table.insert(world.state.b, 0) end):to_fail("limit")
end)

scenario("the limit is exact, and what is removed makes room", function()
  local list = {}
  world.state.list = list
  for i = 1, 99999 do list[i] = i end
  expect(function() world.state.more = 1 end):to_fail("limit of 100000")
  for _ = 1, 1000 do
    list[#list] = nil
    list[#list + 1] = 0
  end
  world.state.list = nil
  world.state.more = 1
end)

scenario("a long chain of tables is a state like any other", function()
  local chain = {}
  for _ = 1, 5000 do chain = { next = chain } end
  world.state.chain = chain
  save_and_load()
  expect(world.state.chain.next.next):not_to_be(nil)
end)

scenario("params are read-only, and a state gets a copy", function()
  local probe = world.spawn("probe", 0, 0, { params = { extra = "x" } })
  expect(bench.keys(probe.params)):to_equal({ "amount", "extra", "list", "nested" })
  expect(#probe.params.list):to_be(3)
  expect(function() probe.params.amount = 4 end):to_fail("read-only")
  expect(function() table.insert(probe.params.list, 4) end):to_fail("read-only")
  probe.state.copy = { probe.params }
  table.insert(probe.state.copy[1].list, 4)
  expect({ #probe.state.copy[1].list, #probe.params.list }):to_equal({ 4, 3 })
end)

scenario("a whole state can be replaced", function()
  local player, fresh = world.spawn("player", 0, 0), { n = 1 }
  player.state, world.state = fresh, { m = 2 }
  fresh.n = 3
  save_and_load()
  expect({ player.state.n, world.state.m }):to_equal({ 3, 2 })
end)

for name, alias in pairs({
  ["a local"] = { "local start = MOODS.calm", "start" },
  ["a field"] = { "MOODS.after = MOODS.calm", "MOODS.after" },
}) do
  scenario("a table stays itself when " .. name .. " that stood for it is pointed elsewhere", function()
    bench.script("probe", ([[
      local MOODS = { calm = { pace = 1 }, angry = { pace = 3 } }
      %s
      function on_spawn(self) self.state.mood = MOODS.calm end
      function on_interact(self) self.state.paces = { self.state.mood == MOODS.calm, %s.pace } end
    ]]):format(alias[1], alias[2]))
    local probe = world.spawn("probe", 0, 0)
    edit("scripts/probe.lua", alias[1], (alias[1]:gsub("calm", "angry")))
    assert(reload())
    probe:interact()
    expect(probe.state.paces):to_equal({ true, 3 })
  end)
end

scenario("a changed variable outlasts the coming of a closure with a local of its name", function()
  local own = "local count = 0\nfunction on_interact(self) count = count + 1 self.state.count = count end"
  bench.script("probe", own)
  local probe = world.spawn("probe", 0, 0)
  probe:interact()
  bench.script("probe", "local function counter()\n  local count = 0\n  return function() return count end\nend\n"
    .. "next_id = counter()\n" .. own)
  probe:interact()
  expect(probe.state.count):to_be(2)
end)
