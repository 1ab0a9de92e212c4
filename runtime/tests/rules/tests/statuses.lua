local h = require("helpers")
local spawn = world.spawn

local function patient(keys, script)
  h.define("[status.s]\n" .. keys .. (script and '\nscript = "s.lua"' or ""), { s = script })
  return spawn("player", 0, 0)
end

--- Each instance as "seconds left/power/stacks".
local function shown(owner)
  local parts = {}
  for i, it in ipairs(owner:statuses()) do parts[i] = ("%g/%g/%d"):format(it.remaining or -1, it.power, it.stacks) end
  return table.concat(parts, " ")
end

-- After 5 s at power 2; one second later 2 s at power 3; then 9 s at power 1.
local rules = {
  refresh = { "4/3/1", "9/3/1" },
  replace = { "2/3/1", "9/1/1" },
  extend = { "6/3/1", "15/3/1" },
  stack = { "4/3/2", "9/3/3" },
  independent = { "4/2/1 2/3/1", "4/2/1 2/3/1 9/1/1" },
  strongest = { "4/2/1 2/3/1", "4/2/1 2/3/1 9/1/1" },
  ignore = { "4/2/1", "4/2/1" },
}
for rule, after in pairs(rules) do
  scenario("stacking by " .. rule, function()
    local player = patient(('stacking = "%s"'):format(rule))
    player:apply_status("s", { duration = 5, power = 2 })
    wait(1)
    player:apply_status("s", { duration = 2, power = 3 })
    expect(shown(player)):to_be(after[1])
    player:apply_status("s", { duration = 9, power = 1 })
    expect(shown(player)):to_be(after[2])
  end)

  if rule ~= "independent" then
    scenario("applying again by " .. rule .. " keeps the rhythm", function()
      local player = patient(('stacking = "%s"\nduration = "1s"\nevery = "10t"\neffects = [{ damage = 1 }]'):format(rule))
      for power = 1, 5 do
        player:apply_status("s", { power = power })
        wait("7t")
      end
      expect(h.ticks("damaged")):to_equal({ 10, 20, 30 })
    end)
  end
end

scenario("the default is refresh, without end and with power 1", function()
  local player = patient("")
  player:apply_status("s")
  player:apply_status("s", { duration = 1 })
  wait("2s")
  expect(shown(player)):to_be("-1/1/1")
end)

scenario("max_duration and max_stacks cap", function()
  local player = patient('stacking = "extend"\nduration = "2s"\nmax_duration = "5s"')
  for _ = 1, 4 do player:apply_status("s") end
  expect(shown(player)):to_be("5/1/1")
  player:remove_status("s")
  player:apply_status("s", { duration = 9 })
  expect(shown(player)):to_be("5/1/1")
  player = patient('stacking = "stack"\nduration = "2s"\nmax_stacks = 2\npower = 4')
  for _ = 1, 4 do
    wait(1)
    player:apply_status("s")
  end
  expect(shown(player)):to_be("2/4/2")
end)

scenario("only the strongest acts, and a weaker one takes over", function()
  local player = patient('stacking = "strongest"\nevery = "10t"\neffects = [{ damage = 1 }]\nmodifiers = { speed = 0.5 }',
    "function before_damage(self, hit) if hit.type == 'probe' then print(self.power) return false end end")
  player:apply_status("s", { duration = "40t", power = 1 })
  player:apply_status("s", { duration = "20t", power = 5 })
  player:apply_status("s", { duration = "10t", power = 5 })
  player:damage(1, { type = "probe" })
  expect({ player.speed, tonumber(h.log()) }):to_equal({ 2, 5 })
  wait("30t")
  expect(player.speed):to_be(2)
  wait("1s")
  expect(h.all("amount", "damaged")):to_equal({ 5, 5, 1, 1 })
end)

scenario("a pulse runs the effects, times power and stacks, and then the script", function()
  local player = patient('stacking = "stack"\nevery = "1s"\nduration = "2s"\neffects = [{ damage = 2 }, { heal = 1 }, { give = "x" }]',
    "function apply_effect(self, target) print(target.health, self.remaining, target == self.owner) target:damage(1) end")
  player:apply_status("s", { power = 1.5 })
  player:apply_status("s")
  wait("3s")
  expect(h.all("amount", "damaged")):to_equal({ 6, 1, 6, 1 })
  expect({ player:count("x"), (h.log():gsub("%.0", "")) }):to_equal({ 2, "97 1 true, 93 0 true" })
end)

scenario("a stat is the base plus adds, times multipliers, then the newest set, never below 0", function()
  h.define([[
    [status]
    add = { modifiers = { attack = { add = 2 } }, stacking = "stack" }
    mul = { modifiers = { attack = 0.5 }, stacking = "stack" }
    one = { modifiers = { attack = { set = 1 } } }
    two = { modifiers = { attack = { set = 2 } } }
    sap = { modifiers = { attack = { add = -99 } } }
  ]])
  local player = spawn("player", 0, 0)
  for _, step in ipairs({ { "mul", 5 }, { "add", 6 }, { "add", 7 }, { "mul", 3.5 }, { "sap", 0 }, { "two", 2 }, { "one", 1 } }) do
    player:apply_status(step[1], { power = 3 })
    expect(player:stat("attack")):to_be(step[2])
  end
  player:remove_status("one")
  expect(player:stat("attack")):to_be(2)
  for _, status in ipairs(player:statuses()) do status:remove() end
  expect({ player:stat("attack"), player:stat("speed"), player:stat("damage_taken"), player:stat("push_taken") }):to_equal({ 10, 4, 1, 1 })
end)

scenario("set_modifier replaces the status's own, and nil restores it", function()
  local player = spawn("player", 0, 0)
  local slow = player:apply_status("slow")
  slow:set_modifier("speed", 0.25)
  slow:set_modifier("attack", { add = 5 })
  expect({ player.speed, player:stat("attack") }):to_equal({ 1, 15 })
  slow:set_modifier("speed", nil)
  expect(player.speed):to_be(2)
end)

scenario("remaining, power and stacks can be set", function()
  local player, goblin = spawn("player", 0, 0), spawn("goblin", 0, 0)
  local slow = player:apply_status("slow", { source = goblin })
  wait("30t")
  expect({ slow.name, slow.owner, slow.source, slow.duration, slow.remaining }):to_equal({ "slow", player, goblin, 1, 0.5 })
  slow.remaining, slow.power, slow.stacks = 3, 2, 2
  expect({ shown(player), player.speed, slow.duration }):to_equal({ "3/2/2", 1, 1 })
  wait("1s")
  expect(player:apply_status("slow")):to_be(slow)
  expect(slow.duration):to_be(2)
  slow.remaining = nil
  wait("5s")
  expect(shown(player)):to_be("-1/2/2")
  slow.remaining = 0
  expect({ shown(player), player.speed }):to_equal({ "", 4 })
end)

scenario("grants are the owner's tags meanwhile, and tags are the status's own", function()
  local player = patient('grants = ["flying"]\ntags = ["magic"]\nstacking = "independent"')
  player:apply_status("s")
  player:apply_status("s")
  expect({ player:has_tag("flying"), player:has_tag("magic"), h.first("flying") }):to_equal({ true, false, player })
  player:remove_status("magic")
  expect({ player:has_tag("flying"), shown(player) }):to_equal({ false, "" })
end)

scenario("a refusal gives its reason, in the order of admission", function()
  h.define([[
    [status]
    ward = { blocks = ["curse"] }
    veto = { script = "s.lua" }
    hex = { tags = ["curse"], stacking = "ignore", removes = ["luck"] }
    luck = {}
  ]], { s = "function before_status(self, incoming) return not incoming:has_tag('curse') end" })
  local function reason(keys, ...)
    local player = spawn("player", 0, 0, keys)
    for _, name in ipairs({ ... }) do assert(player:apply_status(name)) end
    player:apply_status("luck")
    local status, why = player:apply_status("hex")
    expect(status):to_be(nil)
    return why .. (player:status("luck") and "" or ", unlucky")
  end
  expect(reason({ immune = { "curse" } }, "veto", "ward")):to_be("immune")
  expect(reason({ immune = { "hex" } })):to_be("immune")
  expect(reason({}, "hex", "veto", "ward")):to_be("blocked")
  expect(reason({}, "hex", "veto")):to_be("cancelled")
  expect(reason({}, "hex")):to_be("ignored, unlucky")
  expect(h.all("reason", "status_refused")):to_equal({ "immune", "immune", "blocked", "cancelled", "ignored" })
end)

scenario("before_status edits what comes in", function()
  local player = patient("", [[
    function before_status(self, incoming)
      print(incoming.name, incoming.source.name, incoming:has_tag("curse"))
      incoming.duration, incoming.power = incoming.duration * 3, incoming.power + 1
    end]])
  player:apply_status("s")
  player:apply_status("slow", { source = player })
  expect({ shown(player), h.log() }):to_equal({ "-1/1/1 3/2/1", "slow player true" })
end)

scenario("at a duration of 0 it only provokes before_status and removes", function()
  local player = patient('duration = 0\nremoves = ["curse"]\nmodifiers = { speed = 0 }', "function on_apply() print('applied') end")
  player:apply_status("slow")
  player:apply_status("s")
  expect({ shown(player), player.speed, h.log(), h.count("status_applied") }):to_equal({ "", 4, "", 1 })
end)

scenario("on_apply follows each admitted application, and on_remove gives the reason", function()
  local player = patient('duration = "2t"', [[
    function on_apply(self, incoming) self.state.n = (self.state.n or 0) + 1 print(incoming.first, self.state.n) end
    function on_remove(self, reason) print(reason, self.state.n, self.owner.name) end]])
  player:apply_status("s")
  player:apply_status("s")
  wait("2t")
  player:apply_status("s")
  player:remove_status("s")
  expect(h.log()):to_be("true 1, false 2, expired 2 player, true 1, removed 1 player")
  expect(h.all("reason", "status_ended")):to_equal({ "expired", "removed" })
end)

scenario("a status that its last pulse prolongs goes on", function()
  local player = patient('duration = "2t"\nevery = "2t"', "function apply_effect(self) if world.tick < 6 then self.remaining = '2t' end end")
  player:apply_status("s")
  wait("10t")
  expect(h.ticks("status_ended")):to_equal({ 6 })
end)

scenario("a status turns into another as it expires", function()
  local player = patient('duration = "2t"', "function on_remove(self) self.owner:apply_status('slow') end")
  player:apply_status("s")
  wait("2s")
  expect(h.ticks("status_ended")):to_equal({ 2, 62 })
end)

scenario("a status extends another", function()
  local player = patient('extends = "slow"\nmodifiers = { attack = 2 }')
  player:apply_status("s")
  expect({ player.speed, player:stat("attack"), shown(player) }):to_equal({ 2, 20, "1/1/1" })
  player:remove_status("curse")
  expect(shown(player)):to_be("")
end)
