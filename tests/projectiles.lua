--- Shoots from the origin at `mark`, and returns the projectile.
local function shoot(name, mark)
  return world.spawn("shell", 0, 0):shoot(name, { at = mark })
end

local function wait_for_end(projectile)
  wait_until(function()
    return not projectile.alive
  end)
end

for name, speed in pairs({ banana = 2, electric_orb = 5, hive = 10, poison_arrow = 8 }) do
  scenario(("%s flies %d units a second"):format(name, speed), function()
    local projectile = shoot(name, world.spawn("player", 15, 0))
    wait("1s")
    expect(projectile.x):to_be_near(speed, 1e-6)
  end)
end

scenario("a banana deals 2", function()
  local player = world.spawn("player", 2, 0)
  wait_for_end(shoot("banana", player))
  expect(player.health):to_be(98)
end)

-- A player's radius is 0.2, so the banana reaches 0.425 ahead and 0.3 to the side.
scenario("a banana's body is 0.45 x 0.2", function()
  local grazed, missed = world.spawn("player", 1, 0.28), world.spawn("player", 0.5, -0.32)
  wait_for_end(shoot("banana", { 2, 0 }))
  local reached, short = world.spawn("player", -2.41, 0), world.spawn("player", 3.44, 0)
  wait_for_end(shoot("banana", { -2, 0 }))
  grazed:teleport(0, 5)
  wait_for_end(shoot("banana", { 3, 0 }))
  expect(grazed.health):to_be(98)
  expect(missed.health):to_be(100)
  expect(reached.health):to_be(98)
  expect(short.health):to_be(100)
end)

scenario("an electric orb paralyses for 2 s and does no damage", function()
  local player = world.spawn("player", 2, 0)
  wait_for_end(shoot("electric_orb", player))
  wait("119t")
  expect(player.speed):to_be(0)
  wait("1t")
  expect(player.speed):to_be(4)
  expect(player.health):to_be(100)
end)

scenario("a second orb starts the 2 s again", function()
  local player = world.spawn("player", 2, 0)
  wait_for_end(shoot("electric_orb", player))
  wait("1s")
  wait_for_end(shoot("electric_orb", player))
  expect(#player:statuses()):to_be(1)
  expect(player:status("paralysed").remaining):to_be(2)
end)

scenario("a hive follows a player who runs, and deals 10", function()
  local player = world.spawn("player", 5, 0)
  player:move(0, 1)
  wait_for_end(shoot("hive", player))
  expect(player.health):to_be(90)
end)

scenario("a poison arrow deals 20 over 2 s", function()
  local player = world.spawn("player", 2, 0)
  wait_for_end(shoot("poison_arrow", player))
  for _, health in ipairs({ 100, 90, 80, 80 }) do
    expect(player.health):to_be(health)
    wait("1s")
  end
end)

scenario("a storm coil leaves its victim time to get away", function()
  local player = world.spawn("player", 1, 0)
  world.spawn("storm_coil", 0, 0)
  wait("1s")
  expect(player.speed):to_be(0)
  player:move(1, 0)
  wait("5s")
  expect(#events({ type = "spawned", name = "electric_orb" })):to_be(1)
end)

scenario("a wasp nest stings every 3 s while a player stays near", function()
  local player = world.spawn("player", 1, 0)
  world.spawn("wasp_nest", 0, 0)
  wait("7s")
  expect(player.health):to_be(70)
end)

scenario("an arrow slit shoots the way it faces, once a player is near", function()
  local player = world.spawn("player", 0, 3)
  world.spawn("arrow_slit", 0, 0)
  wait("3s")
  expect(#events({ type = "triggered" })):to_be(0)
  player:teleport(0, 2)
  wait("1.4s")
  expect(#events({ type = "triggered", target = player })):to_be(1)
end)
