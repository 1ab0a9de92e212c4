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

for name, yields in pairs({
  tree = { wood = 20 },
  rock = { stone = 20 },
  pillar = { stone = 30 },
  fence = { wood = 5 },
  vine = { wood = 5 },
  spiky_bush = { wood = 20 },
  geyser = { stone = 10 },
  knockback_tower = { gold = 20 },
  speed_artefact = { gold = 1 },
  shell = { gold = 10 },
}) do
  local resource = assert(next(yields))
  local amount = yields[resource]
  scenario(("%s yields %d %s"):format(name, amount, resource), function()
    local player, obstacle = world.spawn("player", 0, 0), world.spawn(name, 1, 0)
    expect(obstacle:harvest(player)):to_equal(yields)
    expect(player:count(resource)):to_be(amount)
    expect(obstacle.alive):to_be(false)
  end)
end

for _, name in ipairs({ "tree", "rock", "pillar", "fence", "speed_artefact" }) do
  scenario(name .. " stops an actor, who can slide round it", function()
    local player = world.spawn("player", 0, 0)
    world.spawn(name, 1, 0)
    player:move(1, 0)
    wait("1s")
    expect(player.x):to_be_near(TOUCHING, 0.02)
    player:move(1, 1)
    wait("1s")
    expect(player.x):to_be_above(2)
    expect(player.health):to_be(100)
  end)
end

scenario("a shell is in nobody's way", function()
  local player = world.spawn("player", 0, 0)
  world.spawn("shell", 1, 0)
  player:move(1, 0)
  wait("1s")
  expect(player.x):to_be_near(4, 1e-6)
end)

scenario("a vine halves the speed of any actor, until it leaves", function()
  local player, monkey = world.spawn("player", 0, 0), world.spawn("monkey", 0, 0)
  world.spawn("vine", 0, 0)
  wait("1t")
  expect(player.speed):to_be(2)
  expect(monkey.speed):to_be(2)
  player:move(1, 0)
  wait("0.5s")
  expect(player.speed):to_be(4)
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

for _, actor in ipairs({ "player", "monkey" }) do
  scenario("a spiky bush deals a " .. actor .. " 1 and throws it back 1", function()
    local walker = bump(actor, "spiky_bush")
    expect(walker.health):to_be(walker.max_health - 1)
    expect(walker.x):to_be_near(TOUCHING - 1, 0.02)
  end)

  scenario("a geyser deals a " .. actor .. " 1 and leaves it standing", function()
    local walker = bump(actor, "geyser")
    expect(walker.health):to_be(walker.max_health - 1)
    expect(walker.x):to_be_near(TOUCHING, 0.02)
  end)

  scenario("a knockback tower throws a " .. actor .. " back 1, unhurt", function()
    local walker = bump(actor, "knockback_tower")
    expect(walker.health):to_be(walker.max_health)
    expect(walker.x):to_be_near(TOUCHING - 1, 0.02)
  end)
end

scenario("whoever uses contact_damage can set its numbers", function()
  local player = world.spawn("player", 0, 0)
  local effects = { { effect = "contact_damage", params = { amount = 6, knockback = 2 } } }
  world.spawn("shell", 0.25, 0, { effects = effects })
  wait("0.5s")
  expect(player.health):to_be(94)
  expect(player.x):to_be_near(-2, 1e-6)
end)
