local bench = require("bench")

local forever = "function() while true do end end"
local big = "local s = ('x'):rep(1000):rep(20000) "

local runaways = {
  ["a loop"] = "while true do end",
  ["a loop of goto"] = "::again:: goto again",
  ["a loop of tail calls"] = "local function f() return f() end f()",
  ["a loop under pcall"] = "while true do pcall(" .. forever .. ") end",
  ["a loop under a pcall that is returned"] = "do return pcall(" .. forever .. ") end",
  ["a loop under xpcall, with a looping handler"] = "while true do xpcall(" .. forever .. ", " .. forever .. ") end",
  ["a looping handler of an ordinary error"] = "xpcall(error, " .. forever .. ")",
  ["a looping __close"] = "local x <close> = setmetatable({}, { __close = " .. forever .. " }) while true do end",
  ["a looping __tostring"] = "print(setmetatable({}, { __tostring = " .. forever .. " }))",
  ["a looping comparison"] = "table.sort({ 1, 2 }, " .. forever .. ")",
  ["a looping replacement"] = "string.gsub('a', '.', " .. forever .. ")",
  ["a backtracking pattern"] = "string.find(('a'):rep(50), ('a*'):rep(50) .. 'b')",
  ["a backtracking gmatch"] = "for _ in ('a'):rep(5000):gmatch('.-.-.-.-b') do end",
  ["a slow plain search"] = big .. "s:find(('x'):rep(1000000) .. 'y', 1, true)",
  ["a gsub that swells"] = big .. "s:gsub('.', s)",
  ["repeating nothing"] = "local _ = string.rep('', 1e15)",
  ["a huge move"] = "table.move({}, 1, 1e15, 2)",
  ["an insert into a huge list"] = "table.insert(setmetatable({}, { __len = function() return 1e15 end }), 1, 0)",
  ["a loop of upper on a big string"] = big .. "while true do s:upper() end",
  ["a loop of utf8.len on a big string"] = big .. "while true do utf8.len(s) end",
  ["a loop of joins on a big string"] = big .. "while true do local _ = s .. 'y' end",
  ["a loop of comparisons of big strings"] = big .. "local t = s:sub(2) .. 'x' while s == t do end",
  ["a loop of slow comparisons"] = "local s = ('\\0'):rep(1000):rep(10000) local t = s .. 'a' while s < t do end",
  ["a loop of caught refusals of memory"] = "while true do pcall(string.pack, 'c2000000000', '') end",
  ["a loop of caught refusals of two sizes"] = "local s = ('x'):rep(3000) while true do "
    .. "pcall(string.pack, 'c2000000000', '') pcall(string.pack, 'zc2000000000', s, '') end",
  ["a table that calls itself"] = "local t = {} setmetatable(t, { __call = t })()",
  ["a huge name"] = big .. "while true do self:give(s) end",
  ["a loop of caught errors"] = "while true do pcall(self.damage, self, -1) end",
  ["a loop of searches"] = "while true do world.find() end",
  ["a loop of pairs"] = "local t = {} for i = 1, 1000 do t['k' .. i] = i end while true do pairs(t) end",
  ["a loop of next on an emptied table"] = "local t = {} for i = 1, 1e6 do t[i] = i end "
    .. "for i = 1, 1e6 do t[i] = nil end while true do next(t) end",
  ["a loop of lines of sight"] = "for x = 1, 99 do world.spawn('tree', x, x) end "
    .. "while true do world.find({ near = self, in_sight = true }) end",
  ["a loop of searches for room"] = "while true do world.free_spot({ min = 2, max = 1 }) end",
  ["a loop of requires"] = "while true do require('lib.maths') end",
  ["a flood of prints"] = "while true do print('again') end",
}

-- Spends most of the allowance in the cheapest way, as a debug build is slow at the rest.
local head_start = "for _ = 1, 98e6 do end "

for name, body in pairs(runaways) do
  scenario(name .. " is stopped in its line", { allow_errors = true }, function()
    bench.fails(head_start .. body, "")
    expect(bench.run("self.state.ran = true").state.ran):to_be(true)
  end)
end

for name, call in pairs({ called = "t()", ["called under pcall"] = "while true do pcall(t) end" }) do
  scenario("a table that comes to call itself is stopped when " .. name, { allow_errors = true }, function()
    bench.run("local t = {} setmetatable(t, t) t.__call = t " .. call)
    local first = events({ type = "script_error" })[1]
    expect(first.file):to_be("scripts/probe.lua")
    expect(first.message):to_contain("endless loop")
    expect(bench.run("self.state.ran = true").state.ran):to_be(true)
  end)
end

local floods = {
  spawns = "while true do world.spawn('tree', 0, 0) end",
  timers = "while true do self:after(1, 'on_interact') end",
  signals = "while true do world.signal('again') end",
  events = "while true do world.emit('again', { 1, 2, 3 }) end",
}

for name, body in pairs(floods) do
  scenario("a flood of " .. name .. " is stopped in its line", { allow_errors = true }, function()
    bench.run(body)
    local first = events({ type = "script_error" })[1]
    expect({ first.file, first.line }):to_equal({ "scripts/probe.lua", 2 })
  end)
end

scenario("runaway recursion says so", { allow_errors = true }, function()
  bench.fails("local function f() return 1 + f() end f()", "recursion")
  bench.fails("local t = setmetatable({}, { __index = function(t, k) return t[k] end }) local _ = t.x", "recursion")
  bench.run("pairs(setmetatable({}, { __pairs = pairs }))")
  expect(events({ type = "script_error" })[3].message):to_contain("recursion")
  bench.fails("local function f() string.gsub('a', '.', f) end f()", "recursion")
end)

scenario("runaway memory says so, even under pcall", { allow_errors = true }, function()
  bench.fails("local s = 'x' while true do s = s .. s end", "memory")
  bench.fails("local _ = ('x'):rep(1e6):rep(1e3)", "memory")
  bench.fails("pcall(function() local s = 'x' while true do s = s .. s end end)", "memory")
  bench.fails("local s, t = ('x'):rep(1e6), {} while true do t[#t + 1] = s .. #t end", "memory")
end)

scenario("memory that a file-level variable holds is given back", { allow_errors = true }, function()
  bench.script("probe", [[
    local s, hoard = ("x"):rep(1e6), {}
    function on_interact(self, who)
      while who do hoard[#hoard + 1] = s .. #hoard end
      self.state.length = #(s .. s)
    end]])
  local probe = world.spawn("probe", 0, 0)
  probe:interact(probe)
  probe:interact()
  expect(#events({ type = "script_error" })):to_be(1)
  expect(probe.state.length):to_be(2000000)
end)

scenario("garbage is no fault", function()
  local probe = bench.run("local s = ('x'):rep(1e6) for i = 1, 400 do self.state.n = #(s .. i) end")
  expect(probe.state.n):to_be(1000003)
end)

scenario("a loop stops at the same point whatever ran before", { allow_errors = true }, function()
  local body = head_start .. [[
    local state, double = self.state, require("lib.maths").double
    state.n = 0
    while true do state.n = state.n + double(1) end]]
  local first = bench.run(body).state.n
  bench.run("for _ = 1, 37 do end")
  expect(bench.run(body).state.n):to_be(first)
end)

scenario("a hook outlives a runaway hook that it sets off", { allow_errors = true }, function()
  bench.script("status", "function before_damage()\nwhile true do end\nend")
  local player = world.spawn("player", 0, 0)
  player:apply_status("marked")
  local probe = bench.run("who:damage(1) who:damage(1) self.state.done = true", player)
  expect(probe.state.done):to_be(true)
  expect(player.health):to_be(98)
  expect(#events({ type = "script_error", file = "scripts/status.lua" })):to_be(1)
  expect(#events({ type = "script_error" })):to_be(1)
end)

scenario("a loop is blamed, not the hook that it keeps setting off", { allow_errors = true }, function()
  bench.script("effect", "function apply_effect() for _ = 1, 5000 do end end")
  bench.fails(head_start .. "while true do self:effect('zap') end", "endless loop")
end)

scenario("hooks that nest without end are cut", { allow_errors = true }, function()
  bench.script("probe", "function on_spawn()\nworld.spawn('probe', 0, 0)\nend")
  world.spawn("probe", 0, 0)
  expect(#events({ type = "script_error" })):to_be(1)
  expect(#world.find({ tag = "probe" })):to_be_at_least(100)
end)

scenario("the deepest nesting of hooks leaves room for the deepest calls", { allow_errors = true }, function()
  bench.script("probe", [[
    local function dive() string.find(("a"):rep(199), ("a?"):rep(199)) string.gsub("a", ".", dive) end
    function on_spawn(self)
      if self.id < 99 then world.spawn("probe", 0, 0) else dive() end
    end]])
  world.spawn("probe", 0, 0)
  expect(events({ type = "script_error" })[1].message):to_contain("recursion")
end)

scenario("a loop of many lines is reported once, however often it runs", { allow_errors = true }, function()
  bench.script("probe", "function on_tick()\nlocal n = 0\nwhile true do\n" .. ("n = n + 1\n"):rep(30) .. "end\nend")
  world.spawn("probe", 0, 0)
  wait("5t")
  expect(#events({ type = "script_error" })):to_be(1)
end)

scenario("what cannot be guarded or saved is not there", { allow_errors = true }, function()
  for _, name in ipairs({ "io", "os", "load", "dofile", "debug", "package", "coroutine", "collectgarbage" }) do
    bench.fails("local _ = " .. name, "unknown global `" .. name .. "`")
  end
  bench.fails("setmetatable({}, { __gc = print })", "__gc")
  bench.fails("string.dump(print)", "dump")
end)

scenario("no script changes what another sees", { allow_errors = true }, function()
  bench.fails("math.floor = nil", "read-only")
  bench.fails("rawset(string, 'len', print)", "read-only")
  bench.fails("world.spawn = nil", "cannot be set")
  bench.fails("getmetatable('').__index = {}", "nil value")
  bench.fails("count = 1", "self.state.count")
  bench.fails("rawset(_G, 'count', 1)", "cannot write the global")
end)
