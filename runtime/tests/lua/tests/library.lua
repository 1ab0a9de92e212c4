local bench = require("bench")

scenario("pairs and next go by number, string, boolean and thing", function()
  local first, second = world.spawn("player", 0, 0), world.spawn("player", 0, 0)
  local order = { -3, 1, 1.5, 2, 10, math.maxinteger - 1, math.maxinteger, "10", "B", "a", false, true, first, second }
  local t, walked = {}, {}
  for i = #order, 1, -1 do t[order[i]] = i end
  for key in next, t do walked[#walked + 1] = key end
  expect(bench.keys(t)):to_equal(order)
  expect(walked):to_equal(order)
end)

scenario("a loop may clear the keys that it has yet to reach", function()
  for _, size in ipairs({ 6, 600 }) do
    for _, walk in ipairs({ pairs, function(t) return next, t end }) do
      local t, seen = {}, 0
      for i = 1, size do t[i] = true end
      for key in walk(t) do
        t[key], t[key + 1], seen = nil, nil, seen + 1
      end
      expect(seen):to_be(size / 2)
      expect(next(t)):to_be(nil)
    end
  end
end)

scenario("a hook can go through a large table with next", function()
  local probe = bench.run([[
    local t, sum = {}, 0
    for i = 1, 20000 do t["key" .. i] = i end
    for _, n in next, t do sum = sum + n end
    self.state.sum = sum]])
  expect(probe.state.sum):to_be(20000 * 20001 / 2)
end)

scenario("sort is stable and bears a careless comparison", function()
  local list = {}
  for i = 1, 101 do list[i] = { rank = i * 7 % 5, i = i } end
  table.sort(list, function(a, b) return a.rank < b.rank end)
  for i = 2, #list do
    local a, b = list[i - 1], list[i]
    assert(a.rank < b.rank or (a.rank == b.rank and a.i < b.i))
  end
  table.sort(list, function() return true end)
  expect(#list):to_be(101)
  local words = { "pear", "apple", "fig" }
  table.sort(words)
  expect(words):to_equal({ "apple", "fig", "pear" })
  expect(function() table.sort({ {}, {} }) end):to_fail("attempt to compare two table values")
end)

scenario("no address shows", function()
  local named = setmetatable({}, { __tostring = function() return "named" end })
  expect(tostring({}) .. tostring(print) .. tostring(named)):to_be("tablefunctionnamed")
  expect(("%s %% %5s %p %s %d"):format({}, print, "text", named, 3)):to_be("table % function (null) named 3")
  expect(tostring(world.spawn("player", 0, 0))):to_be("player#1")
end)

scenario("print is a log event, and shows what a table holds", function()
  print("a", 1.5, nil, { 1, x = { y = true } })
  expect(events({ type = "log" })[1].message):to_be("a\t1.5\tnil\t{ 1, x = { y = true } }")
end)

scenario("math.random keeps to its range", function()
  local seen = {}
  for _ = 1, 200 do
    seen[math.random(3)], seen[math.random(-2, -1)] = true, true
    expect(math.random()):to_be_between(0, 1)
  end
  expect(bench.keys(seen)):to_equal({ -2, -1, 1, 2, 3 })
  expect(math.type(math.random(0))):to_be("integer")
  expect(math.type(math.random(math.mininteger, math.maxinteger))):to_be("integer")
  expect(function() math.random(2, 1) end):to_fail("interval is empty")
end)

scenario("pcall gives the runtime's errors as strings, and a script's own as they are", function()
  local player, own = world.spawn("player", 0, 0), {}
  local _, problem = pcall(function() player:damage(-1) end)
  assert(problem:find("^tests/library.lua:%d+: .*negative"), problem)
  expect(select(2, pcall(error, own))):to_be(own)
  expect({ pcall(function(...) return ... end, 1, 2) }):to_equal({ true, 1, 2 })
  expect({ xpcall(error, string.upper, "low") }):to_equal({ false, "LOW" })
end)

scenario("classes, closures and the rest of ordinary Lua work in a hook", function()
  local probe = bench.run([[
    local Point = {}
    Point.__index = Point
    Point.__add = function(a, b) return setmetatable({ x = a.x + b.x, y = a.y + b.y }, Point) end
    local p = setmetatable({ x = 1, y = 2 }, Point)
    local closed
    do local _ <close> = setmetatable({}, { __close = function() closed = true end }) end
    local queue = {}
    for i = 1, 2000 do table.insert(queue, i) end
    while #queue > 1 do table.remove(queue, 1) end
    self.state.all = {
      getmetatable(p + p) == Point, self:distance_to(p + p + p) > 6, closed, queue[1], "10" + 1, utf8.len("é"),
      ("a=1, b=2"):gsub("(%w+)=(%w+)", "%2=%1"), string.unpack("i2", string.pack("i2", 7)), table.concat({ 1, 2 }, "-"),
    }]])
  expect(probe.state.all):to_equal({ true, true, true, 2000, 11, 1, "1=a, 2=b", 7, "1-2" })
end)

scenario("an error names the line that caused it", { allow_errors = true }, function()
  bench.fails("error('mine')", "mine")
  bench.fails("error('bare', 0)", "bare")
  bench.fails("error({ code = 7 })", "{ code = 7 }")
  bench.fails("local _ = who.x", "local 'who'")
  bench.fails("do return self:damage(-1) end", "negative")
  bench.fails("for _ in pairs(nil) do end", "'pairs' (table expected, got nil)")
  bench.fails("local _ = mth.floor(1)", "did you mean `math`?")
  bench.fails("local _ = slef.x", "did you mean `self`?")
  bench.fails("string.gsub('a', '.', function() error('inner') end)", "inner")
end)

scenario("tables and functions are keys after the others, from the oldest", function()
  local keys, set = { "name" }, {}
  for nth = 2, 40 do keys[nth] = nth % 2 == 0 and {} or function() return nth end end
  for nth = #keys, 1, -1 do set[keys[nth]] = true end
  local by_pairs, key = bench.keys(set), nil
  for nth = 1, #keys do
    key = next(set, key)
    expect(rawequal(by_pairs[nth], keys[nth]) and rawequal(key, keys[nth])):to_be(true)
  end
  expect(bench.keys({ [pairs] = 1, [next] = 1, [math.sin] = 1 })):to_equal({ math.sin, next, pairs })
end)

scenario("a work list that grows while `next` drains it comes out in order", function()
  local work, done = {}, {}
  for n = 1, 100 do work[2 * n] = true end
  while next(work) do
    local n = next(work)
    work[n], done[#done + 1] = nil, n
    if n % 2 == 0 then work[n + 1] = true end
  end
  for nth = 1, 200 do expect(done[nth]):to_be(nth + 1) end
end)

scenario("`#` goes by what was done to a table, not by how it lies in memory", function()
  local crowded, plain = {}, {}
  for n = 1, 100 do crowded["key" .. n] = n end
  for _, t in ipairs({ crowded, plain }) do
    t[1], t[2], t[4], t[8] = 1, 2, 4, 8
    expect(#t):to_be(2)
  end
  expect(#{ 1, nil, 3 }):to_be(3)
end)

scenario("`math` and `^` give known bits", function()
  local shown = {}
  for nth, value in ipairs({ math.sin(1e22), math.exp(1), math.atan(0.5, 3), 1.1 ^ 7.3, math.log(7, 3) }) do
    shown[nth] = ("%a"):format(value)
  end
  expect(table.concat(shown, " ")):to_be(
    "-0x1.b453ab76bf397p-1 0x1.5bf0a8b14576ap+1 0x1.52397843c9addp-3 0x1.00abbdb22bbdfp+1 0x1.c5703af7e48a6p+0")
end)

scenario("a NaN shows no sign, as that goes by the processor", function()
  for _, nan in ipairs({ 0 / 0, -(0 / 0) }) do
    expect(tostring(nan) .. nan .. ("%f"):format(nan)):to_be("nannannan")
    expect(string.pack(">d", nan):byte()):to_be(0x7f)
  end
end)

scenario("what a callback raises comes out as it was", function()
  local mine = {}
  local function raise() error(mine) end
  expect(select(2, pcall(string.gsub, "a", ".", raise))):to_be(mine)
  expect(select(2, pcall(string.gsub, "a", ".", function() string.gsub("b", ".", raise) end))):to_be(mine)
  expect(select(2, pcall(pairs, setmetatable({}, { __pairs = raise })))):to_be(mine)
end)

scenario("a string keeps its bytes, and a name is found however its accents are spelt", function()
  edit("content/own.toml", '[trap."caf\u{e9}"]')
  local probe = bench.run('self.state.n = #"e\u{301}" self.state.made = world.spawn("cafe\u{301}", 0, 0)')
  expect({ probe.state.n, probe.state.made.name }):to_equal({ 3, "caf\u{e9}" })
end)

scenario("the short cuts answer as the long way does", function()
  local values = { 0, -0.0, 1, 1.0, 2.5, -3, math.maxinteger, 2 ^ 63, 0 / 0 }
  for _, a in ipairs(values) do
    expect(tostring(math.sqrt(a))):to_be(tostring(select(2, pcall(math.sqrt, a))))
    for _, b in ipairs(values) do
      expect(math.max(a, b) .. math.min(a, b)):to_be(select(2, pcall(math.max, a, b)) .. select(2, pcall(math.min, a, b)))
    end
  end
  local probe = bench.run("local x = self.x self:teleport(3, 4) self.state = { x, self.x, self.y }")
  expect(probe.state):to_equal({ 0, 3, 4 })
end)
