--- Spawns `count` players far apart, each on a trap of its own, and lets the traps fire.
local function crowd_on(name, count)
  local players, traps = {}, {}
  for n = 1, count do
    players[n], traps[n] = world.spawn("player", n * 5, 0), world.spawn(name, n * 5, 0)
  end
  wait("1t")
  return players, traps
end

local function step_off_and_on(player)
  local x, y = player.x, player.y
  player:teleport(x, y + 3)
  wait("1t")
  player:teleport(x, y)
  wait("1t")
end

scenario("a gripping trap halves speed for 10 s and never wears out", function()
  local players, traps = crowd_on("gripping_trap", 1)
  step_off_and_on(players[1])
  expect(#events({ type = "triggered", thing = traps[1] })):to_be(2)
  wait("599t")
  expect(players[1].speed):to_be(2)
  wait("1t")
  expect(players[1].speed):to_be(4)
end)

scenario("a gripping trap ignores fliers", function()
  local flier = world.spawn("player", 0, 0, { tags = { "flying" } })
  world.spawn("gripping_trap", 0, 0)
  wait("1t")
  expect(#flier:statuses()):to_be(0)
  expect(events({ type = "skipped" })[1].reason):to_be("ignored")
end)

scenario("a bleed falls to 50-100% of itself each second, deals that, and ends at 0", function()
  local player = crowd_on("gripping_trap", 1)[1]
  local power = 8
  repeat
    local health = player.health
    wait("1s")
    local bleed = player:status("bleeding")
    if bleed then
      expect(bleed.power):to_be_between(power / 2, power)
      power = bleed.power
      expect(health - player.health):to_be_near(power, 0.5)
    end
  until not bleed
  expect(power):to_be_below(1)
end)

scenario("only a stronger bleed replaces a bleed", function()
  local player = world.spawn("player", 0, 0)
  player:apply_status("bleeding", { power = 5 })
  expect(player:apply_status("bleeding", { power = 3 }).power):to_be(5)
  expect(player:apply_status("bleeding", { power = 9 }).power):to_be(9)
end)

scenario("a poison dart deals 4-8, and its poison fades from 3 a second to 1", function()
  local player = crowd_on("dart_trap", 1)[1]
  wait("10s")
  local hits = events({ type = "damaged", target = player })
  expect(hits[1].amount):to_be_between(4, 8)
  expect(#hits):to_be(10)
  for second, amount in ipairs({ 3, 3, 3, 2, 2, 2, 1, 1, 1 }) do
    expect(hits[1 + second].amount):to_be(amount)
  end
end)

scenario("a dart trap set off from afar shoots the nearest creature within 6.5", function()
  local near, far = world.spawn("player", 6.5, 0), world.spawn("player", 0, 6.6)
  for _ = 1, 2 do
    world.spawn("dart_trap", 0, 0, { listens = "wire" })
    world.signal("wire")
    wait("1s")
    near:teleport(20, 0)
  end
  expect(#events({ type = "spawned", name = "poison_dart" })):to_be(1)
  assert(near:status("dart_poison"))
  expect(far.health):to_be(100)
end)

scenario("a gateway moves its 3 x 3 to one destination, and keeps it", function()
  local gateway = world.spawn("gateway", 0, 0)
  local potion, bystander = world.spawn("speed_potion", 1.5, -1.5), world.spawn("player", 1.7, 0)
  local first = world.spawn("player", 0, 0)
  wait("1t")
  local exit = { gateway.state.exit.x, gateway.state.exit.y }
  expect(gateway:distance_to(exit)):to_be_at_least(4)
  expect(bystander.x):to_be(1.7)
  local second = world.spawn("player", 0, 0)
  wait("1t")
  for _, traveller in ipairs({ first, second, potion }) do
    expect(traveller:distance_to(exit)):to_be_at_most(1.5)
  end
end)

scenario("a summoning trap brings 1, 2 or 3 monsters: 50, 25 and 25%", function()
  local _, traps = crowd_on("summoning_trap", 200)
  local times = { 0, 0, 0 }
  for _, trap in ipairs(traps) do
    local count = #world.find({ near = { trap.x, trap.y }, radius = 1.5, tag = "skeleton" })
    times[count] = times[count] + 1
  end
  for count, share in ipairs({ 0.5, 0.25, 0.25 }) do
    expect(times[count] / 200):to_be_near(share, 0.12)
  end
end)

scenario("summoned monsters wait 2 s", function()
  crowd_on("summoning_trap", 1)
  local monster = world.find({ tag = "skeleton" })[1]
  local x = monster.x
  wait("2s")
  expect(monster.x):to_be(x)
  wait("1t")
  expect(monster.x):to_be_above(x)
end)

scenario("a bear trap deals 2d4 and holds for 4-7 s", function()
  local total = 0
  for _, player in ipairs((crowd_on("bear_trap", 100))) do
    local damage, held = 100 - player.health, player:status("held").remaining
    expect(damage):to_be_between(2, 8)
    expect(held):to_be_between(4, 7)
    expect(player.speed):to_be(0)
    total = total + damage
  end
  expect(total / 100):to_be_near(5, 0.6)
end)

scenario("disarming a bear trap works one time in three, and a failure can spring it", function()
  local disarmed, sprung = 0, 0
  for n = 1, 300 do
    local player, trap = world.spawn("player", n * 5, 0), world.spawn("bear_trap", n * 5, 0.8)
    trap:interact(player)
    if player:status("held") then
      sprung = sprung + 1
    elseif not trap.armed then
      disarmed = disarmed + 1
    end
  end
  expect(disarmed / 300):to_be_near(1 / 3, 0.1)
  expect(sprung / 300):to_be_near(1 / 3, 0.1)
end)

scenario("a shotgun trap fires one shell for 40-60, or one time in eight both for 80-120", function()
  local both = 0
  for n = 1, 400 do
    local player, trap = world.spawn("player", n * 5, 0, { health = 200 }), world.spawn("shotgun_trap", n * 5, 0)
    trap:trigger(player)
    local shells, damage = 2 - trap.charges, 200 - player.health
    expect(damage):to_be_between(40 * shells, 60 * shells)
    both = both + shells - 1
  end
  expect(both / 400):to_be_near(1 / 8, 0.06)
  expect(#world.find({ tag = "loot" })):to_be(both)
end)

scenario("an empty shotgun trap leaves loot, once", function()
  local player, trap = world.spawn("player", 0, 0, { health = 200 }), world.spawn("shotgun_trap", 0, 0)
  for _ = 1, 4 do
    step_off_and_on(player)
  end
  wait("1s")
  expect(player.health):to_be_between(80, 120)
  expect(trap.alive):to_be(false)
  expect(player:count("gold")):to_be(5)
end)

scenario("a hidden plate opens every vent on its wire, and again once it is clear", function()
  local plate = world.spawn("hidden_plate", 0, 0, { sends = "hall" })
  world.spawn("vent", 5, 0, { listens = "hall" })
  world.spawn("vent", 8, 0, { listens = "hall" })
  expect(plate.frame):to_be(nil)
  local first = world.spawn("player", 0, 0)
  wait("1t")
  local second = world.spawn("player", 0, 0)
  wait("1t")
  step_off_and_on(first)
  expect(#world.find({ tag = "gas" })):to_be(2)
  second:remove()
  step_off_and_on(first)
  expect(#world.find({ tag = "gas" })):to_be(4)
end)

scenario("conveyors carry at 1.875 the way they face, and do not add up", function()
  local player = world.spawn("player", 0, 0)
  for tile = 0, 6 do
    world.spawn("conveyor", 0, tile * 0.5, { facing = "down" })
  end
  wait("1t")
  local y = player.y
  wait("1s")
  expect(player.y - y):to_be_near(1.875, 1e-6)
  expect(player.x):to_be_near(0, 1e-6)
end)
