local h = require("helpers")
local spawn = world.spawn

local function cellar()
  h.define([[
    [obstacle.lever]
    solid = false
    script = "lever.lua"
    [level.cellar]
    map = """
    ...#...
    ...#...
    ...##..
    ...##..
    ...##..
    """
  ]], { lever = "function on_interact(self) print(self.params.n) end" })
  h.enter("cellar")
end

scenario("the use key reaches into a wall, even from the side, but not through one", function()
  cellar()
  for n, at in ipairs({ { 2.25, 0.25 }, { 1.75, 0.75 }, { 2.25, 2.25 } }) do
    spawn("lever", at[1], at[2], { params = { n = n } })
  end
  spawn("player", 1.3, 0.2):use()
  spawn("player", 1.3, 2.25):use()
  spawn("player", 2.7, 2.25):use()
  expect(h.log()):to_be("2, 3")
end)

scenario("a shut door stops it, and smoke does not", function()
  local player, door = spawn("player", 0, 0), spawn("rock", 0.45, 0, { blocks_sight = true })
  spawn("tree", 0.95, 0)
  player:use()
  expect(player:count("wood")):to_be(0)
  door.solid = false
  player:use()
  expect(player:count("wood")):to_be(20)
end)

scenario("it passes over a living actor, whom a script may still harvest", function()
  local player, goblin = spawn("player", 0, 0), spawn("goblin", 0.3, 0, { yields = { gold = 1 } })
  spawn("tree", -0.9, 0)
  player:use()
  player:use()
  expect({ goblin.alive, player:count("wood") }):to_equal({ true, 20 })
  expect(goblin:harvest(player)):to_equal({ gold = 1 })
end)

local function gates()
  h.define([[
    [effect.warp]
    effects = [{ teleport = "near_gate" }]
    [trap.near_gate]
    charges = "infinite"
    script = "gate.lua"
    [trap.far_gate]
    charges = "infinite"
    trigger = "stay"
    every = "3t"
    effects = [{ effect = "warp" }]
  ]], { gate = 'function apply_effect(_, who) who:teleport(world.find({ tag = "far_gate" })[1]) end' })
  spawn("near_gate", 0, 0)
  spawn("far_gate", 9, 0)
  return spawn("player", 0, 0)
end

scenario("a gate that was named waits until the traveller has left it", function()
  local player = gates()
  wait("1s")
  expect({ player.x, h.count("triggered") }):to_equal({ 9, 1 })
  player:walk_to(10, 0)
  wait("1s")
  player:walk_to(9.4, 0)
  wait("10t")
  expect(h.count("triggered")):to_be(2)
  expect(player.x):to_be_below(1)
end)

scenario("a named thing that cannot send one on is set off, and so is a gate reached by its point", function()
  local player = gates()
  spawn("thorn", 5, 5)
  player:teleport("thorn")
  wait("1t")
  player:teleport(9, 0)
  wait("1s")
  expect({ player.health, player.x }):to_equal({ 99, 0 })
end)

scenario("a teleport ends a knockback", function()
  local player = spawn("player", 0, 0)
  player:knockback(3, { from = { -1, 0 } })
  wait("2t")
  player:teleport(0, 7)
  wait("1s")
  expect({ player.x, player.y }):to_equal({ 0, 7 })
end)
