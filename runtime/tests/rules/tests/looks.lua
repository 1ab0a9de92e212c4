local h = require("helpers")

local function define(keys)
  h.define([[
    [sprite.s]
    image = "dot.png"
    cell = 1
    idle = "0-1"
    fired = "2-3"
    dying = 3
    [trap.t]
    sprite = "s"
  ]] .. keys)
  return world.spawn("t", 0, 0)
end

scenario("a spent thing goes when its animation is over", function()
  local trap, seen = define(""), {}
  for i = 1, 30 do
    if i == 13 then trap:trigger() end
    seen[i] = trap.frame and trap.frame.index or "-"
    wait("1t")
  end
  expect(table.concat(seen)):to_be("000000111111222222333333------")
  expect(h.ticks("removed")):to_equal({ 24 })
end)

scenario("a dead thing goes when its animation is over", function()
  local trap = define("health = 1")
  trap:damage(1)
  expect({ trap.alive, trap.frame }):to_equal({ false, { image = "dot.png", index = 3 } })
  wait("1s")
  expect(h.ticks("removed")):to_equal({ 6 })
end)

scenario("a hidden thing is not drawn until it fires", function()
  local trap = define("hidden = true")
  expect(trap.frame):to_be(nil)
  trap:trigger()
  expect(trap.frame.index):to_be(2)
end)

scenario("new art shows on live things", function()
  local trap = define("")
  h.change('idle = "0-1"', "idle = 3")
  expect(trap.frame.index):to_be(3)
end)

scenario("more charges save a thing whose last animation is still playing", function()
  local trap = define("charges = 1")
  trap:trigger()
  h.change("charges = 1", "charges = 2")
  wait("1s")
  expect({ trap.alive, trap.armed }):to_equal({ true, true })
end)
