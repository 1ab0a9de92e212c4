scenario("each matcher passes what it should, and shows both values otherwise", function()
  local cases = {
    { "to_be", { 2 }, 2.0, 3, "expected 2, got 3" },
    { "to_be", { 0.3 }, 0.3, 0.1 + 0.2, "`to_be_near`" },
    { "not_to_be", { "a" }, "b", "a", 'expected anything but "a", got "a"' },
    { "to_equal", { { 1, { 2 } } }, { 1, { 2 } }, { 1, { 2, 3 } }, "expected { 1, { 2 } }, got { 1, { 2, 3 } }" },
    { "to_be_near", { 1, 0.5 }, 1.5, 0 / 0, "expected 1 within 0.5, got NaN" },
    { "to_be_above", { 1 }, 2, 1, "expected more than 1, got 1" },
    { "to_be_below", { 1 }, 0, 1, "expected less than 1, got 1" },
    { "to_be_at_least", { 1 }, 1, "1", 'expected at least 1, got "1"' },
    { "to_be_at_most", { 1 }, 1, 2, "expected at most 1, got 2" },
    { "to_be_between", { 1, 2 }, 2, 3, "expected from 1 to 2, got 3" },
    { "to_contain", { "." }, "a.b", "ab", 'contains ".", got "ab"' },
    { "to_contain", { 2 }, { 1, 2 }, { 1, 3 }, "contains 2, got { 1, 3 }" },
    { "to_fail", { "mine" }, function() error("mine") end, function() error("other") end, "got: other" },
    { "to_fail", {}, error, function() end, "the function returned" },
  }
  for _, case in ipairs(cases) do
    local matcher, arguments, good, bad, message = table.unpack(case)
    local function check(value)
      local expectation = expect(value)
      expectation[matcher](expectation, table.unpack(arguments))
    end
    check(good)
    local ok, problem = pcall(check, bad)
    assert(not ok and problem:find(message, 1, true), problem or matcher)
  end
end)

scenario("a check that could never fail is refused", function()
  expect(function() expect(1):to_bee(1) end):to_fail("did you mean `to_be`?")
  expect(function() expect(1).to_be(nil) end):to_fail("with a colon")
  expect(function() events({ type = "damage" }) end):to_fail("did you mean `damaged`?")
  expect(function() events({ type = "damaged", traget = 1 }) end):to_fail("did you mean `target`?")
  expect(function() edit("scripts/probe.lua", "absent", "") end):to_fail("does not contain")
  expect(function() edit("probe.lua", "") end):to_fail("starts with")
end)

scenario("events are matched by any field, and by the contents of data", function()
  world.emit("rang", { times = 2 })
  wait("1t")
  world.emit("rang", { times = 3 })
  expect(#events({ name = "rang" })):to_be(2)
  expect(events({ data = { times = 3.0 } }))
    :to_equal({ { tick = 1, type = "emit", name = "rang", data = { times = 3 } } })
end)

scenario("wait_until asks before each tick, and gives the answer", function()
  expect(wait_until(function() return world.tick end)):to_be(0)
  expect(wait_until(function() return world.tick == 5 and "there" end, "5t")):to_be("there")
  expect(function() wait_until(function() end, "1s") end):to_fail("timed out")
  expect(world.tick):to_be(65)
end)
