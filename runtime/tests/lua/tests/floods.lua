local bench = require("bench")

local ERRORS = { allow_errors = true }

local function define(toml)
  edit("content/own.toml", toml)
  assert(reload())
end

local function the_error(cause)
  local errors = events({ type = "script_error" })
  expect(#errors):to_be(1)
  expect(errors[1].message):to_contain(cause)
  return errors[1]
end

local function stops_growing(tag)
  local count = #world.find({ tag = tag })
  wait("2t")
  expect(#world.find({ tag = tag })):to_be(count)
  return count
end

scenario("things that double on each other's heads are stopped", ERRORS, function()
  define('[actor.slime]\ntargets = "slime"\ntrigger = "timer"\narea = "zone"\nevery = "2t"\neffects = [{ spawn = "slime" }]')
  world.spawn("slime", 0, 0)
  wait("23t")
  the_error("multiply")
  expect(stops_growing("slime")):to_be_between(512, 1100)
end)

scenario("a tick has no limit", function()
  bench.script("probe", "function on_tick(self)\nfor _ = 1, 9e7 do end self.state.done = true\nend")
  for x = 1, 3 do world.spawn("probe", x, 0) end
  wait("1t")
  for _, probe in ipairs(world.find({ tag = "probe" })) do expect(probe.state.done):to_be(true) end
end)

scenario("a function that runs away in a crowd is rested, and its timers wait for it", ERRORS, function()
  bench.script("probe", [[function on_spawn(self) self:after("1t", "think") end
    function think(self) world.state.calls = (world.state.calls or 0) + 1 while world.tick < 5 do end end]])
  for x = 1, 1000 do world.spawn("probe", x, 0) end
  wait("1t")
  the_error("endless loop")
  expect(events({ type = "warning" })[1].message):to_contain("`think` keeps running away")
  save_and_load()
  wait("299t")
  expect(world.state.calls):to_be(3)
  wait("1t")
  expect(world.state.calls):to_be(1000)
end)

scenario("a function that runs away three ticks running is rested until a reload", ERRORS, function()
  bench.script("probe", "function on_tick() world.state.last = world.tick while world.tick ~= 2 do end end")
  world.spawn("probe", 0, 0)
  wait("9t")
  expect(world.state.last):to_be(5)
  edit("scripts/probe.lua", "while", "end function unused() while")
  assert(reload())
  wait("1t")
  expect(world.state.last):to_be(10)
end)

scenario("a line of 200 may each spawn the next", function()
  bench.script("probe", "function on_spawn(self) if self.id < 200 then world.spawn('probe', self.id, 0) end end")
  world.spawn("probe", 0, 0)
  expect(#world.find({ tag = "probe" })):to_be(200)
end)

scenario("a line of hooks that each work hard is stopped", ERRORS, function()
  bench.script("probe", "function on_spawn() for _ = 1, 5e7 do end world.spawn('probe', 0, 0) end")
  world.spawn("probe", 0, 0)
  the_error("endless loop")
  expect(#world.find({ tag = "probe" })):to_be_below(10)
end)

scenario("timers cannot hoard memory", ERRORS, function()
  bench.script("probe", [[local big = ("x"):rep(1 << 20)
    function on_tick(self) self:after("10min", "later", big) end
    function later() end]])
  world.spawn("probe", 0, 0)
  wait("130t")
  the_error("MiB of data")
end)

scenario("a crowd on one spot leaves the index whole", function()
  local trees = {}
  for nth = 1, 200 do trees[nth] = world.spawn("tree", 0, 0) end
  for step = 1, 199 do
    trees[step * 37 % 200 + 1]:remove()
    expect(#world.find({ near = { 0, 0 }, radius = 1 })):to_be(200 - step)
  end
  trees[1]:remove()
  expect(world.can_place("tree", 0, 0)):to_be(true)
end)

scenario("a status cannot be capped at no time", function()
  edit("content/own.toml", "[status.brief]\nmax_duration = 0")
  expect(select(2, reload())):to_contain("cannot be 0")
end)

scenario("a timer whose firing fails after its fuse goes on beating", ERRORS, function()
  edit("scripts/probe.lua", "function on_trigger() error('no') end")
  define('[trap.dud]\ntrigger = "timer"\nevery = "10t"\nfuse = "2t"\nscript = "probe.lua"')
  world.spawn("dud", 0, 0)
  wait("30t")
  expect(#events({ type = "triggered" })):to_be(2)
end)
