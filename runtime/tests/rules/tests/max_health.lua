local h = require("helpers")

scenario("raising max_health heals nothing, and lowering it caps health but never kills", function()
  h.define([[
[actor.ox]
health = 50
[status.hale]
modifiers = { max_health = 2 }
[status.frail]
modifiers = { max_health = { set = 0 } }
]])
  local ox = world.spawn("ox", 0, 0)
  ox:apply_status("hale")
  expect({ ox.health, ox.max_health }):to_equal({ 50, 100 })
  ox:apply_status("frail")
  wait("1t")
  expect(ox.health):to_be(ox.max_health)
  assert(ox.health > 0 and ox.health < 50)
end)
