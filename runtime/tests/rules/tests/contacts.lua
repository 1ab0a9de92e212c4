local h = require("helpers")
local spawn = world.spawn
local mud = { zone = 1, while_inside = { { scale_speed = 0.5 } } }

local ways_out = {
  walking = function(who) who:move(1, 0) end,
  teleport = function(who) who:teleport(9, 9) end,
  death = function(who) who:set_health(0) end,
  removal = function(who) who:remove() end,
  ["the zone's removal"] = function(_, zone) zone:remove() end,
  ["the zone's death"] = function(_, zone) zone:set_health(0) end,
  ["the zone's teleport"] = function(_, zone) zone:teleport(9, 9) end,
  ["losing the tag"] = function(who) who:remove_status("marked") end,
}
for way, leave in pairs(ways_out) do
  scenario("an entry has one exit on " .. way, function()
    h.define('[status.marked]\ngrants = ["prey"]')
    local player = spawn("player", 0, 0, { when_dead = "stay" })
    player:apply_status("marked")
    local zone = spawn("watcher", 0, 0, { health = 1, when_dead = "stay", targets = "prey", while_inside = mud.while_inside })
    wait("2t")
    expect(player.speed):to_be(2)
    leave(player, zone)
    wait("1s")
    expect({ h.log(), h.count("entered"), h.count("exited") }):to_equal({ "enter 1, exit 1", 1, 1 })
    if player.alive then expect(player.speed):to_be(4) end
  end)
end

scenario("whoever becomes a target inside a zone enters it", function()
  h.define('[status.flying]\nduration = "5t"\ngrants = ["flying"]')
  local player = spawn("player", 0, 0)
  player:apply_status("flying")
  spawn("thorn", 0, 0, { ignores = { "flying" } })
  wait("10t")
  expect(h.ticks("triggered")):to_equal({ 6 })
end)

scenario("on_enter and on_exit are for targets, armed or not", function()
  spawn("watcher", 0, 0):disarm()
  h.visit(spawn("goblin", 0, 0), 0, 0)
  h.visit(spawn("player", 0, 0), 0, 0)
  expect({ h.log(), h.count("triggered") }):to_equal({ "enter 3, exit 3", 0 })
end)

scenario("a thing that senses nothing writes no contact", function()
  spawn("player", 0, 0)
  spawn("goblin", 0, 0)
  spawn("thorn", 0, 0, { trigger = "timer", every = "9s", area = 3 })
  wait("2t")
  expect(#events()):to_be(3)
end)

scenario("occupants are the targets in the zone", function()
  local zone = spawn("watcher", 0, 0, { zone = { 4, 1 } })
  local a, b = spawn("player", 2, 0), spawn("player", 0, 0)
  spawn("player", 0, 1)
  spawn("goblin", 0, 0)
  wait("1t")
  expect(#zone:occupants()):to_be(2)
  a:remove()
  expect(zone:occupants()):to_equal({ b })
end)

scenario("exits come before entries, and entries go by time of impact and then id", function()
  local player = spawn("player", 0, 0, { speed = 600 })
  local start, far, near, twin = spawn("watcher", 0, 0), spawn("watcher", 10, 0), spawn("watcher", 9.8, 0), spawn("watcher", 9.8, 0)
  wait("1t")
  player:move(1, 0)
  wait("1t")
  expect(h.pluck(events({ tick = 2, target = player }), "thing")):to_equal({ start, near, twin, far })
end)

scenario("of two who enter on one tick, the earlier is caught", function()
  local late, early = spawn("player", -5, 0), spawn("player", 1, 0)
  spawn("thorn", 0, 0)
  late:move_to(0, 0)
  early:move_to(0, 0)
  wait("1t")
  expect({ late.health, early.health }):to_equal({ 100, 99 })
end)

scenario("nothing is fast enough to skip a sensor, whichever moves", function()
  local runner, sitter = spawn("player", 0, 0, { speed = 60000 }), spawn("player", 500, 9)
  local wire = spawn("watcher", 500, 0, { size = { 0.01, 1 } })
  runner:move(1, 0)
  spawn("thorn", 0, 9, { speed = 60000 }):move(1, 0)
  wait("2t")
  expect({ h.count("entered", { thing = wire }), h.count("exited", { thing = wire }), sitter.health }):to_equal({ 1, 1, 99 })
end)

scenario("two movers meet only if they are there at the same moment", function()
  local met, missed = spawn("player", 0, -5), spawn("player", 20, -1)
  spawn("thorn", -5, 0, { speed = 1 }):move_to(5, 0)
  spawn("thorn", 11, 0, { speed = 1 }):move_to(21, 0)
  met:move_to(0, 5)
  missed:move_to(20, 9)
  wait("2t")
  expect({ met.health, missed.health }):to_equal({ 99, 100 })
end)

scenario("touching a solid counts as inside, and leaning on it as one entry", function()
  local player = spawn("player", 0, 0)
  spawn("rock", 1, 0, { effects = { { damage = 1 } } })
  player:move(1, 0)
  wait("1s")
  player:move(0, 0)
  wait("1s")
  expect({ player.health, h.count("exited") }):to_equal({ 99, 0 })
end)

scenario("a teleport touches nothing on the way, and lands on the next tick", function()
  local player = spawn("player", 0, 0)
  spawn("thorn", 5, 0)
  spawn("thorn", 10, 0)
  wait("1t")
  player:teleport(10, 0)
  expect({ player.x, player.health }):to_equal({ 10, 100 })
  wait("1t")
  expect(player.health):to_be(99)
end)

scenario("a portal's twin waits until the traveller has left it", function()
  h.define('[trap.portal]\ncharges = "infinite"\neffects = [{ teleport = "portal" }]')
  local player = spawn("player", 0, 0)
  for _, x in ipairs({ 0, 30, 10 }) do spawn("portal", x, 0) end
  spawn("thorn", 10, 0)
  wait("1s")
  expect({ player.x, player.health }):to_equal({ 10, 99 })
  player:walk_to(11, 0)
  wait("1s")
  player:move(-1, 0)
  wait_until(function() return player.x == 0 end)
  player:move(0, 0)
  wait("1s")
  expect({ player.x, h.count("entered"), h.count("exited") }):to_equal({ 0, 5, 4 })
end)

scenario("a portal with stay or a cooldown does not bounce its traveller either", function()
  h.define('[trap.portal]\ncharges = "infinite"\ntrigger = "stay"\nevery = "2t"\ncooldown = "3t"\neffects = [{ teleport = "portal" }]')
  local player = spawn("player", 0, 0)
  spawn("portal", 0, 0)
  spawn("portal", 10, 0):trigger()
  wait("1s")
  expect({ player.x, h.count("triggered", { target = player }) }):to_equal({ 10, 1 })
end)

scenario("whoever is teleported in mid-stride misses what lay beyond", function()
  local player = spawn("player", 0, 0)
  spawn("marker", 3, 0, { effects = { { teleport = { 0, 9 } } } })
  spawn("thorn", 6, 0)
  player:move_to(10, 0)
  wait("3t")
  expect({ player.y, player.health }):to_equal({ 9, 100 })
end)

scenario("while_inside holds a status without end, unless disarmed or spent", function()
  local player = spawn("player", 0, 0)
  local zone = spawn("marker", 0, 0, { while_inside = { { apply_status = "slow" } }, when_spent = "stay" })
  local function speed_after(change)
    change()
    wait("2s")
    return player.speed
  end
  expect(speed_after(function() end)):to_be(2)
  expect(h.count("status_applied")):to_be(1)
  expect(speed_after(function() zone:disarm() end)):to_be(4)
  expect(speed_after(function() zone:arm() end)):to_be(2)
  expect(speed_after(function() zone:trigger() end)):to_be(4)
end)

scenario("while_inside holds through a cooldown", function()
  local player = spawn("player", 0, 0)
  spawn("thorn", 0, 0, { while_inside = mud.while_inside, charges = 2, cooldown = "1s" })
  wait("10t")
  expect(player.speed):to_be(2)
end)

scenario("leaving a zone does not take away a status that came from elsewhere", function()
  local player = spawn("player", 0, 0)
  player:apply_status("slow")
  spawn("marker", 0, 0, { while_inside = { { apply_status = "slow" } } })
  wait("1t")
  expect(player.speed):to_be(2)
  h.visit(player, 9, 9)
  expect(player:status("slow").remaining):to_be(57 / 60)
end)

scenario("a status that two kinds of zone hold lasts until both are left", function()
  local player, keys = spawn("player", 0, 0), { solid = false, while_inside = { { apply_status = "slow" } } }
  local a, b = spawn("marker", 0, 0, keys), spawn("rock", 0, 0, keys)
  wait("2t")
  a:remove()
  wait("2t")
  expect(player.speed):to_be(2)
  b:remove()
  wait("1t")
  expect(player.speed):to_be(4)
end)

scenario("of zones with one name the nearest holds, then the oldest", function()
  local player = spawn("player", 0, 0)
  local function zone(x, scale) return spawn("marker", x, 0, { zone = 3, while_inside = { { scale_speed = scale } } }) end
  local old = zone(-1, 0.5)
  zone(1, 0.25)
  wait("1t")
  expect(player.speed):to_be(2)
  player:move_to(0.1, 0)
  wait("1t")
  expect(player.speed):to_be(1)
  player:move_to(-0.1, 0)
  wait("1t")
  expect(player.speed):to_be(2)
  old:disarm()
  spawn("watcher", 0, 0, mud)
  wait("1t")
  expect(player.speed):to_be(0.5)
end)

scenario("a pulse keeps its beat across a field of zones", function()
  h.define([[
    [status.acid]
    every = "30t"
    effects = [{ damage = 1 }]
    [trap.pool]
    while_inside = [{ apply_status = "acid" }]
  ]])
  local player = spawn("player", 0, 0)
  for i = 0, 20 do spawn("pool", i / 2, 0) end
  player:move(1, 0)
  wait("100t")
  expect(h.ticks("damaged")):to_equal({ 31, 61, 91 })
end)

scenario("a row of belts carries at one speed, on top of walking", function()
  local rider, walker, heavy = spawn("player", 0, 0), spawn("player", 0, 0), spawn("player", 0, 0, { stats = { push_taken = 0.5 } })
  local rock = spawn("rock", 0, 0, { solid = false })
  for i = 0, 20 do spawn("marker", i / 2, 0, { targets = { "actor", "rock" }, while_inside = { { drift = { 2, 0 } } } }) end
  wait("1t")
  walker:move(1, 0)
  rider:scale_speed(0)
  wait("1s")
  expect(rider.x):to_be_near(2)
  expect(walker.x):to_be_near(6)
  expect(heavy.x):to_be_near(1)
  expect(rock.x):to_be(0)
end)
