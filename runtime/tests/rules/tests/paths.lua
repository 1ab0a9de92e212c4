local h = require("helpers")
local spawn = world.spawn

local WALKER = [[
  function on_arrive() print("arrived") end
  function on_no_path() print("no path") end
  function on_blocked() print("blocked") end
]]

--- A level of 1-unit tiles, unless `keys` says otherwise.
local function level(map, keys)
  h.define([[
    [actor.orc]
    script = "walker.lua"
    [tile.lava]
    effects = [{ damage = 1 }]
    [tile.mud]
    path_cost = 5
    [tile.road]
    path_cost = 0.2
  ]] .. (map and '[level.own]\nlegend = { L = "lava", m = "mud", r = "road" }\n' .. (keys or "tile_size = 1") .. "\nmap = '''\n" .. map .. "'''" or ""),
    { walker = WALKER })
  if map then h.enter("own") end
end

local function length(from, points)
  local sum, x, y = 0, from.x or from[1], from.y or from[2]
  for _, point in ipairs(points) do sum, x, y = sum + math.sqrt((point.x - x) ^ 2 + (point.y - y) ^ 2), point.x, point.y end
  return sum
end

local function closest(things)
  local least = math.huge
  for i, a in ipairs(things) do
    for j = 1, i - 1 do least = math.min(least, a:distance_to(things[j])) end
  end
  return least
end

local HOOK = [[
  ....#....
  ....#....
  ....#....
  .........
]]

scenario("a walker rounds a wall close by, touches nothing, and ends on the spot", function()
  level(HOOK)
  local orc = spawn("orc", 1.5, 0.5)
  local path = world.path(orc, { 7.3, 0.7 })
  expect(#path):to_be(3)
  expect(path[3]):to_equal({ x = 7.3, y = 0.7 })
  expect(length(orc, path)):to_be_between(8, 8.4)
  expect(orc:go_to({ 7.3, 0.7 })):to_be(true)
  wait("130t")
  expect({ orc.x, orc.y, h.log() }):to_equal({ 7.3, 0.7, "arrived" })
end)

scenario("with no way it says so at once, and ends in on_no_path", function()
  level("..~..")
  local orc = spawn("orc", 0.5, 0.5)
  orc:move(1, 0)
  expect(orc:go_to({ 4.5, 0.5 })):to_be(false)
  wait("1s")
  expect({ orc.x, h.log() }):to_equal({ 0.5, "no path" })
  expect(world.path(orc, { 2.5, 0.5 })):to_be(nil)
  expect(world.path(orc, { 99, 0.5 })):to_be(nil)
  expect(world.path({ -5, 0.5 }, orc)):to_be(nil)
end)

scenario("within reaches across water, and stops as soon as it is near enough", function()
  level("....~..")
  local orc = spawn("orc", 0.5, 0.5)
  expect(orc:go_to({ 6.5, 0.5 }, { within = 2.5 })):to_be(false)
  expect(orc:go_to({ 6.5, 0.5 }, { within = 2.8 })):to_be(true)
  wait("2s")
  expect(orc.x):to_be_near(3.7, 1e-6)
  expect(h.log()):to_be("arrived")
end)

scenario("a body takes only the gaps that it fits", function()
  level([[
    ......#.....
    ............
    ......#.....
    ......#.....
    ............
    ............
    ......#.....
  ]], "tile_size = 0.5")
  local small, large, huge = spawn("orc", 1, 0.75), spawn("orc", 1, 0.75, { radius = 0.45 }), spawn("orc", 1, 0.75, { radius = 0.55 })
  expect(length(small, world.path(small, { 5, 0.75 }))):to_be_near(4)
  expect(length(large, world.path(large, { 5, 0.75 }))):to_be_between(5.2, 6.2)
  expect({ large:go_to({ 5, 0.75 }), huge:go_to({ 5, 0.75 }) }):to_equal({ true, false })
  wait("2s")
  expect({ large.x, large.y }):to_equal({ 5, 0.75 })
end)

scenario("it finds a gap between solids wherever that lies", function()
  level("......\n......\n......")
  spawn("rock", 3, 0.4, { size = { 1, 0.8 } })
  local lower = spawn("rock", 3, 2.125, { size = { 1, 1.75 } })
  local orc = spawn("orc", 0.5, 2.5)
  expect(orc:go_to({ 5.5, 2.5 })):to_be(true)
  wait("2s")
  expect({ orc.x, h.log() }):to_equal({ 5.5, "arrived" })
  lower:teleport(3, 2.05)
  expect(orc:go_to({ 0.5, 2.5 })):to_be(false)
end)

scenario("on an endless floor it goes round solids, however far off the goal is", function()
  level()
  spawn("rock", 3, 0, { size = { 1, 60 } })
  local orc = spawn("orc", 0, 0, { speed = 100 })
  expect(length(orc, world.path(orc, { 6, 0 }))):to_be_between(61, 63)
  expect(length(orc, world.path(orc, { 500, 0 }))):to_be_between(520, 550)
  orc:go_to({ 500, 0 })
  wait("7s")
  expect({ orc.x, orc.y, h.log() }):to_equal({ 500, 0, "arrived" })
  for _, side in ipairs({ { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } }) do
    spawn("rock", 500 + side[1], side[2], { size = side[1] == 0 and { 3, 1 } or { 1, 3 } })
  end
  expect(orc:go_to({ 510, 0 })):to_be(false)
  expect(world.path({ 510, 0 }, orc)):to_be(nil)
end)

scenario("actors are not in the way, and a solid goal is reached by touching it", function()
  level(".......")
  local orc, chest = spawn("orc", 0.5, 0.5), spawn("rock", 5.5, 0.5, { size = { 1, 1 } })
  local guard = spawn("goblin", 2.5, 0.5, { solid = true })
  expect(orc:go_to(chest)):to_be(true)
  guard:remove()
  wait("2s")
  expect(orc.x):to_be_near(4.8, 0.01)
  expect(h.log()):to_be("arrived")
end)

scenario("a solid that walks is not in its own way", function()
  level(HOOK)
  local boulder = spawn("rock", 1.5, 0.5, { speed = 4 })
  expect(boulder:go_to({ 7.5, 0.5 })):to_be(true)
  wait("3s")
  expect({ boulder.x, boulder.y }):to_equal({ 7.5, 0.5 })
end)

scenario("it finds another way as walls and doors change", function()
  level(HOOK)
  local orc = spawn("orc", 0.5, 1.5)
  orc:go_to({ 8.5, 1.5 })
  wait("10t")
  world.set_tile(4, 0, "floor")
  spawn("rock", 4.5, 3.5, { size = { 1, 1 } })
  wait("2t")
  expect(orc.vy < 0):to_be(true)
  wait("3s")
  expect({ orc.x, h.log() }):to_equal({ 8.5, "arrived" })
end)

scenario("a solid that rolls into the way is noticed", function()
  level(HOOK)
  local orc = spawn("orc", 0.5, 0.5, { speed = 1 })
  spawn("rock", 6.5, 3.5, { size = { 1, 1 }, speed = 4 }):walk_to(4.5, 3.5)
  orc:go_to({ 8.5, 0.5 })
  wait("1s")
  expect(h.log()):to_be("no path")
end)

scenario("the cheapest way goes round mud and out of its way for a road", function()
  level("rrrrrrrrr\n.........\n....m....\n.........")
  local function lowest(path)
    local y = math.huge
    for _, point in ipairs(path) do y = math.min(y, point.y) end
    return y
  end
  expect(lowest(world.path({ 0.5, 2.5 }, { 8.5, 2.5 })) < 1):to_be(true)
  for column = 0, 8 do world.set_tile(column, 0, "floor") end
  expect(length({ 3.5, 2.5 }, world.path({ 3.5, 2.5 }, { 5.5, 2.5 }))):to_be_between(2.2, 4)
end)

scenario("it avoids tiles and things unless there is no other way", function()
  level("...L.....\n...L.....\n.........")
  spawn("thorn", 6, 0.5, { targets = "orc", size = { 0.5, 2 }, charges = "infinite" })
  local orc = spawn("orc", 0.5, 0.5)
  orc:go_to({ 8.5, 0.5 }, { avoid = { "lava", "thorn" } })
  wait("4s")
  expect({ orc.x, orc.health }):to_equal({ 8.5, 100 })
  world.set_tile(3, 2, "lava")
  expect(orc:go_to({ 0.5, 0.5 }, { avoid = { "lava", "thorn" } })):to_be(true)
  wait("4s")
  expect({ orc.x, orc.health }):to_equal({ 0.5, 99 })
end)

scenario("it catches a thing that moves, and ends if that goes", function()
  level(HOOK)
  local orc, prey = spawn("orc", 0.5, 0.5), spawn("player", 5.5, 0.5, { speed = 1 })
  prey:walk_to(8.5, 0.5)
  orc:go_to(prey, { within = 0.5 })
  for _ = 1, 300 do if h.log() == "" then wait("1t") end end
  expect(orc:distance_to(prey)):to_be_between(0.4, 0.5)
  prey:teleport(0.5, 0.5)
  orc:go_to(prey)
  prey:remove()
  wait("1t")
  expect(h.log()):to_be("arrived, no path")
end)

scenario("a follower keeps up, waits while it is shut out, and calls no hook", function()
  level(HOOK)
  local orc, prey = spawn("orc", 0.5, 0.5), spawn("player", 2.5, 0.5)
  orc:go_to(prey, { follow = true, within = 1 })
  wait("1s")
  expect(orc.x):to_be_near(1.5)
  world.set_tile(4, 3, "wall")
  prey:teleport(8.5, 0.5)
  wait("1s")
  expect(orc.vx):to_be(0)
  world.set_tile(4, 3, "floor")
  wait("3s")
  expect(orc:distance_to(prey)):to_be_near(1)
  expect(h.log()):to_be("")
end)

scenario("it finds its way again after a teleport, and another order ends it", function()
  level(HOOK)
  local orc = spawn("orc", 6.5, 0.5)
  orc:go_to({ 8.5, 0.5 }, { follow = true })
  wait("1s")
  orc:teleport(3.5, 0.5)
  wait("3s")
  expect({ orc.x, h.log() }):to_equal({ 8.5, "" })
  orc:walk_to(6.5, 0.5)
  wait("2s")
  expect(orc.x):to_be(6.5)
end)

scenario("what cannot walk is told so", function()
  expect(spawn("rock", 0, 0):go_to({ 1, 1 })):to_be(false)
  expect(h.all("message", "warning")[1]):to_contain("no `speed`")
  local dart = spawn("dart", 5, 5)
  expect(select(2, pcall(dart.go_to, dart, { 1, 1 }))):to_contain("flies straight")
end)

scenario("a crowd of followers settles round its goal, apart and at rest", function()
  level()
  local orcs = {}
  for i = 1, 40 do
    orcs[i] = spawn("orc", -4, 0, { separation = 0.6 })
    orcs[i]:go_to({ 0, 0 }, { follow = true })
  end
  wait("6s")
  expect(closest(orcs)):to_be_between(0.45, 0.7)
  for _, orc in ipairs(orcs) do
    expect(orc:distance_to({ 0, 0 })):to_be_between(0, 3.5)
    expect(math.abs(orc.vx) + math.abs(orc.vy)):to_be_between(0, 0.5)
  end
end)

scenario("all of a crowd get through a door and arrive, and then spread out", function()
  level(HOOK)
  local orcs = {}
  for i = 1, 20 do
    orcs[i] = spawn("orc", 0.5 + i % 4 * 0.5, 0.5 + i // 4 * 0.5, { separation = 0.5 })
    orcs[i]:go_to({ 7, 1.5 })
  end
  wait("8s")
  expect(select(2, h.log():gsub("arrived", ""))):to_be(20)
  expect(closest(orcs)):to_be_between(0.4, 0.6)
end)

scenario("two who meet head on pass each other", function()
  local a, b = spawn("goblin", 0, 0, { separation = 1 }), spawn("goblin", 6, 0, { separation = 1 })
  a:walk_to(6, 0)
  b:go_to({ 0, 0 })
  local least = math.huge
  for _ = 1, 150 do
    wait("1t")
    least = math.min(least, a:distance_to(b))
  end
  expect({ a.x, a.y, b.x, b.y }):to_equal({ 6, 0, 0, 0 })
  expect(least):to_be_between(0.5, 1)
end)

--- The cost from the top left tile to each, by side steps and by diagonals that cut no corner.
local function plain_search(side, weight)
  local costs, open = { [0] = 0 }, { 0 }
  for _, key in ipairs(open) do
    local x, y = key % side, key // side
    for dx = -1, 1 do
      for dy = -1, 1 do
        local from, to, a, b = weight(x, y), weight(x + dx, y + dy), weight(x + dx, y), weight(x, y + dy)
        if to and a and b and math.max(a, b) <= math.max(from, to) then
          local cost, next = costs[key] + math.sqrt(dx * dx + dy * dy) * (from + to) / 2, key + dy * side + dx
          if cost < (costs[next] or math.huge) - 1e-9 then costs[next], open[#open + 1] = cost, next end
        end
      end
    end
  end
  return costs
end

scenario("on random maps a way is there when a plain search finds one, is no dearer, and can be walked", function()
  local side, found, missed = 20, 0, 0
  level((("."):rep(side) .. "\n"):rep(side))
  local function weight(x, y) return ({ floor = 1, mud = 5 })[world.tile(x, y)] end
  for _ = 1, 5 do
    for key = 1, side * side - 1 do
      local roll = math.random()
      world.set_tile(key % side, key // side, roll < 0.25 and "wall" or roll < 0.3 and "water" or roll < 0.45 and "mud" or "floor")
    end
    local costs, walkers = plain_search(side, weight), {}
    for _ = 1, 25 do
      local key = math.random(side * side - 1)
      local goal = { key % side + 0.5, key // side + 0.5 }
      local path = world.path({ 0.5, 0.5 }, goal)
      expect(path ~= nil):to_be(costs[key] ~= nil)
      local cost, x, y = 0, 0.5, 0.5
      for _, to in ipairs(path or {}) do
        for part = 0.005, 1, 0.01 do
          cost = cost + length({ x, y }, { to }) / 100 * weight((x + (to.x - x) * part) // 1, (y + (to.y - y) * part) // 1)
        end
        x, y = to.x, to.y
      end
      if path then
        expect(cost):to_be_between(0, costs[key] * 1.03)
        local orc = spawn("orc", 0.5, 0.5, { speed = 90 })
        orc:go_to(goal)
        found, walkers[orc] = found + 1, goal
      else
        missed = missed + 1
      end
    end
    wait("1s")
    for orc, goal in pairs(walkers) do
      expect({ orc.x, orc.y }):to_equal(goal)
      orc:remove()
    end
  end
  expect(found > 25 and missed > 25):to_be(true)
  expect(h.log():find("blocked")):to_be(nil)
end)

scenario("among random solids a way that is found can be walked", function()
  level((("."):rep(12) .. "\n"):rep(12))
  for i = 1, 60 do
    local size = 0.3 + math.random()
    spawn("rock", 2 + math.random() * 8, math.random() * 12, i % 2 == 0 and { radius = size / 2 } or { size = { size, 1.6 - size } })
  end
  local walkers = {}
  for i = 1, 40 do
    local orc, x, y = spawn("orc", 0.5, 0.3 * i - 0.1, { speed = 12 }), world.free_spot()
    if orc:go_to({ x, y }) then walkers[orc] = { x, y } end
  end
  wait("3s")
  local arrived = 0
  for orc, goal in pairs(walkers) do
    expect({ orc.x, orc.y }):to_equal(goal)
    arrived = arrived + 1
  end
  expect(arrived > 20):to_be(true)
end)

scenario("searches count towards a hook's instructions", { allow_errors = true }, function()
  level((("."):rep(400) .. "\n"):rep(400))
  for _, wall in ipairs({ { 1, 0 }, { 0, 1 } }) do world.set_tile(wall[1], wall[2], "wall") end
  edit("scripts/walker.lua", "function on_spawn(self) for i = 1, 1e9 do world.state.n = i world.path({ 9, 9 }, { 0.5, 0.5 + i / 1e6 }) end end")
  assert(reload())
  spawn("orc", 5, 5)
  expect(world.state.n):to_be_between(10, 2000)
  expect(h.count("script_error")):to_be(1)
end)
