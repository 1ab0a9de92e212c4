local h = require("helpers")
local spawn = world.spawn

--- Writes `toml` into the project and `patch` into a pack.
local function patched(toml, patch, scripts)
  edit("packs/p/content/p.toml", patch)
  h.define(toml, scripts)
end

local function damage_of(name)
  local player = spawn("player", 50, 50)
  spawn(name, 60, 60):trigger(player)
  return 100 - player.health
end

scenario("times and plus change a number that is written, inherited or a default", function()
  patched('[actor.a]\nhealth = 30\n[actor.b]\nextends = "a"\n[actor.c]\nextends = "b"\n[projectile.p]\n[trap.t]', [[
    [patch.actor.b]
    health = { plus = 1, times = 2 }
    speed = { times = 1.5 }
    [patch.actor.a]
    health = { plus = 10 }
    [patch.projectile.p]
    speed = { plus = -1 }
    [patch.trap.t]
    charges = { plus = 2 }
    facing = { plus = 90 }
  ]])
  local a, b, c, t = spawn("a", 0, 0), spawn("b", 0, 0), spawn("c", 0, 0), spawn("t", 9, 9)
  expect({ a.health, b.health, c.health }):to_equal({ 40, 81, 81 })
  expect({ a.speed, c.speed, spawn("p", 5, 5).speed, t.charges, t.facing }):to_equal({ 4, 6, 4, 3, 90 })
end)

scenario("times and plus change durations in any unit, and a default of none", function()
  patched('[status.a]\nduration = "1s"\n[status.b]\nextends = "a"\n[trap.t]\neffects = [{ damage = 1 }]\n[popup.p]\ntext = "p"', [[
    [patch.status.a]
    duration = { times = 0.5 }
    [patch.status.b]
    duration = { plus = "-100ms" }
    [patch.trap.t]
    fuse = { plus = "5t" }
    [patch.popup.p]
    duration = { times = 0.1 }
  ]])
  local player = spawn("player", 0, 0)
  spawn("t", 0, 0)
  player:apply_status("a")
  player:apply_status("b")
  player:popup("p")
  wait("8t")
  expect(#popups()):to_be(1)
  wait("2t")
  expect(#popups()):to_be(0)
  wait("1s")
  expect({ h.ticks("damaged"), h.ticks("status_ended") }):to_equal({ { 6 }, { 24, 30 } })
end)

scenario("arithmetic keeps whole numbers, ranges, percentages and durations what they were", function()
  patched([[
    [trap.t]
    charges = 3
    params = { whole = 5, tenth = 0.1, range = [4, 8], share = "5%", rest = "2s", deep = { n = 1 }, at = [1, 2] }
  ]], [[
    [patch.trap.t]
    charges = { times = 0.5 }
    [patch.trap.t.params]
    whole = { times = 2 }
    tenth = { times = 3 }
    range = { plus = 1 }
    at = { plus = [10, 20] }
    share = { plus = "1%" }
    rest = { plus = "500ms" }
    deep.n = { times = 1.5 }
  ]])
  local t = spawn("t", 0, 0)
  local expected = { whole = 10, tenth = 0.3, range = { 5, 9 }, at = { 11, 22 }, share = "6%", rest = "2.5s", deep = { n = 1.5 } }
  expect(t.params):to_equal(expected)
  expect({ t.charges, math.type(t.params.whole) }):to_equal({ 2, "integer" })
end)

scenario("a param may be called as an operator is", function()
  patched("[trap.t]\nparams = { burst = { times = 2, gap = 1 } }", "[patch.trap.t]\nparams = { plus = 1, burst = { times = 3 } }")
  expect(spawn("t", 0, 0).params):to_equal({ plus = 1, burst = { times = 3, gap = 1 } })
end)

scenario("append and remove change a list that is written, inherited, one value or a default", function()
  patched([[
    [trap.a]
    tags = "old"
    effects = [{ damage = 1 }, { damage = 2, type = "fire" }]
    [trap.b]
    extends = "a"
  ]], [[
    [patch.trap.b]
    effects = { append = [{ damage = 10 }], remove = [{ type = "fire" }] }
    tags = { append = "new" }
    targets = { append = ["npc"] }
  ]])
  expect({ damage_of("a"), damage_of("b") }):to_equal({ 3, 11 })
  local b, goblin = spawn("b", 0, 0), spawn("goblin", 0, 0)
  expect({ b:has_tag("old"), b:has_tag("new"), spawn("a", 9, 9):has_tag("new") }):to_equal({ true, true, false })
  wait("1t")
  expect(goblin.health):to_be(89)
end)

scenario("a number names one item of a list", function()
  patched("[trap.t]\neffects = [{ damage = 1 }, { damage = [3, 3] }]", "[patch.trap.t]\neffects.1.damage = { times = 1.5 }")
  expect(damage_of("t")):to_be(6)
end)

scenario("a plain value merges as extends would have it", function()
  local keys = [[
    radius = 2
    effects = { heal = 1 }
    stats = { b = 3 }
    zone = { radius = 1 }
    area = { offset = [5, 0] }
  ]]
  local base = 'size = 1\neffects = { damage = 9 }\nstats = { a = 1, b = 2 }\nzone = { cone = 10, radius = 9 }\narea = 1\ncharges = 9\n'
  patched("[trap.patched]\n" .. base .. "[trap.parent]\n" .. base .. '[trap.child]\nextends = "parent"\n' .. keys, "[patch.trap.patched]\n" .. keys)
  for row, name in ipairs({ "patched", "child" }) do
    local y = row * 100
    local trap, behind, beside = spawn(name, 0, y), spawn("player", -0.9, y), spawn("player", 5, y)
    behind:damage(5)
    beside:damage(5)
    wait("1t")
    expect({ trap:stat("a"), trap:stat("b"), behind.health, beside.health }):to_equal({ 1, 3, 95, 96 })
  end
end)

scenario("a patch reaches modifiers, tiles, effects and actions", function()
  patched([[
    [status.s]
    modifiers = { speed = 0.5, attack = { mul = 2 } }
    [tile.lava]
    effects = [{ damage = 1 }]
    [effect.e]
    effects = [{ damage = 2 }]
    [action.a]
    effects = [{ damage = 4 }]
  ]], [[
    [patch.status.s]
    modifiers = { speed = { times = 0.5 }, attack = { add = { plus = 1 } } }
    [patch.tile.lava]
    effects.0.damage = 10
    [patch.effect.e]
    effects.append = { damage = 20 }
    [patch.action.a]
    cooldown = { plus = "1s" }
  ]])
  h.enter("room")
  local player = spawn("player", 1.5, 1.5)
  world.set_tile(1, 1, "lava")
  player:apply_status("s")
  player:effect("e")
  player:act("a")
  wait("1t")
  expect({ player.speed, player:stat("attack"), player.health }):to_equal({ 1, 22, 64 })
  expect(select(2, player:act("a"))):to_be("cooldown")
end)

scenario("a patch can change what a definition extends", function()
  patched('[actor.a]\nhealth = 1\n[actor.z]\nhealth = 7\n[actor.c]\nextends = "a"', [[
    [patch.actor.c]
    extends = "z"
    health = { times = 2 }
    [patch.actor.z]
    health = { plus = 1 }
  ]])
  expect(spawn("c", 0, 0).health):to_be(16)
end)

scenario("a level in play takes up a patch of its places, legend and map, and lets go of it", function()
  h.define([[
    [level.l]
    map = "t..."
    tile_size = 1
    legend = { t = "tree" }
    place = [{ thing = "rock", at = [1, 0] }, { thing = "marker", at = [2, 0] }]
  ]])
  h.enter("l")
  local function names() return table.concat(h.pluck(world.find({}), "name"), " ") end
  edit("packs/p/content/p.toml", [[
    [patch.level.l]
    map = "t..g"
    legend = { g = "goblin" }
    place = { remove = [{ thing = "marker" }], append = [{ thing = "thorn", at = [2, 0] }] }
  ]])
  local rock = h.first("rock")
  assert(reload())
  expect({ names(), h.first("rock") }):to_equal({ "tree rock goblin thorn", rock })
  edit("packs/p/content/p.toml", "")
  assert(reload())
  expect(names()):to_be("tree rock marker")
end)

scenario("a patch that cannot work is refused at its own line", function()
  edit("content/own.toml", '[trap.t]\ncharges = "infinite"\nradius = 1\neffects = [{ damage = 1 }]\nparams = { depth = 1 }')
  for line, cause in pairs({
    ["charges = { times = 2 }"] = "infinite",
    ["lifetime = { times = 2 }"] = "no value",
    ["size = { times = 2 }"] = "change `radius`",
    ["params = { detph = { plus = 1 } }"] = "did you mean `depth`",
    ["params = { depth = { tims = 2 } }"] = "did you mean `times`",
    ["params = { depth = { times = 2, minus = 1 } }"] = "unknown operator",
    ["params = { depth = { plus = '1s' } }"] = "expected a number",
    ["params = { depth = { times = 1e308, plus = 1e308 } }"] = "finite",
    ["yields = { gold = { times = 2 } }"] = "no value",
    ["fuse = { plus = 2 }"] = "a duration",
    ["fuse = { plus = '-1s' }"] = "negative",
    ["radius = { times = '2' }"] = "drop the quotes",
    ["radius = { append = [1] }"] = "expected a list",
    ["trigger = { append = ['death'] }"] = "whole list",
    ["effects.3.damage = 1"] = "write `0` in place of `3`",
    ["effects = { append = [{ apply_status = 'slw' }] }"] = "did you mean `slow`",
    ["cooldwn = { times = 2 }"] = "did you mean `cooldown`",
    ["script = '../../../scripts/watcher.lua'"] = "leads outside the pack's",
  }) do
    edit("packs/p/content/p.toml", "\n[patch.trap.t]\n" .. line)
    local ok, problems = reload()
    expect({ line, ok }):to_equal({ line, false })
    expect(problems):to_contain(cause)
    expect(problems):to_contain("packs/p/content/p.toml:3")
  end
end)

for change, lost in pairs({ ["plus = 0.5"] = 15, ["times = 2"] = 20 }) do
  scenario("a stat of the runtime's own has its default in force: " .. change, function()
    h.define("[patch.actor.player]\nstats.damage_taken = { " .. change .. " }")
    expect(world.spawn("player", 0, 0):damage(10)):to_be(lost)
  end)
end

scenario("no cooldown is a cooldown of 0", function()
  h.define('[patch.trap.thorn]\ncharges = 2\ncooldown = { times = 0.5, plus = "1s" }')
  local thorn = world.spawn("thorn", 0, 0)
  expect({ thorn:trigger(), thorn:trigger() }):to_equal({ true, false })
  wait("1s")
  expect(thorn:trigger()):to_be(true)
end)

scenario("a placement's missing stat is not guessed", function()
  h.refused([[
    [level.a]
    place = [{ thing = "player", at = [0, 0] }]
    [patch.level.a]
    place.0.stats.attack = { plus = 1 }
  ]], "has no value for `plus`")
end)
