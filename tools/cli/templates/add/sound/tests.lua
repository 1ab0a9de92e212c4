scenario("%name% is heard from where it is played", function()
  world.spawn("%player%", 3, 0):sound("%name%")
  expect(events({ type = "sound", name = "%name%" })[1].x):to_be(3)
end)
