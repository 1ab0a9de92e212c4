local h = require("helpers")
local spawn = world.spawn

local function level(keys, rest)
  h.define("[level.own]\n" .. keys .. "\n" .. (rest or ""))
  h.enter("own")
end

scenario("a map gives tiles, and all beyond it is wall", function()
  level('map = """\n    #~. P\n    #\n    #Rw.#\n"""\nlegend = { P = "player", R = { thing = "rock", tile = "wall" }, w = { thing = "marker", tile = "water" } }')
  local rows = {}
  for row = -1, 3 do
    local text = ""
    for column = -1, 5 do text = text .. ({ wall = "#", water = "~", floor = "." })[world.tile(column, row)] end
    rows[#rows + 1] = text
  end
  expect(rows):to_equal({ "#######", "##~...#", "##....#", "###~.##", "#######" })
  expect({ world.tile_size, h.first("player").x, h.first("player").y }):to_equal({ 0.5, 2.25, 0.25 })
end)

scenario("without a map the floor has no end", function()
  level('tile_size = 2\nplace = [{ thing = "thorn", at = [-7, 3], tags = ["mine"], charges = 4 }]')
  expect({ world.tile(-999, 999), world.tile_size, h.first("mine").x, h.first("mine").charges }):to_equal({ "floor", 2, -7, 4 })
end)

scenario("on_spawn runs once all of a level's things exist", function()
  h.define('[trap.t]\nscript = "s.lua"\n[level.own]\nmap = "tt."\nlegend = { t = "t" }\nplace = [{ thing = "rock", at = [9, 9] }]',
    { s = "function on_spawn() print(#world.find()) end" })
  h.enter("own")
  expect(h.log()):to_be("3, 3")
end)

scenario("load_level waits for the tick, runs no hooks, and keeps the state, the tick and the ids", function()
  h.define('[level.own]\nplace = [{ thing = "player", at = [1, 1] }]')
  local player, dart = spawn("player", 0, 0), spawn("dart", 9, 9)
  spawn("watcher", 0, 0)
  player:popup("ouch")
  wait("1t")
  world.state.n = 1
  world.load_level("own")
  assert(player.alive)
  wait("1t")
  expect({ player.alive, dart.alive, h.log(), #popups() }):to_equal({ false, false, "enter 1", 0 })
  expect({ world.state.n, world.tick, h.first("player").id, h.ticks("level_loaded", { name = "own" }) }):to_equal({ 1, 2, 4, { 2 } })
  expect(h.count("exited")):to_be(h.count("entered"))
  expect(function() world.load_level("nowhere") end):to_fail("nowhere")
end)

scenario("scatter fills what fits: touching is not overlapping", function()
  level('map = "#P...~"\nlegend = { P = "player" }\nscatter = [{ thing = "rock", count = 9 }]')
  local xs = h.pluck(world.find({ tag = "rock" }), "x")
  table.sort(xs)
  expect(xs):to_equal({ 1.25, 1.75, 2.25 })
  expect(h.count("warning")):to_be(1)
end)

scenario("water_margin counts diagonals", function()
  level('map = """\n....\n.~..\n....\n"""\nscatter = [{ thing = "rock", count = 3, water_margin = 1, tags = ["dry"] }]')
  expect(h.pluck(world.find({ tag = "dry" }), "x")):to_equal({ 1.75, 1.75, 1.75 })
end)

scenario("can_place refuses walls, water and other things", { level = "room" }, function()
  spawn("marker", 2.5, 2.5)
  for _, case in ipairs({ { 5.5, 3.5, false }, { 8.5, 3.5, false }, { 2.9, 2.5, false }, { 3, 2.5, true }, { 1.25, 1.25, true }, { 1.2, 1.25, false } }) do
    expect(world.can_place("rock", case[1], case[2])):to_be(case[3])
  end
end)

scenario("free_spot finds room for an actor between two distances, or nothing", { level = "room" }, function()
  local centre = spawn("rock", 6.5, 3.5)
  for _ = 1, 20 do
    local x, y = world.free_spot({ near = centre, min = 1, max = 2.5 })
    expect(centre:distance_to({ x, y })):to_be_between(1 - 1e-9, 2.5 + 1e-9)
    assert(world.can_place("player", x, y))
  end
  expect((world.free_spot({ near = { 5.5, 3.5 }, max = 0.4 }))):to_be(nil)
end)

scenario("free_spot finds the one tile that is left", function()
  level('map = """\n#######\n#####.#\n#######\n"""')
  local x, y = world.free_spot({ near = { 0, 0 }, max = 20 })
  expect(x):to_be_near(2.75, 0.05)
  expect(y):to_be_near(0.75, 0.05)
end)

scenario("world.level names the level in play", function()
  expect(world.level):to_be(nil)
  world.load_level("room")
  wait("1t")
  expect(world.level):to_be("room")
end)
