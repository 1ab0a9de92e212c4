scenario("a laser burns whoever walks through it", function()
  world.spawn("laser", 0, 0)
  local player = world.spawn("player", 3, -1)
  player:move(0, 1)
  wait("0.5s")
  expect(player.health):to_be(88)
end)

scenario("a roll passes through a laser", function()
  world.spawn("laser", 0, 0)
  local player = world.spawn("player", 3, -0.6)
  player:move(0, 1)
  player:act("roll")
  wait("0.5s")
  expect(player.y):to_be_above(1)
  expect(player.health):to_be(100)
end)

scenario("a blinking laser is dark for 0.8 s, flickers for 0.3 s, and burns for 1.2 s", function()
  local laser = world.spawn("blinking_laser", 0, 0)
  for _ = 1, 2 do
    wait("1s")
    expect(laser.armed):to_be(false)
    wait("0.2s")
    expect(laser.armed):to_be(true)
    wait("1.1s")
  end
end)

scenario("a turning laser comes round every 9 s", function()
  world.spawn("turning_laser", 0, 0)
  local player = world.spawn("player", 0, 3)
  wait("10s")
  expect(player.health):to_be(88)
  wait("2s")
  expect(player.health):to_be(76)
end)

scenario("a barrier falls with the third crystal", function()
  local barrier = world.spawn("barrier", 0, 0)
  for nth = 1, 3 do
    expect(barrier.alive):to_be(true)
    world.spawn("crystal", nth, 0):damage(30)
    wait("1t")
  end
  expect(barrier.alive):to_be(false)
end)

scenario("two urns in five hold a heart", function()
  for nth = 1, 200 do
    world.spawn("urn", nth, 0):damage(1)
  end
  expect(#world.find({ tag = "health_up" })):to_be_between(60, 100)
end)
