-- Recipes that turn, bounce and fan out.

local function all(tag)
  return world.find({ tag = tag })
end

scenario("the ball swings out to 3.5 on its chain, hurts for 3 a turn, and rests", function()
  local post = world.spawn("ball_and_chain", 0, 0)
  local player = world.spawn("player", 3.5, 0)
  wait("2s")
  local ball = all("iron_ball")[1]
  expect(ball:distance_to(post)):to_be_near(3.5)
  expect(post.reach):to_be_near(3.2)
  expect(player.health):to_be(94)
  wait("2s")
  for _ = 1, 4 do
    expect(ball:distance_to(post)):to_be_near(0)
    wait("0.5s")
  end
end)

scenario("a bubble is still bouncing after a minute, and takes what magic there is", function()
  for _, side in ipairs({ { 2, 0 }, { -2, 0 }, { 0, 2 }, { 0, -2 } }) do
    world.spawn("rock", side[1], side[2], { size = side[1] == 0 and { 5, 1 } or { 1, 5 } })
  end
  local player = world.spawn("player", 1, 1)
  player:give("magic", 3)
  local bubble = world.spawn("bubble", 0, 0)
  wait("0.25s")
  expect({ player.health, player:count("magic") }):to_equal({ 98, 0 })
  player:remove()
  wait("60s")
  expect(bubble.alive):to_be(true)
  expect(bubble:distance_to({ 0, 0 })):to_be_below(2)
end)

scenario("the turning beam finds its mark while it rests, and then burns all in line", function()
  local beam = world.spawn("turning_beam", 0, 0)
  local near, far = world.spawn("player", 2, 2), world.spawn("player", 4, 4)
  wait("89t")
  expect(beam.facing):to_be_near(45)
  expect(near.health):to_be(100)
  wait("240t")
  expect({ near.health, far.health }):to_equal({ 54, 54 })
  wait("81t")
  far:remove()
  near:teleport(-2, 2)
  wait("1s")
  expect(beam.facing):to_be_near(75)
end)

scenario("a fire cone grows with its charge, and spares those behind cover", function()
  world.spawn("rock", 2, 0)
  for charge, name in ipairs({ "fire_cone", "fire_cone_2", "fire_cone_3" }) do
    local players = {}
    for i, at in ipairs({ { 4, 1.5 }, { 5, 3.2 }, { 6, 5.5 }, { 4, 0 } }) do
      players[i] = world.spawn("player", at[1], at[2])
    end
    world.spawn(name, 0, 0)
    wait("1t")
    for i, player in ipairs(players) do
      expect(player.health < 100):to_be(i <= charge)
      player:remove()
    end
  end
end)

scenario("circle fire is a ring that drifts off as one", function()
  world.spawn("circle_fire", 0, 0):trigger()
  local shots = all("ring_shot")
  expect(#shots):to_be(18)
  expect(shots[2].facing - shots[1].facing):to_be_near(20)
  wait("1s")
  for _, shot in ipairs(shots) do
    expect(shot.speed):to_be(3)
    expect(shot.facing):to_be_near(shots[1].facing)
  end
  expect(shots[1]:distance_to(shots[10])):to_be_near(1.2)
end)

scenario("a crate that is pushed into a tripwire lets the player by", function()
  local wire = world.spawn("tripwire", 0, 0)
  world.spawn("crate", 1, 1)
  local player = world.spawn("player", 1, 1.45)
  player:walk_to(1, 0.45)
  wait("1s")
  expect(wire.reach):to_be_near(0.75)
  player:go_to({ 2, -1 }, { avoid = "tripwire" })
  wait("2s")
  expect({ player.y, player.health }):to_equal({ -1, 100 })
  player:teleport(0.4, 0)
  wait("1t")
  expect(player.health):to_be(90)
end)

scenario("three blocks on their plates open the door", function()
  local door = world.spawn("door", 9, 0, { listens = "gate", params = { needs = 3 } })
  local player = world.spawn("player", 0, 0)
  for row = 1, 3 do
    world.spawn("block_plate", 2, row, { sends = "gate" })
    world.spawn("block", 1, row)
    expect(door.solid):to_be(true)
    player:teleport(0.5, row)
    player:walk_to(1.55, row)
    wait("0.5s")
  end
  expect(door.solid):to_be(false)
end)

scenario("a guard patrols, overlooks whoever is behind him, chases, and gives up", function()
  local guard = world.spawn("guard", 0, 0)
  local player = world.spawn("player", -1.5, 0.5)
  wait("1.3s")
  expect(guard.x):to_be_near(1.95)
  wait("4s")
  expect(guard:distance_to(player)):to_be_near(0.5)
  player:teleport(-1.5, 30)
  wait("1.9s")
  expect(guard.y):to_be_above(2.5)
  wait("5s")
  expect(guard.y):to_be_near(0)
  expect(guard.x):to_be_between(0, 2)
end)
