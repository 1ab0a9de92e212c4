--- Expects `thing` to show each of these cells of `image` in turn, for `ticks` each.
local function expect_frames(thing, image, cells, ticks)
  for _, cell in ipairs(cells) do
    for _ = 1, ticks do
      expect(thing.frame.image):to_be(image)
      expect(thing.frame.index):to_be(cell)
      wait("1t")
    end
  end
end

local function set_off(trap)
  world.spawn("player", trap.x, trap.y)
  wait("1t")
end

scenario("an armed freeze trap shows its first frame", function()
  expect_frames(world.spawn("freeze", 0, 0), "art/freeze.png", { 0 }, 120)
end)

scenario("the ice grows for 1.3 s, holds for 0.5 s, breaks for 0.7 s and is gone", function()
  local trap = world.spawn("freeze", 0, 0)
  set_off(trap)
  expect_frames(trap, "art/freeze.png", { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 }, 6)
  expect_frames(trap, "art/freeze.png", { 12 }, 30)
  expect_frames(trap, "art/freeze.png", { 13, 14, 15, 16, 17, 18, 19 }, 6)
  expect(trap.alive):to_be(false)
end)

scenario("the flame ignites for 0.4 s and then loops", function()
  local trap = world.spawn("burn", 0, 0)
  expect_frames(trap, "art/burn_start.png", { 0, 1, 2, 3 }, 6)
  expect_frames(trap, "art/burn_loop.png", { 0, 1, 2, 3, 0, 1, 2, 3 }, 6)
end)

scenario("a fired flame loops for 0.8 s more, dies down for 0.4 s and is gone", function()
  local trap = world.spawn("burn", 0, 0)
  wait("1s")
  set_off(trap)
  expect_frames(trap, "art/burn_loop.png", { 0, 1, 2, 3, 0, 1, 2, 3 }, 6)
  expect_frames(trap, "art/burn_end.png", { 0, 1, 2, 3 }, 6)
  expect(trap.alive):to_be(false)
end)

scenario("a spent trap that stays is unarmed and not drawn", function()
  local trap = world.spawn("freeze", 0, 0, { when_spent = "stay" })
  set_off(trap)
  wait("2.5s")
  expect(trap.alive):to_be(true)
  expect(trap.armed):to_be(false)
  expect(trap.frame):to_be(nil)
end)

scenario("a banana spins at 0.25 s a frame", function()
  local banana = world.spawn("player", 0, 0):shoot("banana", { direction = { 0, 1 } })
  expect_frames(banana, "art/banana.png", { 0, 1, 2, 3, 0 }, 15)
end)

scenario("the player stands, walks, and lies where they fell", function()
  local player = world.spawn("player", 0, 0)
  expect_frames(player, "art/player.png", { 0, 1 }, 30)
  player:move(1, 0)
  wait("0.5s")
  expect(player.frame.index):to_be_between(2, 5)
  player:damage(100)
  expect_frames(player, "art/player.png", { 6, 7, 8, 8, 8 }, 6)
end)
