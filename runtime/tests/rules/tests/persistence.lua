local h = require("helpers")

local function start(more, scripts)
  h.define([[
    [level.one]
    place = [{ thing = "pet", at = [0, 0], health = 50, tags = "first" }]
    [level.two]
    place = [{ thing = "rock", at = [9, 9] }, { thing = "pet", at = [5, 5], health = 7 }, { thing = "pet", at = [7, 7] }]
    [actor.pet]
    persistent = true
  ]] .. (more or ""), scripts)
  h.enter("one")
  return h.first("pet")
end

scenario("it takes the first placement of its name, and keeps its own keys through saves and edits", function()
  local pet = start()
  pet:damage(10)
  pet.state.mood = "calm"
  h.enter("two")
  save_and_load()
  h.change("[9, 9]", "[9, 8]")
  rearm_all()
  expect({ pet.x, pet.health, pet.max_health, pet.state.mood }):to_equal({ 5, 40, 50, "calm" })
  expect(world.find({ tag = "first" })):to_equal({ pet })
  expect(h.pluck(world.find({ tag = "pet" }), "x")):to_equal({ 5, 7 })
  expect({ h.count("spawned", { thing = pet }), h.count("removed", { thing = pet }) }):to_equal({ 1, 0 })
end)

scenario("its statuses, timers, waits and cooldowns run on, and on_spawn is not called again", function()
  local pet = start('script = "p.lua"\n[action.go]\ncooldown = "9t"\n[status.ward]\ngrants = "safe"\nscript = "w.lua"', {
    p = [[
      function on_spawn(self)
        if self.x == 0 then self:after("5t", "ring") wait("6t") print("waited", world.tick) end
        print("spawned", self.x)
      end
      function ring() print("rang", world.tick) end
    ]],
    w = 'function on_apply(self) self:after("7t", "fade") end function fade() print("faded", world.tick) end',
  })
  pet:act("go")
  pet:apply_status("slow")
  pet:apply_status("ward")
  world.spawn("goblin", 0, 0):apply_status("ward")
  h.enter("two")
  expect({ pet.speed, world.find({ tag = "safe" }), select(2, pet:act("go")) }):to_equal({ 2, { pet }, "cooldown" })
  wait("1s")
  expect(h.log()):to_be("spawned 7.0, rang 6, waited 7, spawned 5.0, faded 8")
  expect(h.ticks("status_ended")):to_equal({ 61 })
end)

scenario("what a zone held on it ends, and its own zone is left", function()
  local pet = start([[
    targets = "goblin"
    script = "p.lua"
    [trap.mud]
    targets = "pet"
    while_inside = [{ apply_status = "slow" }, { drift = [1, 0] }]
  ]], { p = 'function on_exit(self, who) print("left", who.name) end' })
  world.spawn("mud", 0, 0)
  world.spawn("goblin", 0, 0)
  wait("2t")
  expect(pet.speed):to_be(2)
  h.enter("two")
  wait("2t")
  expect({ pet.speed, pet.x, h.log() }):to_equal({ 4, 5, "left goblin" })
end)

scenario("a held direction and the way that it aims go along, but no errand or push", function()
  local pet = start()
  pet.aim = { 0, 2 }
  pet:walk_to(0, -30)
  pet:knockback(3, { from = { 0, 1 } })
  h.enter("two")
  wait("5t")
  expect({ pet.x, pet.y, pet.aim.x }):to_equal({ 5, 5, 5 })
  pet:move(1, 0)
  h.enter("one")
  wait("15t")
  expect(pet.x):to_be_near(1)
end)

scenario("several take the placements in turn, and one without stays or joins the player", function()
  local pet = start('[level.cell]\nmap = "P#"\ntile_size = 1\nlegend = { P = "player" }')
  local second, third = world.spawn("pet", 1, 1), world.spawn("pet", 2, 2)
  h.enter("two")
  expect(world.find({ tag = "pet" })):to_equal({ pet, second, third })
  expect({ pet.x, second.x, third.x }):to_equal({ 5, 7, 2 })
  h.enter("cell")
  expect(pet.x):to_be(0.5)
end)

scenario("it sets off what it lands on, and outlasts an edit that deletes its placement", function()
  local pet = start()
  h.change('"rock", at = [9, 9]', '"thorn", at = [5, 5], targets = "pet"')
  h.enter("two")
  wait("1t")
  h.change('{ thing = "pet", at = [5, 5], health = 7 }, ', "")
  expect({ pet.alive, pet.health }):to_equal({ true, 49 })
end)

scenario("the dead stay behind", function()
  local pet = start('when_dead = "stay"')
  pet:set_health(0)
  h.enter("two")
  expect(h.first("pet").health):to_be(7)
  expect(h.count("removed", { thing = pet })):to_be(1)
end)

scenario("a placement's own persistent and effects go along", function()
  start()
  h.change('{ thing = "rock", at = [9, 9] }', '{ thing = "thorn", at = [9, 9], persistent = true,\neffects = [{ damage = 2 }] }')
  h.enter("two")
  h.enter("one")
  h.enter("one")
  local player = world.spawn("player", 9, 9)
  wait("1t")
  expect(player.health):to_be(98)
end)

scenario("it stands in place of a scattered one too, and keeps its own keys", function()
  local pet = start('[level.wood]\nmap = "......"\nscatter = [{ thing = "pet", count = 2, health = 7 }]')
  h.enter("wood")
  h.change("[level.wood]", "[level.wood] # edited")
  save_and_load()
  expect(h.pluck(world.find({ tag = "pet" }), "max_health")):to_equal({ 50, 7 })
  expect({ pet.x % 0.5, pet.y }):to_equal({ 0.25, 0.25 })
end)

scenario("it goes on following a thing that came along, and hears that any other way has ended", function()
  local pet = start('script = "pet.lua"', { pet = 'function on_no_path(self) print("lost", self.id) end' })
  local friend, stray = world.spawn("pet", 1, 0), world.spawn("pet", 2, 0)
  pet:go_to(friend, { follow = true, within = 0.5 })
  stray:go_to({ x = 50, y = 0 })
  h.enter("two")
  wait("2s")
  expect(pet:distance_to(friend)):to_be_near(0.5, 0.1)
  expect(h.log()):to_be("lost " .. stray.id)
end)

scenario("scattered again, it is not in its own way, and its aim goes along", function()
  local pet = start('[level.cell]\nmap = "."\nscatter = [{ thing = "pet" }]')
  pet.aim = { x = 1, y = 0 }
  h.enter("cell")
  h.enter("cell")
  expect({ pet.aim.x - pet.x, h.count("warning") }):to_equal({ 1, 0 })
  h.change('"."\nscatter = [{ thing = "pet"', '"..."\nscatter = [{ thing = "pet", water_margin = 1')
  expect(world.find({ tag = "pet" })):to_equal({ pet })
end)
