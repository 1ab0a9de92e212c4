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
  expect(function() inner.f = print end):to_fail("not a function")
end)

scenario("a table may enter a state while a loop goes through it", function()
  local t, sum = { 1, 2, 3 }, 0
  for _, n in pairs(t) do world.state.t, sum = t, sum + n end
  expect(sum):to_be(6)
end)

scenario("what cannot be saved fails in its line and is dropped", { allow_errors = true }, function()
  for body, cause in pairs({
    ["self.state.x = print"] = "self:after",
    ["self.state.x = { { print } }"] = "not a function",
    ["self.state.x = setmetatable({}, {})"] = "metatable",
    ["self.state.x = math"] = "library",
    ["self.state.x = self:apply_status('marked')"] = "not a status",
    ["self.state[{}] = 1"] = "a key of `state`",
    ["self.state.x = self.state"] = "contains itself",
    ["self.state.x = { { self.state } }"] = "contains itself",
    ["local t = {} t.t = t self.state.x = t"] = "contains itself",
    ["self.state = 5"] = "must be a table",
    ["setmetatable(self.state, {})"] = "metatable",
    ["local t = {} for _ = 1, 60 do t = { t, t } end self.state.x = t"] = "limit",
    ["self.state.x = ('x'):rep(1000):rep(30000)"] = "limit",
  }) do
    expect(bench.fails(body, cause).state):to_equal({})
  end
end)

scenario("a cycle is seen through two states", function()
  local player = world.spawn("player", 0, 0)
  player.state.world = world.state
  expect(function() world.state.player = { player.state } end):to_fail("contains itself")
  player.state.world = nil
  world.state.player = player.state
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
