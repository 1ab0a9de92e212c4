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

local function dancer(keys, scripts)
  h.define([[
    [sprite.s]
    image = "square.png"
    cell = 1
    frame_time = "1t"
    idle = 0
    turn = "four"
    dying = { image = "dot.png", frames = 3 }
    clips = { bow = "1-3" }
    [action.greet]
    clip = "bow"
    [actor.a]
    sprite = "s"
  ]] .. (keys or ""), scripts)
  return world.spawn("a", 0, 0)
end

scenario("a clip plays once, from a script or an action", function()
  local actor, seen = dancer(), {}
  expect(actor:play("bow")):to_be(3 / 60)
  for i = 1, 9 do
    if i == 6 then actor:act("greet") end
    seen[i] = actor.frame.index
    wait("1t")
  end
  expect(table.concat(seen)):to_be("123001230")
  expect(function() actor:play("bwo") end):to_fail("did you mean `bow`?")
  expect(world.spawn("goblin", 0, 0):play("bow")):to_be(0)
end)

scenario("four picks a row by facing, and a diagonal is sideways", function()
  local actor, seen = dancer(), {}
  actor:play("bow")
  for i, facing in ipairs({ 0, 45, 46, 135, 180, 270, 315 }) do
    actor.facing = facing
    seen[i] = actor.frame.index
  end
  expect(seen):to_equal({ 1, 1, 5, 9, 9, 13, 1 })
  h.refused('[sprite.s]\nimage = "dot.png"\ncell = 1\nturn = "four"', "has 1 in all")
  h.refused('[sprite.s]\nimage = "square.png"\ncell = 1\nturn = "four"\nidle = 4', "cells 0 to 3")
end)

scenario("death cuts a clip short, and the dead stay for one of on_death's", function()
  local actor = dancer('script = "a.lua"', { a = 'function on_death(self) if self.x > 0 then self:play("bow") end end' })
  actor.facing = 90
  actor:play("bow")
  actor:set_health(0)
  expect(actor.frame):to_equal({ image = "dot.png", index = 3 })
  world.spawn("a", 1, 0):set_health(0)
  wait("5t")
  expect(h.ticks("removed")):to_equal({ 1, 3 })
end)

scenario("tint and scale can be set, and outlast a save and an edit", function()
  local actor = dancer()
  expect({ actor.tint, actor.scale }):to_equal({ nil, 1 })
  actor.tint, actor.scale = "#f00", 2
  save_and_load()
  h.change("idle = 0", "idle = 1")
  expect({ actor.tint, actor.scale }):to_equal({ "#f00", 2 })
  actor.tint, actor.scale = nil, nil
  expect({ actor.tint, actor.scale }):to_equal({ nil, 1 })
  expect(function() actor.tint = "reddish" end):to_fail("colour")
end)
