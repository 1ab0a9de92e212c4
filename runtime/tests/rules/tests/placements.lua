local h = require("helpers")
local spawn = world.spawn

local function start(rows, rest)
  h.define('[level.vault]\nmap = """\n' .. rows .. '"""\nlegend = { P = "player", t = "thorn", g = "goblin", r = "rock" }\n' .. (rest or ""))
  h.enter("vault")
end

local function spot(thing) return { thing.x, thing.y } end

local function spots(tag)
  local all = {}
  for n, thing in ipairs(world.find({ tag = tag })) do all[n] = spot(thing) end
  return all
end

scenario("a placement that moves two tiles is the same thing, and one that moves three is new", function()
  start("P.r...\ng.....\nt.....\nr.....\n")
  local goblin = h.first("goblin")
  goblin:damage(5)
  h.first("thorn"):remove()
  h.change("g.....\nt.....", "..g...\n..t...")
  expect({ spot(goblin), goblin.health, spots("thorn") }):to_equal({ { 1.25, 0.75 }, 95, {} })
  h.change("..g...\n..t...", ".....g\n.....t")
  expect({ goblin.alive, h.first("goblin").health, #spots("thorn") }):to_equal({ false, 100, 1 })
end)

scenario("the nearest pair first", function()
  start("Prr.....\n", 'place = [{ thing = "thorn", at = [2, 0.2] }, { thing = "thorn", at = [2.5, 0.2] }]')
  h.first("thorn"):remove()
  h.change("[2, 0.2] }, { thing = \"thorn\", at = [2.5,", "[2.4, 0.2] }, { thing = \"thorn\", at = [1.7,")
  expect(spots("thorn")):to_equal({ { 2.4, 0.2 } })
end)

scenario("all that lives on a map shifts with it", function()
  start("######\n#Pttt#\n#g...#\n#....#\n######\n", 'scatter = [{ thing = "marker", count = 1 }]')
  local player, goblin, marker = h.first("player"), h.first("goblin"), h.first("marker")
  local dropped, scattered = spawn("tree", 2.25, 1.75), marker.y
  h.first("thorn"):remove()
  world.set_tile(3, 3, "water")
  goblin:walk_to(1.75, 1.25)
  wait("5t")
  h.change("######\n#P", "######\n#....#\n#....#\n#....#\n#P")
  expect({ player.y, dropped.y, marker.y - scattered, goblin.y }):to_equal({ 2.25, 3.25, 1.5, 2.75 })
  expect({ world.tile(3, 3), world.tile(3, 6) }):to_equal({ "floor", "water" })
  expect(spots("thorn")):to_equal({ { 1.75, 2.25 }, { 2.25, 2.25 } })
  wait("1s")
  expect(spot(goblin)):to_equal({ 1.75, 2.75 })
end)

scenario("a map with no placements shifts by its tiles", function()
  start("####\n#..#\n####\n")
  local player = spawn("player", 0.75, 0.75)
  h.change("####\n#..#\n####", "######\n###..#\n######")
  expect(spot(player)):to_equal({ 1.75, 0.75 })
end)

scenario("nothing shifts for a row added below, or when only the placements move", function()
  start("#####\n#Pr.#\n#...#\n#####\n")
  local player, dropped = h.first("player"), spawn("marker", 1, 1)
  h.change("#...#\n", "#...#\n#...#\n")
  h.change("#Pr.#", "#.Pr#")
  expect({ spot(player), spot(dropped), spots("rock") }):to_equal({ { 0.75, 0.75 }, { 1, 1 }, { { 1.75, 0.75 } } })
end)

scenario("a large regular field keeps each of its own when it shifts", function()
  local row = ("t"):rep(40) .. "\n"
  start("#\n" .. row:rep(40))
  local all = world.find()
  all[1]:remove()
  all[820]:remove()
  h.change("#\n", "#\n.t\n")
  expect({ #world.find(), spot(all[2]), spot(all[1600]) }):to_equal({ 1599, { 0.75, 1.25 }, { 19.75, 20.75 } })
end)

scenario("Tiled's objects are known by their ids", function()
  local function object(id, x) return ('<object id="%d" type="thorn" x="%d" y="8"><point/></object>'):format(id, x) end
  local function map(objects)
    edit("content/a.tmx", '<map version="1.10" orientation="orthogonal" width="20" height="1" tilewidth="16" tileheight="16">'
      .. '<objectgroup id="1" name="things">' .. objects .. "</objectgroup></map>")
  end
  map(object(1, 16) .. object(2, 48) .. object(3, 80))
  h.define('[level.cave]\ntiled = "a.tmx"')
  h.enter("cave")
  local all = world.find()
  all[1]:remove()
  all[3]:remove()
  map(object(1, 48) .. object(2, 288) .. object(4, 80))
  assert(reload())
  expect({ all[2].x, spots("thorn") }):to_equal({ 9, { { 9, 0.25 }, { 2.5, 0.25 } } })
end)

scenario("a reload warns once of the timers whose function has gone, a status's too", function()
  h.define('[trap.clock]\nscript = "clock.lua"\n[status.timed]\nscript = "timed.lua"', {
    clock = "function ring() end function chime() end", timed = "function ring() end",
  })
  for _ = 1, 2 do spawn("clock", 0, 0):after("1s", "ring") end
  spawn("clock", 0, 0):after("1s", "chime")
  spawn("player", 0, 0):apply_status("timed"):after("1s", "ring")
  edit("scripts/clock.lua", "ring", "rung")
  edit("scripts/timed.lua", "ring", "rung")
  assert(reload())
  local warnings = h.all("message", "warning")
  expect(#warnings):to_be(2)
  expect(warnings[1]):to_contain("`ring`, but scripts/clock.lua no longer")
end)
