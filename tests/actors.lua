local function bananas_thrown()
  return #events({ type = "spawned", name = "banana" })
end

scenario("the player has 100 health and 10 attack, and walks 4 units a second", function()
  local player = world.spawn("player", 0, 0)
  expect(player.health):to_be(100)
  expect(player:stat("attack")):to_be(10)
  player:move(1, 0)
  wait("1s")
  expect(player.x):to_be_near(4, 1e-6)
end)

scenario("goblins and monkeys are tagged npc", function()
  assert(world.spawn("goblin", 0, 0):has_tag("npc"))
  assert(world.spawn("monkey", 0, 0):has_tag("npc"))
end)

scenario("a goblin walks its beat, rests, and comes back", function()
  local goblin = world.spawn("goblin", 1, 1, { params = { dx = 0, dy = 3 } })
  for _ = 1, 2 do
    wait("2.5s")
    expect(goblin.y):to_be(4)
    wait("3s")
    expect(goblin.y):to_be(1)
    wait("0.5s")
  end
end)

scenario("a goblin turns back at whatever blocks its beat", function()
  local goblin = world.spawn("goblin", 0, 0)
  world.spawn("rock", 1.5, 0)
  wait("1s")
  expect(goblin.x):to_be_near(1.05, 0.02)
  wait("2s")
  expect(goblin.x):to_be(0)
end)

scenario("a monkey throws a banana each second at a player within 5 units", function()
  world.spawn("monkey", 0, 0)
  local player = world.spawn("player", 5, 0)
  for second = 1, 4 do
    wait("1s")
    expect(bananas_thrown()):to_be(second)
  end
  expect(player.health):to_be(98) -- the other three are still in the air
end)

scenario("a monkey leaves alone goblins, and players who are further off", function()
  world.spawn("monkey", 0, 0)
  world.spawn("goblin", 1, 0)
  world.spawn("player", 5.1, 0)
  wait("3s")
  expect(bananas_thrown()):to_be(0)
end)

scenario("a dead monkey throws no more", function()
  local monkey = world.spawn("monkey", 0, 0)
  world.spawn("player", 3, 0)
  wait("59t")
  monkey:damage("100%")
  wait("3s")
  expect(bananas_thrown()):to_be(0)
end)
