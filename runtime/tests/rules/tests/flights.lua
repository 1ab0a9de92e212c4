local h = require("helpers")
local spawn = world.spawn
local right = { 1, 0 }

local function throw(keys, name)
  keys.at = keys.at or { 3, 0 }
  return spawn("goblin", 0, 0):shoot(name or "dart", keys)
end

scenario("a piercing shot hits each thing once, though it meets it again", function()
  local player = spawn("player", 1, 0)
  spawn("goblin", 0, 0):shoot("dart", { direction = right, charges = 3 })
  wait("20t")
  save_and_load()
  player:teleport(4, 0)
  wait("1s")
  expect({ player.health, h.all("reason", "skipped") }):to_equal({ 99, { "pierced" } })
end)

scenario("nor does the end of its cooldown hit again, but it does hit one whom it had to spare", function()
  local first, second = spawn("player", 2, 0, { radius = 1 }), spawn("player", 2.1, 0, { radius = 1 })
  throw({ charges = 9, speed = 2, cooldown = "5t" })
  wait("2s")
  expect({ first.health, second.health }):to_equal({ 99, 99 })
end)

scenario("by `stay` it hits again and again", function()
  local player = spawn("player", 1, 0)
  throw({ charges = 9, speed = 1, trigger = "stay", every = "15t" })
  wait("2s")
  expect(player.health):to_be(97)
end)

scenario("a shot with an area bursts where it arrives or is blocked, once, unless told not to", function()
  local player = spawn("player", 3, 0.8)
  throw({ area = 1 })
  wait("1s")
  throw({ area = 1, trigger = "enter" })
  wait("1s")
  expect({ player.health, h.log() }):to_equal({ 99, "dart arrived, dart arrived" })
  spawn("rock", 3.5, 0)
  throw({ area = 1, at = { 9, 0 }, charges = 3 })
  wait("1s")
  throw({ area = 1, at = player })
  wait("1s")
  expect({ player.health, h.log() }):to_equal({ 97, "dart arrived, dart arrived, dart blocked, dart spent" })
end)

scenario("a landed shot lies still for its fuse, and hits nobody who treads on it", function()
  local dart = throw({ area = 1, fuse = "1s", charges = 2 })
  wait("40t")
  save_and_load()
  local player = spawn("player", 3, 0)
  dart:move(1, 0)
  wait("2s")
  expect({ h.ticks("damaged"), player.health, dart.x, h.log() }):to_equal({ { 90 }, 99, 3, "dart arrived" })
end)

scenario("it stays for the timers of its landing, and not for those of its flight", function()
  h.define('[projectile.shell]\nspeed = 6\ntrigger = ["enter", "land"]\ncharges = 5\nscript = "shell.lua"', { shell = [[
    function on_spawn(self) self:after("7t", "on_spawn") end
    function on_trigger(self) self:after("1s", "boom") end
    function boom() print(world.tick) end
  ]] })
  throw({}, "shell")
  wait("40t")
  spawn("player", 3, 0)
  wait("2s")
  expect({ h.log(), h.ticks("removed"), h.count("triggered") }):to_equal({ "90", { 90 }, 1 })
end)

scenario("a landing can send it on", function()
  h.define('[projectile.hopper]\nspeed = 6\ntrigger = "land"\ncharges = 3\nscript = "hopper.lua"', { hopper = [[
    function on_trigger(self) if self.charges > 0 then self:walk_to(self.x + 1, 0) end end
  ]] })
  local hopper = throw({}, "hopper")
  wait("2s")
  expect({ hopper.x, hopper.alive, h.count("triggered") }):to_equal({ 5, false, 3 })
end)

scenario("knockback is away from where the two met, however far past each other the tick ends", function()
  local push = { { knockback = 1 } }
  local runner = spawn("player", -1, 0, { speed = 120 })
  spawn("thorn", 0, 0, { effects = push })
  runner:walk_to(1, 0)
  local bystander = spawn("player", 0, 5)
  spawn("thorn", -1, 5, { effects = push, speed = 120 }):walk_to(1, 5)
  wait("1s")
  expect(runner.x):to_be_near(0, 1e-6)
  expect(bystander.x):to_be_near(1, 1e-6)
end)
