scenario("the patch holds", function()
  expect(world.spawn("%thing%", 0, 0):has_tag("%tag%")):to_be(true)
end)
