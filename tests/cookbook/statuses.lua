local function player_on(trap)
  local player = world.spawn("player", 0, 0)
  world.spawn(trap, 0, 0)
  wait("1t")
  return player
end

scenario("each second of cold adds 3 s of chill, and at 10 s it becomes a freeze", function()
  local player = player_on("frost_vent")
  for _, remaining in ipairs({ 3, 5, 7, 9 }) do
    expect(player:status("chill").remaining):to_be(remaining)
    wait("1s")
  end
  expect(player:status("chill")):to_be(nil)
  expect(player.speed):to_be(0)
end)

scenario("chill slows 10% for each second left, and 50% at most", function()
  local player = world.spawn("player", 0, 0)
  player:apply_status("chill", { duration = "8s" })
  for _, share in ipairs({ 0.5, 0.6, 0.8, 1 }) do
    wait("2s")
    expect(player.speed):to_be_near(4 * share, 0.01)
  end
end)

scenario("any damage breaks that freeze", function()
  local player = world.spawn("player", 0, 0)
  player:apply_status("chill", { duration = "10s" })
  expect(player.speed):to_be(0)
  player:damage(1)
  expect(player.speed):to_be(4)
end)

scenario("a healing potion cures ailments, and pays 25% of what remains, at least 1", function()
  local player = world.spawn("player", 0, 0)
  player:set_health(10)
  player:apply_status("toxin")
  world.spawn("healing_potion", 0, 0)
  wait("1t")
  expect(player:status("toxin")):to_be(nil)
  for _, paid in ipairs({ 20, 15, 11, 8, 6, 5, 3, 3, 2, 1, 1, 1, 1, 1, 1, 1, 0 }) do
    local health = player.health
    wait("1s")
    expect(player.health - health):to_be(paid)
  end
  expect(player.health):to_be(90)
end)

scenario("a second potion keeps the larger pool", function()
  local player = player_on("healing_potion")
  wait("1s")
  expect(player:apply_status("mending", { power = 30 }).power):to_be(60)
  expect(player:apply_status("mending", { power = 80 }).power):to_be(80)
end)

scenario("each dose of toxin adds time and concentration", function()
  local player = world.spawn("player", 0, 0)
  player:apply_status("toxin")
  wait("1s")
  expect(player.health):to_be(99)
  local toxin = assert(player:apply_status("toxin", { power = 2 }))
  expect(toxin.remaining):to_be(5)
  wait("6s")
  expect(player.health):to_be(99 - 5 * 3)
end)

scenario("a cloud of gas gives two doses", function()
  local player = player_on("gas")
  wait("7s")
  expect(player.health):to_be(100 - 1 - 5 * 2)
end)

for present, opposite in pairs({ hot = "cold", cold = "hot" }) do
  scenario(opposite .. " takes half its time off " .. present .. ", and takes over if that uses it up", function()
    local player = world.spawn("player", 0, 0)
    player:apply_status(present, { duration = "5s" })
    player:apply_status(opposite, { duration = "6s" })
    expect(player:status(present).remaining):to_be(2)
    expect(player:status(opposite)):to_be(nil)
    player:apply_status(opposite, { duration = "4s" })
    expect(player:status(present)):to_be(nil)
    expect(player:status(opposite).remaining):to_be(4)
  end)
end

scenario("every 100 ticks a shaman gives allies in range 60 ticks of speed", function()
  world.spawn("shaman", 0, 0)
  local ally, left_behind = world.spawn("monkey", 3.5, 0), world.spawn("monkey", -1, 0)
  local player = world.spawn("player", 2, 1, { resist = { physical = 1 } })
  wait("100t")
  expect(ally.speed):to_be(8)
  expect(left_behind.speed):to_be(4)
  expect(player.speed):to_be(4)
  wait("59t")
  expect(ally.speed):to_be(8)
  wait("1t")
  expect(ally.speed):to_be(4)
  ally:teleport(1, 0)
  wait("40t")
  expect(ally.speed):to_be(8)
end)

scenario("acid drops speed to x 0.4, and it recovers evenly over 2 s", function()
  local player = player_on("acid")
  for _, share in ipairs({ 0.4, 0.55, 0.7, 0.85 }) do
    expect(player.speed):to_be_near(4 * share, 0.03)
    wait("0.5s")
  end
  expect(player.speed):to_be(4)
end)
