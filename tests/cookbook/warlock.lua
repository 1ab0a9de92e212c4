local function hexes()
  return #events({ type = "spawned", name = "hex" })
end

scenario("the warlock glows before his ring, and marks nothing while he is well", function()
  local warlock, player = world.spawn("warlock", 0, 0), world.spawn("player", 2, 0)
  wait("0.7s")
  expect(warlock.frame.index):to_be_between(9, 10)
  expect(hexes()):to_be(0)
  wait("2.2s")
  expect({ hexes(), player.health }):to_equal({ 8, 95 })
end)

scenario("at half health his marks hurt only those who stand still", function()
  for _, moves in ipairs({ false, true }) do
    local x = moves and 100 or 0
    local warlock, player = world.spawn("warlock", x, 0), world.spawn("player", x + 2, 0)
    warlock:damage(100)
    wait("0.9s")
    player:move(moves and 1 or 0, 0)
    wait("2.4s")
    expect(player.health):to_be(moves and 100 or 80)
    warlock:remove()
  end
  expect(hexes()):to_be(2 * (8 + 3))
end)
