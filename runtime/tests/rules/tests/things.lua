local h = require("helpers")
local spawn = world.spawn

scenario("the five kinds differ in their defaults", function()
  h.define("[actor.a]\n[trap.t]\n[obstacle.o]\n[pickup.k]\n[projectile.p]")
  local function read(name)
    local it = spawn(name, 0, 0)
    return { it.kind, it.solid, it.health or false, it.charges or false, it.facing, it.hidden, it.alive }
  end
  expect(read("a")):to_equal({ "actor", false, 100, false, 0, false, true })
  expect(read("t")):to_equal({ "trap", false, false, 1, 0, false, true })
  expect(read("o")):to_equal({ "obstacle", true, false, false, 0, false, true })
  expect(read("k")):to_equal({ "pickup", false, false, 1, 0, false, true })
  expect(read("p")):to_equal({ "projectile", false, false, 1, 0, false, true })
  expect(h.first("a").speed):to_be(4)
  expect(h.first("p").speed):to_be(5)
end)

scenario("things share one set of names, and the other definitions have their own", function()
  h.refused("[pickup.rock]", "cast.toml", "own.toml")
  h.define('[status.rock]\n[effect.rock]\n[popup.rock]\ntext = "x"\n[level.rock]')
end)

scenario("extends merges tables, replaces the rest, and adds the names as tags", function()
  h.define([[
    [trap.a]
    tags = ["old"]
    params = { x = 1, deep = { p = 1, q = 2 }, list = [1, 2] }
    effects = [{ damage = 1 }, { damage = 2 }]
    [trap.b]
    extends = "a"
    [trap.c]
    extends = "b"
    tags = ["new"]
    params = { y = 2, deep = { q = 3 }, list = [9] }
    effects = [{ damage = 5 }]
  ]])
  local c, player = spawn("c", 0, 0), spawn("player", 0, 0)
  expect(c.params):to_equal({ x = 1, y = 2, deep = { p = 1, q = 3 }, list = { 9 } })
  for _, tag in ipairs({ "trap", "a", "b", "c", "new" }) do assert(c:has_tag(tag), tag) end
  expect(c:has_tag("old")):to_be(false)
  wait("1t")
  expect(player.health):to_be(95)
end)

scenario("a placement merges as extends does, but adds its tags", function()
  local it = spawn("player", 0, 0, { tags = { "hero" }, stats = { luck = 2 }, params = { new = 1 }, facing = "up" })
  assert(it:has_tag("hero") and it:has_tag("player"))
  assert(spawn("goblin", 0, 0, { tags = "boss" }):has_tag("npc"))
  expect({ it:stat("attack"), it:stat("luck"), it.params.new, it.facing }):to_equal({ 10, 2, 1, 270 })
  expect(function() spawn("player", 0, 0, { script = "watcher.lua" }) end):to_fail("script")
  expect(function() spawn("player", 0, 0, { extends = "goblin" }) end):to_fail("extends")
end)

scenario("a placement's radius takes the place of a size", function()
  local player = spawn("player", 0, 0)
  spawn("rock", 3, 0, { radius = 1 })
  player:move(1, 0)
  wait("1s")
  expect(player.x):to_be_near(1.8, 0.01)
end)

scenario("obstacles act on every actor, and all else on the player", function()
  local goblin = spawn("goblin", 0, 0)
  spawn("thorn", 0, 0)
  spawn("rock", 0, 0, { solid = false, effects = { { damage = 5 } } })
  wait("1t")
  expect(goblin.health):to_be(95)
end)

scenario("a thing with nothing to do has no trigger, unless its placement gives it something", function()
  spawn("player", 0, 0)
  local idle, wired = spawn("marker", 0, 0), spawn("marker", 0, 0, { sends = "bell" })
  spawn("goblin", 0, 0, { effects = { { damage = 1 } } })
  wait("1t")
  expect(h.all("thing", "triggered")):to_equal({ wired })
  expect(h.all("thing", "entered")):to_equal({ wired })
  assert(idle.alive and not wired.alive)
end)

scenario("a monster can have an aura, and a mine health", function()
  local player = spawn("player", 0, 0)
  spawn("goblin", 1, 0, { zone = 2, trigger = "enter", effects = { { damage = 1 } } })
  local mine = spawn("thorn", 9, 0, { health = 3 })
  wait("1t")
  expect(player.health):to_be(99)
  expect(mine:damage(5)):to_be(3)
  expect(mine.alive):to_be(false)
end)

scenario("a thing without health loses none, but its before_damage runs", function()
  h.define('[obstacle.gong]\nscript = "s.lua"', { s = [[
    function before_damage(self, hit) print("before", hit.amount) end
    function on_damaged(self, hit) print("damaged") end]] })
  local gong = spawn("gong", 0, 0)
  expect(gong:damage(7)):to_be(0)
  expect(gong:heal(7)):to_be(0)
  expect({ gong.health, gong.max_health }):to_equal({})
  expect(h.log()):to_be("before 7")
  assert(gong.alive and gong:apply_status("slow"))
end)

scenario("facing is a word or degrees clockwise, and turns a TOML direction and drift", function()
  for word, step in pairs({ right = { 1, 0 }, down = { 0, 1 }, left = { -1, 0 }, up = { 0, -1 }, [90] = { 0, 1 } }) do
    local rider = spawn("player", 0, 0)
    local belt = spawn("marker", 0, 0, { facing = word, zone = 5, while_inside = { { drift = { 6, 0 } } } })
    wait("11t")
    expect(rider.x):to_be_near(step[1])
    expect(rider.y):to_be_near(step[2])
    rider:remove()
    belt:remove()
    spawn("marker", 0, 0, { facing = word, effects = { { shoot = "dart", direction = { 1, 0 } } } }):trigger()
    local dart = h.first("dart")
    wait("10t")
    expect(dart.x):to_be_near(step[1])
    expect(dart.y):to_be_near(step[2])
    dart:remove()
  end
end)

scenario("a direction in Lua is not turned", function()
  local dart = spawn("marker", 0, 0, { facing = "down" }):shoot("dart", { direction = { 1, 0 } })
  wait("10t")
  expect(dart.x):to_be_near(1)
end)

scenario("a lifetime ends on its tick", function()
  local dart = spawn("dart", 0, 0, { lifetime = "5t" })
  wait("4t")
  assert(dart.alive)
  wait("1t")
  expect(dart.alive):to_be(false)
  expect(h.log()):to_be("dart expired")
end)

scenario("ids count up and are never used again", function()
  spawn("rock", 0, 0):remove()
  wait("1t")
  save_and_load()
  expect({ spawn("rock", 0, 0).id, spawn("player", 0, 0).id }):to_equal({ 2, 3 })
end)

scenario("a removed thing keeps its last values and does nothing", function()
  local parent = spawn("goblin", 0, 0)
  local it = spawn("player", 3, 4, { tags = { "hero" }, source = parent })
  it:damage(10)
  it:remove()
  for _ = 1, 3 do
    local before = #events()
    it:damage(1) it:heal(1) it:teleport(0, 0) it:move(1, 0) it:walk_to(1, 1) it:move_to(1, 1) it:knockback(1)
    it:apply_status("slow") it:remove_status("slow") it:scale_speed(2) it:give("wood", 1) it:take("wood", 1)
    it:popup("ouch") it:shoot("dart", { at = parent }) it:set_health(5) it:revive() it:trigger(parent) it:arm()
    it:disarm() it:interact(parent) it:harvest(parent) it:remove()
    expect(#events()):to_be(before)
    expect({ it.alive, it.armed, it.id, it.name, it.kind }):to_equal({ false, false, 2, "player", "actor" })
    expect({ it.x, it.y, it.health, it.source, it:has_tag("hero") }):to_equal({ 3, 4, 90, parent, true })
    wait("2t")
    save_and_load()
  end
end)

scenario("handles are equal and work as keys", function()
  local player = spawn("player", 0, 0)
  world.state.seen = { [player] = 1 }
  save_and_load()
  expect(world.state.seen[h.first("player")]):to_be(1)
  expect(events({ type = "spawned" })[1].thing):to_be(player)
end)

scenario("each thing draws from a stream of its own", function()
  h.define('[trap.die]\nscript = "s.lua"', { s = "function on_interact(self) self.state.n = math.random(1e9) end" })
  local a, b = spawn("die", 0, 0), spawn("die", 0, 0)
  a:interact()
  b:interact()
  expect(a.state.n):not_to_be(b.state.n)
  expect(math.random(1e9)):not_to_be(a.state.n)
end)

scenario("harvesting removes, credits and returns the yields", function()
  local player = spawn("player", 5, 5)
  spawn("rock", 0.25, 0.25)
  local old, young = spawn("tree", 0.25, 0.25), spawn("dart", 0.3, 0.3, { yields = { gold = { 2, 2 } } })
  expect(world.harvest(1, 0, player)):to_be(nil)
  expect(world.harvest(0, 0, player)):to_equal({ wood = 20 })
  expect({ old.alive, young.alive, player:count("wood") }):to_equal({ false, true, 20 })
  expect(young:harvest()):to_equal({ gold = 2 })
  expect(young:harvest(player)):to_be(nil)
  expect(h.first("rock"):harvest(player)):to_be(nil)
  expect({ player:count("gold"), h.first("rock").alive, h.log() }):to_equal({ 0, true, "dart harvested" })
  expect(h.count("harvested", { thing = old, target = player, yields = { wood = 20 } })):to_be(1)
end)

scenario("yields go to the source of the killing hit, once", function()
  local first, last = spawn("player", 0, 0), spawn("player", 0, 0)
  local goblin = spawn("goblin", 0, 0, { yields = { gold = 3 }, when_dead = "stay" })
  goblin:damage(99, { source = first })
  goblin:damage(1, { source = last })
  goblin:damage(1, { source = last })
  expect({ first:count("gold"), last:count("gold") }):to_equal({ 0, 3 })
end)

scenario("find gives the living by distance and then id", { level = "room" }, function()
  local me = spawn("player", 4.5, 3.5)
  local far, hidden, near = spawn("goblin", 1.5, 3.5), spawn("goblin", 6.5, 3.5), spawn("rock", 2.5, 3.5, { solid = false })
  spawn("goblin", 4.5, 3.5, { when_dead = "stay" }):set_health(0)
  expect(world.find()):to_equal({ me, far, hidden, near })
  expect(world.find({ near = me })):to_equal({ hidden, near, far })
  expect(world.find({ near = { me.x, me.y }, radius = 2 })):to_equal({ me, hidden, near })
  expect(world.find({ near = me, size = { 4, 1 } })):to_equal({ hidden, near })
  expect(world.find({ near = me, tag = "npc", in_sight = true })):to_equal({ far })
  expect(world.find({ tag = "obstacle" })):to_equal({ near })
end)

scenario("a definition's keys are those in force, read-only, and follow an edit", function()
  h.define([[
    [actor.rat]
    tags = "vermin"
    params = { cost = 3, sound = "squeak" }
    [actor.slow]
    extends = "rat"
    health = 7
    params = { cost = 5 }
    [patch.actor.rat]
    speed = { times = 2 }
  ]])
  local keys = world.definition("slow")
  expect({ keys.kind, keys.health, keys.speed, keys.radius, keys.tags }):to_equal({ "actor", 7, 8, 0.2, { "vermin" } })
  expect(keys.params):to_equal({ cost = 5, sound = "squeak" })
  expect(function() keys.params.cost = 0 end):to_fail("read-only")
  expect(world.definition("status.slow").duration):to_be("1s")
  expect({ world.definition("ouch").text, world.definition("rock").params }):to_equal({ "Ouch", {} })
  expect(world.definition("nobody") or world.definition("trap.rat")):to_be(nil)
  h.change("health = 7", "health = 9")
  expect(world.definition("slow").health):to_be(9)
end)

scenario("a script can keep a definition through a wait", function()
  h.define('[trap.shop]\nscript = "s.lua"', {
    s = 'function on_spawn() local keys = world.definition("tree") wait("2t") print(keys.yields.wood) end',
  })
  world.spawn("shop", 0, 0)
  wait("2t")
  expect(h.log()):to_be("20")
end)
