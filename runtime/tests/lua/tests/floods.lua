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

scenario("a thing that doubles in TOML is stopped in its line", ERRORS, function()
  define('[trap.weed]\ntrigger = "timer"\nevery = "1t"\ncharges = "infinite"\neffects = [{ spawn = "weed" }]')
  world.spawn("weed", 0, 0)
  wait("14t")
  expect(the_error("multiply").line):to_be(5)
  expect(stops_growing("weed")):to_be_below(20000)
end)

scenario("things that double on each other's heads are stopped sooner", ERRORS, function()
  define('[actor.slime]\ntargets = "slime"\ntrigger = "timer"\narea = "zone"\nevery = "2t"\neffects = [{ spawn = "slime" }]')
  world.spawn("slime", 0, 0)
  wait("21t")
  the_error("multiply")
  expect(stops_growing("slime")):to_be_between(512, 1000)
end)

scenario("hooks that are only too much together are stopped", ERRORS, function()
  bench.script("probe", "function on_tick()\nfor _ = 1, 2e6 do end\nend")
  for x = 1, 40 do world.spawn("probe", x, 0) end
  wait("1t")
  expect(the_error("in this tick").line):to_be(2)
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
