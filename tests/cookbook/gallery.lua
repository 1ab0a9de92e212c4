local function nearest(tag, thing)
  return world.find({ near = thing, tag = tag })[1]
end

--- Pulls the lever that is nearest to `thing`.
local function pull_lever_by(thing)
  nearest("lever", thing):interact(nearest("player"))
end

scenario("the gallery starts safe, with its checkpoint a step away", { level = "gallery" }, function()
  local player = nearest("player")
  wait("2s")
  player:move(0, -1)
  wait("0.2s")
  expect(world.state.checkpoint):to_be(nearest("checkpoint"))
  expect(player.health):to_be(100)
end)

scenario("the gallery's levers light the hay and the TNT", { level = "gallery" }, function()
  pull_lever_by(nearest("hay"))
  pull_lever_by(nearest("tnt"))
  wait("8s")
  expect(nearest("hay")):to_be(nil)
  expect(nearest("tnt")):to_be(nil)
end)

scenario("the gallery's doors can be opened", { level = "gallery" }, function()
  local player, boulder = nearest("player"), nearest("boulder")
  local by_lever, by_plates = table.unpack(world.find({ tag = "door" }))
  pull_lever_by(by_lever)
  expect(by_lever.solid):to_be(false)

  boulder:interact(player)
  wait("1.5s")
  expect(by_plates.solid):to_be(true)
  local plate = world.find({ near = boulder, tag = "plate" })[2]
  player:teleport(plate.x, plate.y)
  wait("1t")
  expect(by_plates.solid):to_be(false)
end)

scenario("the gallery's creeps reach their burrow unhurt, and its bubble stays in", { level = "gallery" }, function()
  local bubble = nearest("bubble")
  local home = { bubble.x, bubble.y }
  wait("15s")
  expect(#events({ type = "removed", name = "creep", reason = "removed" })):to_be_above(0)
  expect(#events({ type = "died" })):to_be(0)
  expect(bubble:distance_to(home)):to_be_below(3.5)
end)
