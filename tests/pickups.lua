--- A player with 40 health, so that there is room to heal.
local function wounded_player()
  local player = world.spawn("player", 0, 0)
  player:set_health(40)
  return player
end

local function pick_up(player, name)
  local pickup = world.spawn(name, player.x, player.y)
  wait("1t")
  expect(pickup.alive):to_be(false)
end

scenario("health_up heals 20", function()
  local player = wounded_player()
  pick_up(player, "health_up")
  expect(player.health):to_be(60)
end)

scenario("health_down deals 20", function()
  local player = wounded_player()
  pick_up(player, "health_down")
  expect(player.health):to_be(20)
end)

scenario("a regeneration potion heals 50 over 5 s", function()
  local player = wounded_player()
  pick_up(player, "regeneration_potion")
  for _, health in ipairs({ 40, 50, 60, 70, 80, 90, 90 }) do
    expect(player.health):to_be(health)
    wait("1s")
  end
end)

scenario("a speed potion gives x 1.5 for 5 s", function()
  local player = world.spawn("player", 0, 0)
  pick_up(player, "speed_potion")
  player:move(1, 0)
  wait("5s")
  expect(player.x):to_be_near(30, 1e-6)
  expect(player.speed):to_be(4)
end)

scenario("a second speed potion adds its time, not its speed", function()
  local player = world.spawn("player", 0, 0)
  pick_up(player, "speed_potion")
  wait("119t")
  pick_up(player, "speed_potion")
  expect(player.speed):to_be(6)
  expect(player:status("hasted").remaining):to_be(8)
end)

for pickup, popup in pairs({
  health_up = "positive",
  health_down = "negative",
  regeneration_potion = "positive",
  speed_potion = "faster",
}) do
  scenario(("%s shows the %s popup, rising 3 units in 1.5 s"):format(pickup, popup), function()
    pick_up(wounded_player(), pickup)
    wait("0.5s")
    expect(popups()[1].name):to_be(popup)
    expect(popups()[1].y):to_be_near(-1, 1e-6)
    wait("59t")
    expect(#popups()):to_be(1)
    wait("1t")
    expect(#popups()):to_be(0)
  end)
end

scenario("popups that overlap each run their full course", function()
  local player = wounded_player()
  pick_up(player, "health_up")
  wait("59t")
  pick_up(player, "health_up")
  expect(#popups()):to_be(2)
  wait("1s")
  expect(#popups()):to_be(1)
  expect(popups()[1].y):to_be_near(-2, 1e-6)
end)

scenario("a new popup is one table", function()
  edit("content/cheer.toml", '[popup.cheer]\ntext = "Hooray!"')
  assert(reload())
  world.spawn("player", 0, 0):popup("cheer")
  expect(popups()[1].name):to_be("cheer")
end)
