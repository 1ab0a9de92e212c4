local h = require("helpers")
local spawn = world.spawn

local function mire()
  h.define([[
    [status.ward]
    duration = "10t"
    blocks = ["curse"]
    [status.jealous]
    tags = ["curse"]
    blocks = ["jealous"]
    [trap.mire]
    while_inside = [{ apply_status = "slow" }]
  ]])
  spawn("mire", 0, 0)
  local player = spawn("player", 0, 0)
  wait("2t")
  return player
end

scenario("a ward suspends what a zone holds, which comes back when it lifts", function()
  local player = mire()
  for _ = 1, 2 do
    expect(player.speed):to_be(2)
    player:apply_status("ward")
    expect(player.speed):to_be(4)
    wait("9t")
    expect(player.speed):to_be(4)
    wait("2t")
  end
end)

scenario("it leaves the time that the status has from elsewhere", function()
  local player = mire()
  player:apply_status("slow", { duration = "5t" })
  player:apply_status("ward")
  expect(player.speed):to_be(2)
  wait("6t")
  expect(player.speed):to_be(4)
end)

scenario("a ward that a zone holds does the same, and no status suspends itself", function()
  local player = mire()
  local shrine = spawn("mire", 0, 0, { while_inside = { { apply_status = "jealous" } } })
  player:teleport(0.01, 0)
  shrine:teleport(0.01, 0)
  wait("2t")
  assert(player:status("jealous"))
  spawn("marker", 0, 0, { while_inside = { { apply_status = "ward" } }, lifetime = "20t" })
  wait("15t")
  expect(player:status("curse")):to_be(nil)
  wait("10t")
  assert(player:status("jealous"))
end)

scenario("an edit of `blocks` applies to what is held", function()
  local player = mire()
  player:apply_status("ward")
  wait("1t")
  h.change('blocks = ["curse"]', "blocks = []")
  expect(player.speed):to_be(2)
  h.change("blocks = []", 'blocks = ["curse"]')
  expect(player.speed):to_be(4)
end)
