scenario("the water of %name% stops the player", { level = "%name%" }, function()
  local player = world.find({ tag = "player" })[1]
  player:move(1, 0)
  wait("2s")
  expect(player.x):to_be_near(3.25, 0.25)
end)
