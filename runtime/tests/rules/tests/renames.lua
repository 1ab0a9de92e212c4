local h = require("helpers")
local spawn = world.spawn

--- Defines `toml` with `@` as "old", and returns a function that renames each such definition to "new".
local function renamable(toml, scripts)
  h.define((toml:gsub("@", "old")), scripts)
  return function()
    edit("content/own.toml", (toml:gsub("%[(%a+)%.@(%w*)%]", "%0\nwas = 'old%2'"):gsub("@", "new")))
    assert(reload())
    save_and_load()
    expect(h.all("message", "warning")):to_equal({})
  end
end

scenario("a live thing and a status go over a rename with all that they have", function()
  local rename = renamable("[actor.@]\n[status.@]\nduration = '1s'\nstacking = 'stack'")
  local thing = spawn("old", 0, 0, { speed = 1 })
  thing.state.n = 1
  thing:damage(5)
  thing:apply_status("old")
  thing:apply_status("old")
  wait("0.5s")
  rename()
  expect({ thing.name, thing.health, thing.speed, thing.state.n, h.first("new") }):to_equal({ "new", 95, 1, 1, thing })
  local status = thing:statuses()[1]
  expect({ status.name, status.stacks, status.remaining, thing:status("new") }):to_equal({ "new", 2, 0.5, status })
end)

scenario("a level and its placements go over a rename, and what was used up stays gone", function()
  local rename = renamable([[
    [obstacle.@]
    [actor.@hero]
    tags = "player"
    [level.@]
    map = "PXX....."
    legend = { P = "@hero", X = "@" }
    scatter = [{ thing = "@", count = 2 }]
  ]])
  h.enter("old")
  h.first("old"):remove()
  local before = world.find({})
  rename()
  expect(world.find({})):to_equal(before)
  expect(h.pluck(before, "name")):to_equal({ "newhero", "new", "new", "new" })
  h.change("PXX.....", "PXX....X")
  expect(#world.find({})):to_be(5)
end)

scenario("changed tiles and what zones hold go over a rename unbroken", function()
  local rename = renamable([[
    [tile.@]
    effects = [{ damage = 1 }]
    while_inside = [{ apply_status = "@" }]
    [trap.@zone]
    while_inside = [{ scale_speed = 0.5 }]
    [status.@]
  ]])
  h.enter("room")
  world.set_tile(1, 1, "old")
  local player = spawn("player", 1.5, 1.5)
  spawn("oldzone", 1.5, 1.5)
  wait("2t")
  rename()
  wait("2t")
  expect({ world.tile(1, 1), player.health, player.speed, h.count("status_applied"), h.count("status_ended") }):to_equal({ "new", 99, 2, 2, 0 })
  player:teleport(3.5, 3.5)
  wait("1t")
  expect(player:statuses()):to_equal({})
end)

scenario("a waiting effect, an action's cooldown, a popup and a chosen sprite go over a rename", function()
  local rename = renamable([[
    [effect.@]
    effects = [{ wait = "5t" }, { damage = 1 }]
    [action.@]
    cooldown = "1s"
    effects = [{ wait = "5t" }, { damage = 10 }]
    [popup.@]
    text = "hi"
    [sprite.@]
    image = "dot.png"
  ]])
  local player = spawn("player", 0, 0)
  player:effect("old")
  player:act("old")
  player:popup("old")
  player.sprite = "old"
  wait("1t")
  rename()
  wait("9t")
  expect({ player.health, select(2, player:act("new")), popups()[1].name, player.sprite }):to_equal({ 89, "cooldown", "new", "new" })
end)

scenario("was is not inherited, takes several names, and can come in a patch", function()
  h.define("[trap.a]\n[trap.b]\n[trap.c]")
  local things = { spawn("a", 0, 0), spawn("b", 0, 0), spawn("c", 0, 0) }
  h.define("[trap.z]\nwas = ['a', 'b']\n[trap.child]\nextends = 'z'\n[patch.trap.thorn]\nwas = 'c'")
  expect(h.pluck(things, "name")):to_equal({ "z", "z", "thorn" })
end)

scenario("a name that is still defined is not taken over, and two cannot take one", function()
  local thorn = spawn("thorn", 0, 0)
  h.define("[trap.a]\nwas = 'thorn'")
  expect(thorn.name):to_be("thorn")
  h.refused("[trap.a]\nwas = 'x'\n[trap.b]\nwas = 'x'", "both `a` and `b`")
  h.refused("[trap.a]\nwas = 1", "`was`", "content/own.toml:2")
end)

scenario("a rename reaches the keys that a live thing was spawned with", function()
  h.define("[trap.vent]\n[status.burn]\n[action.puff]")
  world.spawn("vent", 0, 0, { tags = "burn", actions = "puff", effects = { { apply_status = "burn" } } })
  h.define('[trap.vent]\n[status.fire]\nwas = "burn"\n[action.blow]\nwas = "puff"')
  h.define("[trap.vent]\n[status.fire]\n[action.blow]")
  expect(h.first("vent"):has_tag("burn")):to_be(true)
  local player = world.spawn("player", 0, 0)
  wait("1t")
  expect(h.pluck(player:statuses(), "name")):to_equal({ "fire" })
  expect(h.count("warning")):to_be(0)
end)
