local function the_player()
  return world.find({ tag = "player" })[1]
end

scenario("a narrator shows a new goal on each progress", function()
  world.spawn("player", 0, 0)
  world.spawn("narrator", 0, 0, { params = { goals = { "Go in", "Get out" } } })
  expect(hud("goal").text):to_be("Go in")
  world.signal("progress")
  expect(hud("goal").text):to_be("Get out")
end)

scenario("a hint shows while the player is near", function()
  local player = world.spawn("player", 0, 0)
  world.spawn("hint", 0, 0, { params = { text = "Mind the gap" } })
  wait("1t")
  expect(hud("hint").text):to_be("Mind the gap")
  player:move(1, 0)
  wait("1s")
  expect(hud("hint")):to_be(nil)
end)

scenario("the stairs turn back whoever has no sword", function()
  local player = world.spawn("player", 0, 0)
  local stairs = world.spawn("stairs", 0, 0)
  wait("1t")
  expect(popups()[1].text):to_be("Not without a sword!")
  expect(stairs.armed and player.alive):to_be(true)
end)

scenario("a sword is picked up, and says how it is swung", function()
  local player = world.spawn("player", 0, 0)
  world.spawn("sword", 0, 0)
  wait("1t")
  expect(player:count("sword")):to_be(1)
  expect(hud("lesson").text):to_contain("swings")
  wait("4s")
  expect(hud("lesson")):to_be(nil)
end)

scenario("whoever falls can try that floor again, whole and armed", { level = "throne" }, function()
  for _ = 1, 2 do
    world.find({ tag = "warden" })[1]:damage(100)
    the_player():damage("100%")
    expect(wait_until(screen).title):to_be("You fell")
    choose("Try again")
    wait("2t")
    expect({ world.level, the_player().health, the_player():count("sword") }):to_equal({ "throne", 100, 1 })
    expect(world.find({ tag = "warden" })[1].health):to_be(600)
    expect(hud("boss")):to_be(nil)
  end
  expect(world.state.falls):to_be(2)
end)

scenario("no screen comes for a player who is revived at once", { level = "main" }, function()
  local player = the_player()
  player:damage("100%")
  wait("0.5s")
  player:revive()
  wait("2s")
  expect(screen()):to_be(nil)
end)

for _, level in ipairs({ "barracks", "gauntlet", "throne" }) do
  scenario("nothing hurts a player who stands at the start of " .. level, { level = level }, function()
    wait("10s")
    expect(the_player().health):to_be(100)
  end)
end
