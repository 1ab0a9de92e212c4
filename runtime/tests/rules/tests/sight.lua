local h = require("helpers")
local spawn = world.spawn

local function sees(from, tag) return #world.find({ near = from, tag = tag, in_sight = true }) > 0 end

scenario("a thing blocks sight while it is solid", function()
  local goblin, door = spawn("goblin", 0, 0), spawn("rock", 30, 0, { health = 1, when_dead = "stay" })
  spawn("player", 60, 0)
  expect(sees(goblin, "player")):to_be(false)
  door.solid = false
  expect(sees(goblin, "player")):to_be(true)
  door.solid = true
  expect(sees({ 0, 0 }, "player")):to_be(false)
  door:damage(1)
  expect(sees(goblin, "player")):to_be(true)
end)

scenario("`blocks_sight` overrules that, and actors and projectiles need it to block", function()
  local goblin = spawn("goblin", 0, 0)
  spawn("player", 4, 0)
  local function blocks(name, keys)
    local thing = spawn(name, 2, 0, keys)
    local seen = sees(goblin, "player")
    thing:remove()
    return not seen
  end
  expect(blocks("rock", { blocks_sight = false })):to_be(false)
  expect(blocks("marker", { blocks_sight = true })):to_be(true)
  expect(blocks("marker", { solid = true })):to_be(true)
  expect(blocks("goblin", { solid = true })):to_be(false)
  expect(blocks("dart", { solid = true })):to_be(false)
  expect(blocks("goblin", { blocks_sight = true })):to_be(true)
end)

scenario("neither end blocks, nor the solid that one is set in; smoke hides whoever is in it", function()
  local rock = spawn("rock", 0, 0)
  spawn("tree", 3, 0)
  expect({ sees(rock, "tree"), sees({ 0.1, 0 }, "tree"), sees(spawn("marker", 0, 0), "tree") }):to_equal({ true, true, true })
  spawn("player", 0, 3)
  spawn("marker", 0, 3, { radius = 1, blocks_sight = true, tags = { "smoke" } })
  expect({ sees(rock, "smoke"), sees(rock, "player") }):to_equal({ true, false })
end)

scenario("no sight slips between two things that touch", function()
  spawn("rock", 2, 0.25)
  spawn("rock", 2, -0.25)
  spawn("player", 4, 0)
  expect(sees({ 0, 0 }, "player")):to_be(false)
end)

scenario("a moving screen blocks where it is now", function()
  spawn("player", 4, 0)
  spawn("rock", 2, -2, { speed = 2 }):move(0, 1)
  wait("0.5s")
  expect(sees({ 0, 0 }, "player")):to_be(true)
  wait("0.5s")
  expect(sees({ 0, 0 }, "player")):to_be(false)
end)

scenario("a blast in sight hits the crate, and spares who is behind it", function()
  local crate, covered, exposed = spawn("rock", 1, 0, { health = 9 }), spawn("player", 2, 0), spawn("player", 0, 2)
  spawn("thorn", 0, 0, { solid = true, area = 3, in_sight = true, targets = { "player", "rock" } }):trigger()
  expect({ crate.health, covered.health, exposed.health }):to_equal({ 8, 100, 99 })
end)

scenario("an area takes the bodies that overlap it, not those that touch it; a search goes by centres", function()
  for _, area in ipairs({ 1, { 2, 2 } }) do
    local giant, inside = spawn("player", 0, 2.9, { radius = 2 }), spawn("player", 1.19, 0)
    local touching = spawn("player", -1.2, 0)
    spawn("thorn", 0, 0, { area = area, trigger = "none" }):trigger()
    expect({ giant.health, inside.health, touching.health }):to_equal({ 99, 99, 100 })
  end
  expect(#world.find({ near = { 0, 0 }, radius = 1, tag = "player" })):to_be(0)
end)

scenario("an area catches one who is through it within the tick", function()
  local player = spawn("player", -5, 0, { speed = 600 })
  spawn("thorn", 0, 0, { area = 1 })
  player:move(1, 0)
  wait("1t")
  expect({ player.x, player.health }):to_equal({ 5, 99 })
end)

scenario("a sensing mover passes over non-targets without a word, but for the player", function()
  spawn("goblin", 0, 0)
  spawn("goblin", 0, 0, { tags = { "prey", "flying" } })
  local player = spawn("player", 0, 0)
  local keys = { targets = { "prey" }, ignores = { "flying" } }
  local fixed = spawn("thorn", 0, 0, keys)
  keys.speed = 0
  local mover = spawn("thorn", 0, 0, keys)
  wait("2t")
  expect(h.all("target", "skipped", { thing = mover })):to_equal({ player })
  expect(h.count("skipped", { thing = fixed })):to_be(3)
end)

scenario("a sensing mover notices one who becomes a target where they stand", function()
  h.define([[
    [status.marked]
    duration = "5t"
    grants = ["prey"]
    [status.aloft]
    duration = "5t"
    grants = ["flying"]
  ]])
  local marked, aloft = spawn("goblin", 0, 0), spawn("goblin", 0, 0, { tags = { "prey" } })
  aloft:apply_status("aloft")
  spawn("thorn", 0, 0, { speed = 0, charges = 9, targets = { "prey" }, ignores = { "flying" } })
  wait("2t")
  marked:apply_status("marked")
  wait("10t")
  expect({ h.all("target", "damaged"), h.ticks("damaged"), h.ticks("exited") }):to_equal({ { marked, aloft }, { 3, 6 }, { 8 } })
end)

scenario("movers find their targets however many tags they go by", function()
  for n = 1, 40 do
    spawn("goblin", n, 0, { tags = { "team" .. n } }):move(0, 1)
    spawn("thorn", n, 1, { speed = 0, targets = { "team" .. n }, ignores = { "team" .. n + 1 } })
  end
  wait("1s")
  expect(h.count("damaged")):to_be(40)
end)
