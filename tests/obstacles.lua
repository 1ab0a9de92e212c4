-- Walking right from 0, an actor touches an obstacle at 1 when it has come this far.
local TOUCHING = 0.55

--- Walks a new actor into a new obstacle, lets go on touching it, and waits for any knockback.
local function bump(actor, obstacle)
  local walker = world.spawn(actor, 0, 0)
  world.spawn(obstacle, 1, 0)
  walker:move(1, 0)
  wait_until(function()
    return #events({ type = "triggered", target = walker }) > 0
  end)
  walker:move(0, 0)
  wait("0.5s")
  return walker
end

local function expect_yields(name, yields)
  local player, obstacle = world.spawn("player", 0, 9), world.spawn(name, 1, 9)
  expect(obstacle:harvest(player)):to_equal(yields)
  expect(player:resources()):to_equal(yields)
  expect(obstacle.alive):to_be(false)
end

--- It stops an actor, who can slide round it.
local function expect_to_divert(name)
  local player = world.spawn("player", 0, 0)
  world.spawn(name, 1, 0)
  player:move(1, 0)
  wait("1s")
  expect(player.x):to_be_near(TOUCHING, 0.02)
  player:move(1, 1)
  wait("1s")
  expect(player.x):to_be_above(2)
  expect(player.health):to_be(100)
end

scenario("a tree is in the way, and yields 20 wood", function()
  expect_to_divert("tree")
  expect_yields("tree", { wood = 20 })
end)

scenario("a rock is in the way, and yields 20 stone", function()
  expect_to_divert("rock")
  expect_yields("rock", { stone = 20 })
end)

scenario("a pillar is in the way, and yields 30 stone", function()
  expect_to_divert("pillar")
  expect_yields("pillar", { stone = 30 })
end)

scenario("a fence is in the way, and yields 5 wood", function()
  expect_to_divert("fence")
  expect_yields("fence", { wood = 5 })
end)

scenario("a speed artefact is in the way, and yields 1 gold", function()
  expect_to_divert("speed_artefact")
  expect_yields("speed_artefact", { gold = 1 })
end)

scenario("a shell is in nobody's way, and yields 10 gold", function()
  local player = world.spawn("player", 0, 0)
  world.spawn("shell", 1, 0)
  player:move(1, 0)
  wait("1s")
  expect(player.x):to_be_near(4, 1e-6)
  expect_yields("shell", { gold = 10 })
end)

scenario("a vine halves the speed of whoever is in it, and yields 5 wood", function()
  local player = world.spawn("player", 0, 0)
  world.spawn("vine", 0, 0)
  wait("1t")
  expect(player.speed):to_be(2)
  player:move(1, 0)
  wait("0.5s")
  expect(player.speed):to_be(4)
  expect_yields("vine", { wood = 5 })
end)

scenario("a speed artefact gives players x 1.4 in a zone four times its size", function()
  world.spawn("speed_artefact", 0, 0)
  local inside, outside = world.spawn("player", 1.15, 0), world.spawn("player", 1.25, 0)
  local monkey = world.spawn("monkey", -1, 0)
  wait("1t")
  expect(inside.speed):to_be_near(5.6, 1e-9)
  expect(outside.speed):to_be(4)
  expect(monkey.speed):to_be(4)
end)

scenario("a spiky bush deals 1 and throws back 1, and yields 20 wood", function()
  local player = bump("player", "spiky_bush")
  expect(player.health):to_be(99)
  expect(player.x):to_be_near(TOUCHING - 1, 0.02)
  expect_yields("spiky_bush", { wood = 20 })
end)

scenario("a geyser deals 1 and throws nobody, and yields 10 stone", function()
  local player = bump("player", "geyser")
  expect(player.health):to_be(99)
  expect(player.x):to_be_near(TOUCHING, 0.02)
  expect_yields("geyser", { stone = 10 })
end)

scenario("a knockback tower throws back 1 and does no harm, and yields 20 gold", function()
  local player = bump("player", "knockback_tower")
  expect(player.health):to_be(100)
  expect(player.x):to_be_near(TOUCHING - 1, 0.02)
  expect_yields("knockback_tower", { gold = 20 })
end)

for obstacle, outcome in pairs({
  spiky_bush = { damage = 1, thrown = 1 },
  geyser = { damage = 1, thrown = 0 },
  knockback_tower = { damage = 0, thrown = 1 },
}) do
  scenario(obstacle .. " acts on a monkey as on a player", function()
    local monkey = bump("monkey", obstacle)
    expect(monkey.health):to_be(monkey.max_health - outcome.damage)
    expect(monkey.x):to_be_near(TOUCHING - outcome.thrown, 0.02)
  end)
end

scenario("a vine slows a monkey too", function()
  local monkey = world.spawn("monkey", 0, 0)
  world.spawn("vine", 0, 0)
  wait("1t")
  expect(monkey.speed):to_be(2)
end)

scenario("whoever uses contact_damage can set its numbers", function()
  local player = world.spawn("player", 0, 0)
  local effects = { { effect = "contact_damage", params = { amount = 6, knockback = 2 } } }
  world.spawn("shell", 0.25, 0, { effects = effects })
  wait("0.5s")
  expect(player.health):to_be(94)
  expect(player.x):to_be_near(-2, 1e-6)
end)
