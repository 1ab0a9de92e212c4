local h = require("helpers")
local spawn = world.spawn

scenario("live things and statuses take up new hooks, modules, params, effects, modifiers and tags", function()
  h.define([[
    [trap.t]
    script = "s.lua"
    charges = "infinite"
    tags = ["old"]
    params = { a = 1, b = 1 }
    effects = [{ damage = 1 }]
    [status.s]
    modifiers = { speed = 0.5 }
    grants = ["damp"]
  ]], { s = "local m = require('m') function on_trigger(self) print('old', m, self.params.a, self.params.b) end", m = "return 1" })
  local player, trap = spawn("player", 9, 9), spawn("t", 0, 0, { params = { b = 5 } })
  player:apply_status("s")
  trap:trigger(player)
  edit("scripts/s.lua", "'old'", "'new'")
  edit("scripts/m.lua", "return 2")
  for old, new in pairs({ old = "new", ["a = 1, b = 1"] = "a = 2, b = 2", ["damage = 1"] = "damage = 10", ["0.5"] = "2", damp = "wet" }) do h.change(old, new) end
  trap:trigger(player)
  expect({ h.log(), player.health, player.speed }):to_equal({ "old 1 1 5, new 2 2 5", 89, 8 })
  expect({ h.first("new"), h.first("wet"), trap:has_tag("old"), player:has_tag("damp") }):to_equal({ trap, player, false, false })
end)

scenario("hooks that a reload adds or drops take effect", function()
  h.define('[trap.t]\nscript = "s.lua"\n[status.s]\nscript = "z.lua"', { s = "", z = "" })
  local player = spawn("player", 0, 0)
  spawn("t", 0, 0)
  player:apply_status("s")
  wait("1t")
  edit("scripts/s.lua", "function on_tick() print('thing') end function on_enter() print('enter') end function on_reload() print('reload') end")
  edit("scripts/z.lua", "function on_tick() print('status') end function on_reload() print('again') end")
  assert(reload())
  wait("1t")
  for _, word in ipairs({ "thing", "enter", "reload", "status", "again" }) do expect(h.count("log", { message = word })):to_be(1) end
  edit("scripts/s.lua", "")
  edit("scripts/z.lua", "")
  assert(reload())
  wait("2t")
  expect({ h.count("log"), h.count("exited") }):to_equal({ 5, 1 })
end)

scenario("running timers keep their deadlines", function()
  h.define([[
    [status.s]
    duration = "10t"
    [trap]
    resting = { cooldown = "10t", charges = 2 }
    lit = { fuse = "10t" }
    brief = { lifetime = "10t" }
  ]])
  spawn("player", 9, 9):apply_status("s")
  local resting, lit, brief = spawn("resting", 0, 0), spawn("lit", 0, 0), spawn("brief", 0, 0)
  resting:trigger()
  lit:trigger()
  wait("2t")
  for _ = 1, 4 do h.change('"10t"', '"1t"') end
  wait("7t")
  expect(resting.armed):to_be(false)
  wait("1t")
  expect({ resting.armed, h.ticks("triggered", { thing = lit }), h.ticks("status_ended"), h.ticks("removed", { thing = brief }) })
    :to_equal({ true, { 10 }, { 10 }, { 10 } })
end)

scenario("a period that a reload adds starts to run", function()
  h.define('[status.s]\n#1\n[trap.clock]\ncharges = 2\n#2\n[trap.pad]\ncharges = 3\nsends = "x"\n#3')
  local player, clock, pad = spawn("player", 0, 0), spawn("clock", 0, 0), spawn("pad", 0, 0)
  player:apply_status("s")
  wait("10t")
  h.change("#1", 'every = "5t"\neffects = [{ damage = 1 }]')
  h.change("#2", 'trigger = "timer"\nevery = "5t"')
  h.change("#3", 'trigger = "stay"\nevery = "5t"')
  wait("10t")
  expect({ player.health, h.count("triggered", { thing = clock }), h.count("triggered", { thing = pad }) }):to_equal({ 98, 2, 3 })
end)

scenario("uses are counted against the new number of charges", function()
  h.define('[trap.t]\ncharges = 2\nwhen_spent = "stay"\neffects = [{ damage = 1 }]')
  local player, trap = spawn("player", 0, 0), spawn("t", 0, 0)
  wait("1t")
  h.change("charges = 2", "charges = 1")
  expect({ trap.charges, trap.armed }):to_equal({ 0, false })
  h.change("damage = 1", "damage = 5")
  wait("2t")
  expect(player.health):to_be(99)
  h.change("charges = 1", "charges = 3")
  expect({ trap.charges, trap.armed }):to_equal({ 2, true })
  wait("1t")
  expect(player.health):to_be(94)
end)

scenario("uses of an infinite thing are counted too", function()
  h.define('[trap.t]\ncharges = "infinite"')
  local trap = spawn("t", 0, 0)
  for _ = 1, 3 do trap:trigger() end
  h.change('"infinite"', "5")
  expect(trap.charges):to_be(2)
end)

scenario("health is kept and clamped, and a reload neither kills nor revives", function()
  h.define('[trap.t]\nhealth = 50\nwhen_dead = "stay"')
  local it, dead = spawn("t", 0, 0), spawn("t", 0, 0)
  it:damage(10)
  dead:damage(50)
  for _, step in ipairs({ { "health = 50", "health = 90", 40 }, { "health = 90", "health = 5", 5 }, { "health = 5", "#", nil }, { "#", "health = 7", 7 } }) do
    h.change(step[1], step[2])
    expect({ it.alive, dead.alive, it.health }):to_equal({ true, false, step[3] })
  end
end)

scenario("a new shape gives no false entry or exit, and the newly covered enter", function()
  h.define('[trap.t]\nradius = 1\nscript = "watcher.lua"')
  spawn("player", 0, 0)
  spawn("player", 3, 0)
  spawn("t", 0, 0)
  wait("1t")
  h.change("radius = 1", "size = [8, 1]")
  wait("2t")
  expect(h.log()):to_be("enter 1, enter 2")
  h.change("size = [8, 1]", "radius = 2")
  wait("2t")
  expect(h.log()):to_be("enter 1, enter 2, exit 2")
end)

scenario("a zone's hold follows the edit, and is otherwise left alone", function()
  h.define('[trap.t]\nwhile_inside = [{ scale_speed = 0.5 }]\n[trap.u]\nwhile_inside = [{ apply_status = "slow" }]')
  local player = spawn("player", 0, 0)
  spawn("t", 0, 0)
  spawn("u", 0, 0)
  wait("1t")
  h.change("0.5 }]", "3 }]\n\n")
  wait("1t")
  expect({ player.speed, h.count("status_applied", { name = "slow" }) }):to_equal({ 6, 1 })
  h.change("while_inside = [{ scale_speed = 3 }]", "")
  wait("1t")
  expect(player.speed):to_be(2)
end)

scenario("what a script set survives, with state, timers and file-level variables", function()
  h.define('[trap.t]\nscript = "s.lua"\n[sprite.lit]\nimage = "dot.png"', { s = [[
    local n = 0
    function on_spawn(self) n = 5 self:after("2t", "say") end
    function say(self) print("old", n) end]] })
  local it = spawn("t", 0, 0)
  it.solid, it.hidden, it.facing, it.charges, it.sprite, it.state.list = true, true, 90, 7, "lit", { 1, { it } }
  edit("scripts/s.lua", '"old"', '"new"')
  h.change("[trap.t]", '[trap.t]\nfacing = "left"\ncharges = 2')
  wait("2t")
  expect({ it.solid, it.hidden, it.facing, it.charges, it.sprite, it.state.list }):to_equal({ true, true, 90, 7, "lit", { 1, { it } } })
  expect(h.log()):to_be("new 5")
end)

scenario("what no script set follows the edit", function()
  h.define("[trap.t]")
  local it, player = spawn("t", 2, 0), spawn("player", 0, 0)
  h.change("[trap.t]", '[trap.t]\nfacing = "left"\nsolid = true\nhidden = true\nspeed = 1\nlistens = "x"\nwhen_spent = "stay"')
  expect({ it.facing, it.solid, it.hidden, it.speed }):to_equal({ 180, true, true, 1 })
  player:move(1, 0)
  it:walk_to(3, 0)
  wait("2s")
  expect(player.x):to_be_near(2.55, 0.02)
  world.signal("x")
  expect(h.count("triggered")):to_be(1)
end)

local LEVEL = '[level.own]\nmap = "P.t.t.r.."\nlegend = { P = "player", t = "thorn", r = "rock" }\n'

scenario("placements come and go by name and position, and the used up stay gone", function()
  h.define(LEVEL)
  h.enter("own")
  local used, kept = table.unpack(world.find({ tag = "thorn" }))
  local rock = h.first("rock")
  used:trigger()
  rock:teleport(0.75, 0.25)
  h.change("P.t.t.r..", "P.t.t.r.t")
  expect(h.pluck(world.find({ tag = "thorn" }), "x")):to_equal({ 2.25, 4.25 })
  expect({ kept.alive, rock.x }):to_equal({ true, 0.75 })
  h.change('t = "thorn"', 't = { thing = "thorn", charges = 3 }')
  expect({ kept.charges, #world.find({ tag = "thorn" }) }):to_equal({ 3, 2 })
  h.change("P.t.t.r.t", "P.tr.....")
  expect({ kept.alive, rock.alive, h.pluck(world.find(), "name") }):to_equal({ false, false, { "player", "rock" } })
end)

scenario("a player is never added, moved or removed", function()
  h.define(LEVEL)
  h.enter("own")
  local player = h.first("player")
  for _, edit in ipairs({ { "P.t", ".Pt" }, { ".Pt", "PPt" }, { "PPt", "..t" } }) do
    h.change(edit[1], edit[2])
    expect({ world.find({ tag = "player" }), player.x }):to_equal({ { player }, 0.25 })
  end
end)

scenario("twins on one spot are counted", function()
  local twin = '{ thing = "rock", at = [1, 1] },'
  h.define("[level.own]\nplace = [" .. twin .. twin .. "]")
  h.enter("own")
  h.change(twin, twin .. twin)
  expect(#world.find()):to_be(3)
  h.change(twin .. twin, "")
  expect(#world.find()):to_be(1)
end)

scenario("new walls stand at once", function()
  h.define(LEVEL)
  h.enter("own")
  h.change("P.t", "P#t")
  h.first("player"):move(1, 0)
  wait("1s")
  expect(h.first("player").x):to_be_near(0.3, 0.01)
end)

scenario("scatter runs again only if its entry changed", function()
  h.define('[level.own]\nmap = "............"\nscatter = [{ thing = "rock", count = 3 }, { thing = "tree", count = 2 }]')
  h.enter("own")
  h.first("rock"):remove()
  local rocks, tree = world.find({ tag = "rock" }), h.first("tree")
  h.change("scatter = [", '\n\nscatter = [{ thing = "marker", count = 1 }, ')
  h.change("[level.own]", "[obstacle.other]\n[level.own]")
  assert(tree.alive)
  h.change("count = 2", "count = 4")
  expect({ world.find({ tag = "rock" }), #world.find({ tag = "tree" }), #world.find({ tag = "marker" }), tree.alive }):to_equal({ rocks, 4, 1, false })
end)

scenario("deleting a definition that content still names is an error", function()
  h.define('[status.s]\n[trap.t]\neffects = [{ apply_status = "s" }]')
  h.refused('[trap.t]\neffects = [{ apply_status = "s" }]', "`s`")
  assert(spawn("player", 0, 0):apply_status("s"))
  expect(h.count("reload_failed")):to_be(1)
end)

scenario("instances of a deleted definition keep it, through further reloads and saves", function()
  h.define([[
    [status.s]
    modifiers = { speed = 0.5 }
    [effect.e]
    effects = [{ damage = 5 }]
    [trap.t]
    script = "s.lua"
    effects = [{ effect = "e" }, { apply_status = "s" }]
  ]], { s = "function on_trigger() print('fired') end" })
  local first, second = spawn("player", 9, 9), spawn("player", 9, 9)
  spawn("t", 0, 0)
  first:apply_status("s")
  h.define("")
  expect(h.count("warning")):to_be(2)
  h.define("# again")
  save_and_load()
  h.visit(second, 0, 0)
  expect({ first.speed, second.speed, second.health, h.log() }):to_equal({ 2, 2, 95, "fired" })
  expect(function() spawn("t", 0, 0) end):to_fail("`t`")
  h.define("[status.s]\nmodifiers = { speed = 2 }")
  expect(first.speed):to_be(8)
end)

scenario("a level that is deleted plays on", function()
  h.define(LEVEL)
  h.enter("own")
  h.define("")
  save_and_load()
  expect({ #world.find(), world.tile(0, 1) }):to_equal({ 4, "wall" })
end)

scenario("a doubt about the inside of a function refuses no reload", function()
  h.define('[trap.t]\nscript = "s.lua"', { s = "function apply_effect(self, target) target:apply_status('nonsense') typo() end" })
  expect(events({ type = "reloaded" })[1].files):to_equal({ "content/own.toml", "scripts/s.lua" })
end)
