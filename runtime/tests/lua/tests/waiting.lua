local bench = require("bench")

local ERRORS = { allow_errors = true }

local function define(toml)
  edit("content/own.toml", toml)
  assert(reload())
end

--- Each `emit` so far, as `name@tick`.
local function said()
  local all = {}
  for nth, event in ipairs(events({ type = "emit" })) do all[nth] = event.name .. "@" .. event.tick end
  return table.concat(all, " ")
end

local function start(text, name)
  edit("content/mortal.toml", '[actor.mortal]\nscript = "probe.lua"\nparams = { list = [1, 2, 3] }')
  bench.script("probe", "local say = world.emit\n" .. text)
  return world.spawn(name or "mortal", 0, 0)
end

local function change(old, new)
  edit("scripts/probe.lua", old, new)
  assert(reload())
end

local function the_warning()
  local warnings = events({ type = "warning" })
  expect(#warnings):to_be(1)
  return warnings[1].message
end

local BEATS = 'function on_spawn() while true do wait("10t") say("beat") end end\n'

scenario("a wait goes on when `after` would run, and its caller at once", function()
  start([[function on_spawn(self) self:after("2t", "later") wait("2t") say("wait") wait(0) say("soon") end
    function later() say("after") end]])
  world.emit("caller")
  wait("5t")
  expect(said()):to_be("caller@0 after@2 wait@2 soon@3")
end)

scenario("`on_tick` is not called while it waits", function()
  local probe = start('function on_tick() say("tick") wait("3t") end')
  wait("5t")
  probe:cancel("on_tick")
  wait("1t")
  expect(said()):to_be("tick@1 tick@4 tick@6")
end)

scenario("`wait_for` hears any signal, once each, or gives up", function()
  start([[function on_spawn()
    while true do local heard, data = wait_for("knock", "5t") say(heard and data or "nobody") end
  end]])
  wait("2t")
  world.signal("knock", "one")
  world.signal("knock", "two")
  wait("6t")
  expect(said()):to_be("one@2 two@2 nobody@7")
end)

scenario("locals hold statuses, a hook's arguments, `params` and loops", function()
  local probe = start([[function on_damaged(self, hit)
    local mark, params = self:apply_status("marked"), self.params
    for key, value in pairs({ b = 2, a = 1 }) do
      for _, item in ipairs(params.list) do wait("1t") self.state[key] = value * item + hit.amount end
    end
    self.state.name = mark.name
  end]])
  probe:damage(0.5)
  wait("6t")
  expect(probe.state):to_equal({ a = 3.5, b = 6.5, name = "marked" })
end)

scenario("what cannot wait says why, in its line", ERRORS, function()
  bench.fails("pcall(wait, 1) error(select(2, pcall(function() wait(1) end)), 0)", "inside `pcall`")
  bench.fails("table.sort({ 1, 2 }, wait)", "callback")
  bench.fails("string.gsub('1', '.', function() wait(1) end)", "callback")
  bench.fails("local _ = setmetatable({}, { __index = function() wait(1) end }).x", "metamethod")
  bench.fails("local x <close> = setmetatable({}, { __close = type }) wait(1)", "`<close>`")
  bench.fails("local function inner() wait(1) end inner()", "top level")
  bench.fails("local later = { function() end } wait(1) later[1]()", "the local `later` is used after this wait")
  bench.fails("for word in ('a b'):gmatch('.') do wait(1) end", "the loop `for word`")
  start("function before_damage() wait(1) end"):damage(1)
  expect(#events({ type = "script_error" })):to_be(9)
  expect(events({ type = "script_error" })[9].message):to_contain("in `before_damage`")
end)

scenario("a closure that is not used again is no obstacle", function()
  start('function on_spawn() local f = function() end f() wait("1t") f = 1 say("on" .. f) end')
  wait("1t")
  expect(said()):to_be("on1@1")
end)

scenario("an error after a wait has its true line", ERRORS, function()
  start('local function inner()\nwait("1t")\nerror("no")\nend\nfunction on_spawn() inner() end')
  wait("1t")
  expect(#events({ type = "script_error", line = 4, message = "no" })):to_be(1)
end)

scenario("death ends a sequence, but not one that it begins", function()
  local probe = start(BEATS .. 'function on_death() wait("20t") say("last") end')
  wait("15t")
  probe:set_health(0)
  wait("30t")
  expect({ said(), events({ type = "removed" })[1].tick }):to_equal({ "beat@10 last@35", 35 })
end)

scenario("one that stays dead pauses until it is revived", function()
  define('[actor.troll]\nscript = "probe.lua"\nwhen_dead = "stay"')
  local troll = start(BEATS, "troll")
  wait("14t")
  troll:set_health(0)
  wait("50t")
  troll:revive()
  wait("7t")
  expect(said()):to_be("beat@10 beat@70")
end)

scenario("a spent trap stays for its firing, and its other sequences end", function()
  define('[trap.snare]\nscript = "probe.lua"')
  start(BEATS .. 'function on_trigger() wait("25t") say("snap") end', "snare"):trigger()
  wait("40t")
  expect({ said(), events({ type = "removed" })[1].tick }):to_equal({ "snap@25", 25 })
end)

scenario("a shot that lands stays for what its hits began", function()
  define('[projectile.spear]\ncharges = 2\neffects = [{ wait = "2s" }, { damage = 7 }]')
  local victim = world.spawn("player", 1, 0)
  world.spawn("tree", -2, 0):shoot("spear", { at = { 3, 0 } })
  wait("3s")
  expect({ victim.health, #world.find({ tag = "spear" }) }):to_equal({ 93, 0 })
end)

scenario("a status's sequence ends with it, and an effect's with its source", function()
  edit("scripts/status.lua", 'function on_apply() wait("5t") world.emit("status") end')
  edit("scripts/effect.lua", 'function apply_effect(self) wait("5t") world.emit(self.name) end')
  local player = world.spawn("player", 0, 0)
  local caster = start("function on_interact(_, who) who:effect('zap') end")
  caster:interact(player)
  player:apply_status("marked"):remove()
  player:effect("zap")
  caster:remove()
  wait("9t")
  expect(said()):to_be("zap@5")
end)

scenario("`cancel` ends the others of that name, and the running one if a hook that it set off asks", function()
  local probe = start([[
    function on_interact(self, who) self:cancel("on_interact") self:damage(who and 1 or 0) wait("5t") say("struck") end
    function on_damaged(self) self:cancel("on_interact") end]])
  probe:interact()
  wait("2t")
  probe:interact()
  wait("6t")
  probe:interact(probe)
  wait("6t")
  expect(said()):to_be("struck@7")
end)

local VOLLEYS = [[
local function volley(self, count)
  local unused = "kept"
  for shot = 1, count do
    say("shot" .. shot)
    wait("10t")
  end
end
function on_spawn(self)
  say("top")
  volley(self, 3)
  say("done")
end]]

scenario("after an edit it goes on at the same wait, with its time and its locals", function()
  start(VOLLEYS)
  wait("14t")
  edit("scripts/probe.lua", '  for shot', '  local added = 1\n  wait("10t")\n  for shot')
  edit("scripts/probe.lua", '  volley(self, 3)', '  wait("1t")\n  volley(self, 9)')
  change('    wait("10t")', '    wait("2t")\n    say(unused)')
  wait("20t")
  expect(said()):to_be("top@0 shot1@0 shot2@10 kept@20 shot3@20 kept@22 done@22")
  expect(#events({ type = "warning" })):to_be(0)
end)

scenario("it starts again if its wait has gone", function()
  start(VOLLEYS)
  wait("4t")
  change('wait("10t")', "")
  expect(said()):to_be("top@0 shot1@0 top@4 shot1@4 shot2@4 shot3@4 done@4")
  expect(the_warning()):to_contain("`on_spawn` starts again from the top: the call at scripts/probe.lua:6")
end)

scenario("it starts again if the new code needs a local that it lacks", function()
  start(VOLLEYS)
  wait("4t")
  edit("scripts/probe.lua", 'say("top")', 'local word = "end" say("top")')
  change('say("done")', "say(word)")
  wait("30t")
  expect(said()):to_be("top@0 shot1@0 top@4 shot1@4 shot2@14 shot3@24 end@34")
  expect(the_warning()):to_contain("needs the local `word`")
end)

scenario("a `wait` line puts off the lines after it and `apply_effect`, for each victim, through an edit", function()
  define([[
    [trap.bomb]
    script = "probe.lua"
    area = 3
    effects = [{ damage = 1 }, { wait = "5t" }, { emit = "once" }, { wait = "5t" }, { damage = 10 }] ]])
  local near, other = world.spawn("player", 1, 0), world.spawn("player", 2, 0)
  start('function apply_effect(_, target) say("hit" .. target.id) end', "bomb"):trigger()
  near:teleport(50, 50)
  wait("7t")
  edit("content/own.toml", "{ damage = 1 }", '{ wait = "1s" }, { damage = 1 }')
  edit("content/own.toml", "damage = 10", "damage = 20")
  assert(reload())
  wait("3t")
  expect({ said(), near.health, other.health }):to_equal({ "once@5 hit1@10 hit2@10", 79, 79 })
  expect(events({ type = "removed" })[1].tick):to_be(10)
end)

scenario("a pulse and an effect wait too", function()
  define([[
    [status.slow_burn]
    every = "10t"
    duration = "15t"
    effects = [{ wait = "2t" }, { effect = "echo" }]
    [effect.echo]
    effects = [{ wait = "9t" }, { emit = "echo" }] ]])
  world.spawn("player", 0, 0):apply_status("slow_burn")
  wait("30t")
  expect(said()):to_be("echo@21")
end)

local STING = '[effect.sting]\neffects = [{ wait = "5t" }, { emit = "sting" }]\n'

for name, code in pairs({
  ["after a wait"] = 'function apply_effect(_, target) wait("2t") target:effect("sting") end',
  ["in a timer"] = [[function apply_effect(self, target) self:after("2t", "later", target) end
    function later(_, target) target:effect("sting") end]],
}) do
  scenario("a spent trap stays for an effect that its firing begins " .. name, function()
    edit("scripts/snare.lua", code)
    define(STING .. '[trap.snare]\nscript = "snare.lua"\ntargets = "mortal"')
    start("")
    local snare = world.spawn("snare", 0, 0)
    wait("1s")
    expect(said()):to_be("sting@8")
    expect(snare.alive):to_be(false)
  end)
end

scenario("an effect that a death begins goes on, at once or after a wait", function()
  define(STING)
  start('function on_death(self) self:effect("sting") wait("2t") self:effect("sting") end'):damage(100)
  wait("1s")
  expect(said()):to_be("sting@5 sting@7")
  expect(#events({ type = "removed" })):to_be(1)
end)

scenario("an effect that is deleted while it waits goes on as it last was, with a warning", function()
  define("")
  local probe = start("")
  define(STING)
  probe:effect("sting")
  define((STING:gsub('"sting" }', '"stung" }')))
  define("")
  save_and_load()
  wait("1s")
  expect(said()):to_be("stung@5")
  expect(events({ type = "warning" })[1].message):to_contain("[effect.sting] was deleted")
end)

scenario("a sequence starts again in the script that its thing is given", function()
  start(BEATS)
  wait("5t")
  edit("scripts/other.lua", (BEATS:gsub('say%("beat"%)', 'world.emit("other")')))
  edit("content/mortal.toml", "probe.lua", "other.lua")
  assert(reload())
  wait("20t")
  expect(said()):to_be("other@15 other@25")
  expect(the_warning()):to_contain("its script is now scripts/other.lua")
end)

scenario("a sequence whose function is deleted ends, and says so", function()
  start(BEATS)
  change("on_spawn", "helper")
  wait("20t")
  expect(said()):to_be("")
  expect(the_warning()):to_contain("`on_spawn` ends")
end)

scenario("an effect that a death puts on the living is theirs, and outlasts the body", function()
  define(STING)
  local witch = start('function on_death(self) self.state.foe:effect("sting") self:remove() end')
  witch.state.foe = world.spawn("mortal", 1, 0)
  witch:damage(100)
  wait("1s")
  expect(said()):to_be("sting@5")
end)

scenario("last words outlast a lifetime", function()
  start('function on_death() wait("10t") say("last") end')
  world.spawn("mortal", 0, 0, { lifetime = "3t" }):damage(100)
  wait("1s")
  expect(said()):to_be("last@10")
end)
