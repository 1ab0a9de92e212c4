local helpers = {}

--- Adds content/own.toml and a script for each key of `scripts`.
function helpers.define(toml, scripts)
  edit("content/own.toml", toml)
  for name, text in pairs(scripts or {}) do edit("scripts/" .. name .. ".lua", text) end
  assert(reload())
end

--- Changes what `define` wrote.
function helpers.change(old, new)
  edit("content/own.toml", old, new)
  assert(reload())
end

--- Checks that `toml` is refused, with each of the other arguments in the message.
function helpers.refused(toml, ...)
  edit("content/own.toml", toml)
  local ok, problems = reload()
  expect(ok):to_be(false)
  for _, part in ipairs({ ... }) do expect(problems):to_contain(part) end
end

function helpers.pluck(list, field)
  local values = {}
  for i, item in ipairs(list) do values[i] = item[field] end
  return values
end

--- One field of each event of a type; `filter` narrows them.
function helpers.all(field, type, filter)
  filter = filter or {}
  filter.type = type
  return helpers.pluck(events(filter), field)
end

function helpers.ticks(type, filter) return helpers.all("tick", type, filter) end

function helpers.count(type, filter) return #helpers.ticks(type, filter) end

--- All that scripts have printed, as one line.
function helpers.log() return (table.concat(helpers.all("message", "log"), ", "):gsub("\t", " ")) end

--- Puts `who` on a point for one tick, and far away for the next.
function helpers.visit(who, x, y)
  who:teleport(x, y)
  wait("1t")
  who:teleport(-50, -50)
  wait("1t")
end

--- Starts a level that `define` wrote, which takes a tick.
function helpers.enter(level)
  world.load_level(level)
  wait("1t")
end

function helpers.first(tag) return world.find({ tag = tag })[1] end

return helpers
