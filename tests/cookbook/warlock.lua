local function count(name) return #events({ type = "spawned", name = name }) end

scenario("the warlock glows before his ring, and marks nothing while he is well", function()
  local warlock, player = world.spawn("warlock", 0, 0), world.spawn("player", 2, 0)
  wait("1.5s")
  expect({ warlock:status("winding_up") ~= nil, count("warlock_shot") }):to_equal({ true, 0 })
  wait("1.2s")
  expect({ count("warlock_shot"), count("warlock_mark"), player.health }):to_equal({ 8, 0, 95 })
end)

scenario("at half health his marks hurt only those who stand still", function()
  for _, moves in ipairs({ false, true }) do
    local x = moves and 100 or 0
    local warlock, player = world.spawn("warlock", x, 0), world.spawn("player", x + 2, 0)
    warlock:damage(100)
    wait("1.9s")
    player:move(moves and 1 or 0, 0)
    wait("2.3s")
    expect(player.health):to_be(moves and 100 or 50)
  end
  expect(count("warlock_mark")):to_be_at_least(6)
end)
