-- A search takes one of several roads, by how many things have the tag and how many are near. All lead to one answer.
local helpers = require("helpers")

local CONTENT = [[
[status.soaked]
grants = ["wet", "npc"]
[trap.gate]
charges = "infinite"
effects = [{ teleport = "beacon" }]
]]

local function distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

local function by_hand(near, radius, tag)
  local found = {}
  for _, thing in ipairs(world.find()) do
    if thing ~= near and thing:has_tag(tag) and distance(thing, near) <= radius then found[#found + 1] = thing end
  end
  table.sort(found, function(a, b) return distance(a, near) < distance(b, near) end)
  return found
end

local function somewhere(name, reach, keys)
  return world.spawn(name, reach * (2 * math.random() - 1), reach * (2 * math.random() - 1), keys)
end

scenario("find by tag agrees with going through every thing, for rare and common tags, own and granted", function()
  helpers.define(CONTENT)
  local crowd = {}
  for i = 1, 200 do
    crowd[i] = somewhere(({ "goblin", "rock", "thorn", "player", "dart" })[i % 5 + 1], 20)
    if i % 7 == 0 then crowd[i]:apply_status("soaked") end
  end
  somewhere("marker", 20)
  for i = 1, 200, 20 do
    crowd[i + 6]:remove_status("soaked")
    crowd[i + 13]:remove()
    for _, tag in ipairs({ "npc", "wet", "marker", "obstacle", "projectile" }) do
      for _, radius in ipairs({ 3, 12, 1000 }) do
        expect(world.find({ near = crowd[i], radius = radius, tag = tag })):to_equal(by_hand(crowd[i], radius, tag))
      end
    end
  end
end)

scenario("a teleport to a tag goes to the nearest, however far that is", function()
  helpers.define(CONTENT)
  for _, reach in ipairs({ 2, 10, 60, 200, 5000 }) do
    world.spawn("gate", 0, 0)
    for _ = 1, 12 do somewhere("marker", reach, { tags = "beacon" }) end
    local player = world.spawn("player", 0, 0)
    local nearest = by_hand(player, math.huge, "beacon")[1]
    wait("1t")
    expect({ player.x, player.y }):to_equal({ nearest.x, nearest.y })
    for _, thing in ipairs(world.find()) do thing:remove() end
  end
end)

scenario("a tag of a thing's own is found once while it is granted too, and after that grant ends", function()
  helpers.define(CONTENT)
  local goblin = world.spawn("goblin", 0, 0)
  goblin:apply_status("soaked")
  expect({ world.find({ tag = "npc" }), world.find({ tag = "wet" }) }):to_equal({ { goblin }, { goblin } })
  goblin:remove_status("soaked")
  expect({ world.find({ tag = "npc" }), world.find({ tag = "wet" }) }):to_equal({ { goblin }, {} })
end)
