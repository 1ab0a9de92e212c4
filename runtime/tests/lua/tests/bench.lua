-- Helpers that run a piece of Lua as a hook.
local bench = {}

function bench.script(name, text)
  edit("scripts/" .. name .. ".lua", text)
  assert(reload())
end

--- Runs `body`, which stands on line 2, as the `on_interact(self, who)` of a new probe.
function bench.run(body, who)
  bench.script("probe", "function on_interact(self, who)\n" .. body .. "\nend")
  local probe = world.spawn("probe", 0, 0)
  probe:interact(who)
  return probe
end

--- Checks that `body` fails once, in its own line, with `cause` in the message.
function bench.fails(body, cause)
  local before = #events({ type = "script_error" })
  local probe = bench.run(body)
  local errors = events({ type = "script_error" })
  expect(#errors):to_be(before + 1)
  expect(errors[#errors].message):to_contain(cause)
  expect(errors[#errors].file):to_be("scripts/probe.lua")
  expect(errors[#errors].line):to_be(2)
  return probe
end

function bench.keys(t)
  local keys = {}
  for key in pairs(t) do keys[#keys + 1] = key end
  return keys
end

return bench
