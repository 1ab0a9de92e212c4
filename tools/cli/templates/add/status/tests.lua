scenario("%name% slows, and deals 6 in all", function()
  local player = world.spawn("%player%", 0, 0)
  local speed = player.speed
  player:apply_status("%name%")
  expect(player.speed):to_be(speed / 2)
  wait("3s")
  expect(player.health):to_be(player.max_health - 6)
  expect(player.speed):to_be(speed)
end)
