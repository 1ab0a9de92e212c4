local h = require("helpers")
local spawn = world.spawn

local LAVA = '[tile.lava]\ntags = "hot"\neffects = [{ damage = 1 }]\n'

--- The room, with lava on row 1 from column 3 to 6.
local function field(toml, scripts)
  h.define(toml or LAVA, scripts)
  h.enter("room")
  for column = 3, 6 do world.set_tile(column, 1, "lava") end
end

scenario("a kind of tile stops what it extends, and has its names as tags", function()
  h.define([[
    [tile.brick]
    extends = "wall"
    tags = "weak"
    [tile.mossy]
    extends = "brick"
    [level.own]
    tile_size = 1
    map = "..%b"
    legend = { "%" = { tile = "mossy" }, b = "brick" }
  ]])
  expect({ world.columns or "none", world.rows or "none" }):to_equal({ "none", "none" })
  h.enter("own")
  expect({ world.tile(2, 0), world.tile(3, 0), world.columns, world.rows }):to_equal({ "mossy", "brick", 4, 1 })
  for tag, has in pairs({ mossy = true, brick = true, wall = true, weak = true, floor = false }) do
    expect(world.tile_has_tag(2, 0, tag)):to_be(has)
  end
  expect(world.tile_has_tag(-1, 0, "wall")):to_be(true)
  local player = spawn("player", 0.5, 0.5)
  player:move(1, 0)
  wait("1s")
  expect(player.x):to_be_near(1.8)
end)

scenario("a field is entered once, by the centre, and left once", function()
  field()
  local player = spawn("player", 2.9, 1.5)
  wait("2t")
  expect(player.health):to_be(100)
  player:move(1, 0)
  wait("2s")
  expect({ player.health, h.count("entered"), h.count("exited") }):to_equal({ 99, 1, 1 })
  expect(world.find()):to_equal({ player })
  expect(world.find({ tag = "lava" })):to_equal({})
end)

scenario("nobody is too fast for a tile", function()
  field()
  local player = spawn("player", 1.5, 1.5)
  player:move_to(9.5, 1.5)
  wait("2t")
  expect({ player.health, h.count("exited") }):to_equal({ 99, 1 })
end)

scenario("a tile that changes under someone at rest is noticed", function()
  field(LAVA .. "while_inside = [{ scale_speed = 0.5 }]")
  local player = spawn("player", 8.5, 4.5)
  wait("1s")
  expect(world.set_tile(8, 4, "lava")):to_be(true)
  wait("1t")
  expect({ player.health, player.speed }):to_equal({ 99, 2 })
  world.set_tile(8, 4, "floor")
  wait("1t")
  expect(player.speed):to_be(4)
  world.set_tile(8, 4, "wall")
  wait("1t")
  expect(world.tile(player.x // 1, player.y // 1)):to_be("floor")
end)

scenario("a wall that rises ahead stops a walker and a shot", function()
  h.enter("room")
  local player = spawn("player", 1.5, 1.5)
  player:move(1, 0)
  spawn("dart", 1.5, 5.5)
  wait("5t")
  world.set_tile(3, 1, "wall")
  world.set_tile(3, 5, "wall")
  wait("1s")
  expect(player.x):to_be_near(2.8)
  expect(h.all("x", "removed")[1]):to_be_near(2.9)
end)

scenario("a tile spares whom it ignores, and a teleport leaves it at once", function()
  field(LAVA .. 'ignores = "npc"')
  local goblin, player = spawn("goblin", 3.5, 1.5), spawn("player", 4.5, 1.5)
  wait("1t")
  expect({ goblin.health, player.health }):to_equal({ 100, 99 })
  player:teleport(6.5, 1.5)
  wait("1t")
  player:teleport(8.5, 1.5)
  expect({ player.health, h.count("exited") }):to_equal({ 99, 1 })
end)

scenario("a timer fires on all who stand on the kind", function()
  field(LAVA .. 'trigger = "timer"\nevery = "1s"')
  local on, also, off = spawn("player", 3.5, 1.5), spawn("goblin", 6.5, 1.5), spawn("player", 8.5, 1.5)
  wait("2s")
  expect({ on.health, also.health, off.health }):to_equal({ 98, 98, 100 })
end)

scenario("a tile's script is a trap's, standing on the tile in question", function()
  field('[tile.lava]\nscript = "s.lua"\nparams = { word = "in" }', { s = [[
    function on_enter(self) print(self.params.word, self.name, self.x) self:after("1.5s", "later") self:remove() end
    function on_exit(self) print("out", self.x) end
    function later(self) self.state.n = 1 print("later") end
  ]] })
  spawn("player", 2.5, 1.5):move(1, 0)
  wait("2s")
  expect(h.log()):to_be("in lava 3.5, out 6.5, later")
end)

scenario("a tile's own set_tile changes the one that was stepped on", function()
  field('[tile.lava]\neffects = [{ set_tile = "floor" }]')
  spawn("player", 2.5, 1.5):walk_to(5.5, 1.5)
  wait("2s")
  expect({ world.tile(3, 1), world.tile(4, 1), world.tile(5, 1), world.tile(6, 1) }):to_equal({ "floor", "floor", "floor", "lava" })
end)

scenario("set_tile in effects runs once a firing, on the centres in the area", function()
  field(LAVA .. '[trap.frost]\ntrigger = "none"\narea = 1\neffects = [{ set_tile = "water", only = ["hot", "wall"] }]')
  spawn("frost", 4.5, 1.5):trigger()
  local changed = events({ type = "tile_changed", name = "water" })
  expect(h.pluck(changed, "was")):to_equal({ "wall", "lava", "lava", "lava" })
  expect({ changed[1].column, changed[1].row, changed[1].x, changed[1].y }):to_equal({ 4, 0, 4.5, 0.5 })
end)

scenario("set_tile says when nothing changed, and refuses what it cannot mean", function()
  h.define(LAVA)
  expect(select(2, pcall(world.set_tile, 0, 0, "lava"))):to_contain("level with a `map`")
  h.enter("room")
  expect({ world.set_tile(0, 0, "wall"), world.set_tile(-1, 0, "floor"), h.count("tile_changed") }):to_equal({ false, false, 0 })
  expect(select(2, pcall(world.set_tile, 1, 1, "larva"))):to_contain("did you mean `lava`")
end)

scenario("changes outlast a reload and a load, but not the level", function()
  field()
  local player = spawn("player", 3.5, 1.5)
  wait("1t")
  h.change("damage = 1", "damage = 7")
  save_and_load()
  wait("1t")
  expect({ world.tile(3, 1), player.health }):to_equal({ "lava", 99 })
  h.visit(player, 8.5, 1.5)
  h.visit(player, 4.5, 1.5)
  expect(player.health):to_be(92)
  h.enter("room")
  expect(world.tile(3, 1)):to_be("floor")
end)

scenario("a kind that is deleted stays where it was set, with a warning", function()
  field()
  h.define("")
  expect(h.all("message", "warning")[1]):to_contain("[tile.lava] was deleted")
  save_and_load()
  local player = spawn("player", 3.5, 1.5)
  wait("1t")
  expect({ world.tile(3, 1), player.health }):to_equal({ "lava", 99 })
end)

scenario("mistakes in a kind of tile", function()
  h.refused("[tile.wall]", "built in")
  h.refused('[tile.a]\nextends = "wal"', "did you mean `wall`")
  h.refused("[tile.a]\ncharges = 1", "unknown key `charges`")
  h.refused('[tile.a]\ntrigger = "death"', "death")
  h.refused('[tile.a]\ntrigger = "stay"', "needs a period")
  h.refused('[level.a]\nmap = "x"\nlegend = { x = { tile = "lava" } }', "unknown tile `lava`")
end)

scenario("a flood is nearest first, crosses water, and goes round a rock", function()
  h.enter("room")
  spawn("rock", 7.5, 3.5)
  local tiles = world.flood({ from = { 8.2, 3.2 }, steps = 1 })
  expect(h.pluck(tiles, "column")):to_equal({ 8, 8, 9, 8 })
  expect(tiles[2]):to_equal({ column = 8, row = 2, x = 8.5, y = 2.5, steps = 1 })
  local steps = {}
  for _, tile in ipairs(world.flood({ from = { 9.5, 3.5 } })) do steps[tile.column .. "," .. tile.row] = tile.steps end
  expect({ steps["8,3"], steps["6,3"], steps["7,3"] or "none", steps["5,3"] or "none" }):to_equal({ 1, 5, "none", "none" })
end)

scenario("a flood of an endless floor needs an end", function()
  expect(#world.flood({ from = { -0.1, 0.1 }, steps = 2 })):to_be(13)
  expect(select(2, pcall(world.flood, { from = { 0, 0 } }))):to_contain("fewer `steps`")
end)

for name, keys in pairs({
  effects = 'effects = [{ wait = "0.5s" }, { set_tile = "water" }]',
  ["a hook"] = 'script = "waits.lua"',
  ["a timer"] = 'script = "timer.lua"',
}) do
  scenario("what a tile puts off happens at that tile: " .. name, function()
    local level = '[level.bridge]\ntile_size = 1\nmap = ".c.c...."\nlegend.c.tile = "plank"\n[tile.plank]\n'
    h.define(level .. keys, {
      waits = 'function apply_effect(self) wait("0.5s") self:set_tile("water") end',
      timer = [[function apply_effect(self) self:after("0.5s", "sink") end
        function sink(self) self:set_tile("water") end]],
    })
    h.enter("bridge")
    world.spawn("player", 0.5, 0.5, { speed = 6 }):walk_to(7.5, 0.5)
    wait("2s")
    expect(h.all("column", "tile_changed")):to_equal({ 1, 3 })
  end)
end

scenario("a signal that wakes a wait at one tile leaves its sender at another", function()
  h.define('[level.bridge]\ntile_size = 1\nmap = ".c.c.c.."\nlegend.c.tile = "plank"\n[tile.plank]\nscript = "plank.lua"', {
    plank = 'function on_enter(self) world.signal("step") wait_for("step") self:set_tile("water") end',
  })
  h.enter("bridge")
  world.spawn("player", 0.5, 0.5, { speed = 6 }):walk_to(7.5, 0.5)
  wait("2s")
  expect(h.all("column", "tile_changed")):to_equal({ 1, 3 })
end)
