local h = require("helpers")
local spawn = world.spawn

scenario("a tick runs hooks, movement, timers, exits, entries, stays, pulses and expiry", function()
  h.define([[
    [actor.hero]
    script = "hero.lua"
    tags = ["player"]
    [status.s]
    script = "status.lua"
    every = "2t"
    duration = "2t"
  ]], {
    hero = [[
      function on_spawn(self) self:after("2t", "timer") end
      function on_tick(self) if self.state.go then print("tick", self.x == 0) end end
      function timer(self) print("timer", self.x == 0) end]],
    status = "function apply_effect() print('pulse') end function on_remove() print('expiry') end",
  })
  local hero = spawn("hero", 0, 0)
  hero:apply_status("s")
  spawn("marker", 0, 0, { zone = 9, trigger = "stay", every = "1t", charges = 5 })
  spawn("watcher", 5, 0)
  spawn("watcher", 0, 0)
  wait("1t")
  hero.state.go = true
  hero:move_to(5, 0)
  wait("1t")
  local order = {}
  for _, event in ipairs(events({ tick = 2 })) do
    order[#order + 1] = event.type == "log" and event.message:gsub("\t", " ") or event.type == "triggered" and "stay" or nil
  end
  expect(order):to_equal({ "tick true", "timer false", "exit 1", "enter 1", "stay", "pulse", "expiry" })
end)

local starters = {
  on_tick = "function on_tick(self) if not self.state.done then self.state.done = true start() end end",
  ["a timer"] = "function on_spawn(self) self:after('2t', 'start') end",
  ["a contact"] = "function on_enter(self) start() end",
}
for starter, script in pairs(starters) do
  scenario("a status that " .. starter .. " starts slows exactly its ticks", function()
    h.define('[trap.t]\nscript = "s.lua"',
      { s = script .. "\nfunction start() world.find({ tag = 'player' })[1]:apply_status('slow', { duration = '4t' }) end" })
    local player = spawn("player", 0, 0)
    spawn("t", 0, 0)
    player:move(1, 0)
    wait("10t")
    expect(player.x):to_be_near(8 * 4 / 60, 1e-9)
  end)
end

scenario("what on_tick starts counts as started before that tick", function()
  h.define('[trap.t]\nscript = "s.lua"', { s = [[
    function on_tick(self)
      if self.state.done then return end
      self.state.done = true
      self:after("3t", "ring")
      world.spawn("rock", 0, 0, { lifetime = "3t" })
    end
    function ring() print("ring") end]] })
  spawn("t", 0, 0)
  wait("5t")
  expect({ h.ticks("log"), h.ticks("removed") }):to_equal({ { 3 }, { 3 } })
end)

scenario("an event between two ticks carries the earlier", function()
  wait("3t")
  spawn("rock", 0, 0)
  expect(h.ticks("spawned")):to_equal({ 3 })
end)

scenario("timers run in order, with their data, unless cancelled or their thing is gone", function()
  h.define('[trap.t]\nscript = "s.lua"', { s = [[
    function on_spawn(self)
      self:after("2t", "say", { word = "b" })
      self:after("1t", "say", { word = "a" })
      self:after("2t", "say", { word = "c" })
      self:after("3t", "never")
      self:after("4t", "never")
      self:cancel("never")
    end
    function say(self, data) print(self.id, data.word, world.tick) end
    function never() print("never") end]] })
  spawn("t", 0, 0)
  spawn("t", 0, 0):remove()
  wait("5t")
  expect(h.log()):to_be("1 a 1, 1 b 2, 1 c 2")
end)

scenario("a timer of no length that sets itself again does not hold up the tick", function()
  h.define('[trap.t]\nscript = "s.lua"', { s = "function on_spawn(self) self:after(0, 'on_spawn') print(world.tick) end" })
  spawn("t", 0, 0)
  wait("3t")
  expect(h.log()):to_be("0, 1, 2, 3")
end)

scenario("a status's timers end with it", function()
  h.define('[status.s]\nscript = "s.lua"\nduration = "3t"', { s = [[
    function on_apply(self) self:after("3t", "say") self:after("4t", "say") end
    function say(self) print(self.name, world.tick) end]] })
  spawn("player", 0, 0):apply_status("s")
  wait("5t")
  expect(h.log()):to_be("s 3")
end)

scenario("calls from a before hook wait, in order, and assignments do not", function()
  h.define('[status.s]\nscript = "s.lua"', { s = [[
    function before_damage(self, hit)
      local owner = self.owner
      print(owner:heal(1), owner:set_health(50), world.spawn("rock", 9, 9), owner:give("x", 1), self:remove(), "|")
      self.power, owner.hidden = 2, true
      self:set_modifier("speed", 2)
      print(owner.health, #world.find(), #owner:statuses(), owner.hidden, owner.speed == 8 and self.power == 2)
    end]] })
  local player = spawn("player", 0, 0)
  player:apply_status("s")
  expect(player:damage(10)):to_be(10)
  expect(h.log()):to_be("nil nil nil nil nil |, 100 1 1 true true")
  expect({ player.health, #world.find(), #player:statuses(), h.all("health", "healed")[1] }):to_equal({ 50, 2, 0, 91 })
end)

scenario("signals, death firings and on_damaged wait for the whole firing", function()
  h.define('[trap.t]\nscript = "t.lua"\narea = 5\n[actor.hero]\nscript = "hero.lua"\ntags = ["player"]\nlistens = "x"', {
    t = [[
      function on_trigger() world.signal("x") end
      function apply_effect(self, target) target:damage(100) print("hit", target.id, target.alive) end]],
    hero = [[
      function on_signal(self) print("signal", self.id) return false end
      function on_damaged(self) print("damaged", self.id) end
      function on_trigger(self) print("burst", self.id) end]],
  })
  spawn("hero", 1, 0, { trigger = "death", listens = {} })
  spawn("hero", 2, 0, { trigger = "death", listens = {} })
  spawn("hero", 9, 0)
  spawn("t", 0, 0):trigger()
  expect(h.log()):to_be("hit 1 false, hit 2 false, signal 3, damaged 1, burst 1, damaged 2, burst 2")
end)

scenario("a chain through a thousand things is no loop", function()
  for x = 1, 1000 do spawn("thorn", x, 0, { health = 1, trigger = "death", area = 1, targets = { "thorn" } }) end
  h.first("thorn"):damage(1)
  expect(h.count("triggered")):to_be(1000)
end)

scenario("one thing may be hit by hundreds in one tick", function()
  h.define('[actor.hero]\nscript = "s.lua"\nhealth = 1000\ntags = ["player"]', { s = "function on_damaged() end" })
  local hero = spawn("hero", 0, 0)
  for _ = 1, 400 do spawn("thorn", 0, 0) end
  wait("1t")
  expect(hero.health):to_be(600)
end)

scenario("one firing may have hundreds of victims", function()
  h.define('[trap.t]\nscript = "s.lua"\narea = 1', { s = "function apply_effect(self, target) target:damage(1) end" })
  for _ = 1, 400 do spawn("player", 0, 0) end
  spawn("t", 0, 0):trigger()
  expect(h.count("damaged")):to_be(400)
end)

scenario("a hook may come round 256 times", function()
  h.define('[trap.t]\nscript = "s.lua"\nlistens = "x"', { s = [[
    function on_signal(self)
      self.state.n = (self.state.n or 0) + 1
      if self.state.n < 256 then world.signal("x") end
      return false
    end]] })
  local trap = spawn("t", 0, 0)
  world.signal("x")
  expect(trap.state.n):to_be(256)
end)

local loops = {
  ["signals in TOML"] = { 'listens = "x"\nsends = "x"', "" },
  ["signals that double"] = { 'listens = "x"', "function on_trigger() world.signal('x') world.signal('x') end" },
  ["trigger"] = { "", "function on_trigger(self) self:trigger() end" },
  ["damage"] = { "health = 1e9", "function on_trigger(self) self:damage(1) end function before_damage(self) self:damage(1) end" },
  ["dying and rising"] = { "health = 1", "function on_trigger(self) self:damage(1) end function on_death(self) self:revive() self:damage(1) end" },
  ["spawning"] = { "", "function on_trigger() world.spawn('t', 0, 0):trigger() end" },
}
for name, loop in pairs(loops) do
  scenario("a loop of " .. name .. " is cut whole, with one error", { allow_errors = true }, function()
    h.define('[trap.t]\nscript = "s.lua"\ncharges = "infinite"\n' .. loop[1], { s = loop[2] })
    spawn("t", 0, 0):trigger()
    wait("1t")
    local before = #events()
    wait("2t")
    expect({ #events(), h.count("script_error") }):to_equal({ before, 1 })
    expect(spawn("player", 9, 9):damage(1)):to_be(1)
  end)
end

scenario("a failing hook keeps what it did, and is reported once a place until a reload", { allow_errors = true }, function()
  h.define('[trap.t]\nscript = "s.lua"', { s = "function on_interact(self, who)\nwho:damage(1)\nerror('no')\nwho:damage(9)\nend" })
  local player = spawn("player", 0, 0)
  for _ = 1, 3 do spawn("t", 0, 0):interact(player) end
  expect({ player.health, h.count("script_error", { file = "scripts/s.lua", line = 3 }) }):to_equal({ 97, 1 })
  h.change("[trap.t]", "[trap.t] ")
  h.first("t"):interact(player)
  expect(h.count("script_error")):to_be(2)
end)
