-- The parts of the sandbox's standard library that are clearer or faster in Lua than in Rust.
-- It runs with Lua's own globals, which no script sees.

---@class Native
---@field plain fun(problem: any): any Turns an error of the runtime's into a string.
---@field has_stopped fun(): boolean

---@type Native
local native = ...
local plain, has_stopped = native.plain, native.has_stopped
local error, getmetatable, rawget, tostring, type, xpcall = error, getmetatable, rawget, tostring, type, xpcall
local min = math.min

local made = {}

---@param value any
---@param name string
---@return any
local function metamethod(value, name)
  local meta = getmetatable(value)
  return type(meta) == "table" and rawget(meta, name) or nil
end

---@param body function
function made.pcall(body, ...)
  return xpcall(body, plain, ...)
end

---@param body function
---@param handler function
function made.xpcall(body, handler, ...)
  if type(handler) ~= "function" then
    error("bad argument #2 to 'xpcall' (function expected, got " .. type(handler) .. ")", 2)
  end
  return xpcall(body, function(problem)
    -- Lua counts no instructions in the handler of an error that the count itself raised.
    if has_stopped() then return problem end
    return handler(plain(problem))
  end, ...)
end

---@param value any
---@return string
function made.tostring(value)
  local kind = type(value)
  if (kind == "table" or kind == "function") and not metamethod(value, "__tostring") then return kind end
  return tostring(value)
end

---Merges the sorted runs of `width` items in `from` into `into`. On a tie the left run goes first.
---@param from any[]
---@param into any[]
---@param count integer
---@param width integer
---@param less? fun(a: any, b: any): boolean
local function merge(from, into, count, width, less)
  for start = 1, count, 2 * width do
    local left, right = start, start + width
    local left_end, right_end = right - 1, min(right + width - 1, count)
    for at = start, right_end do
      local a, b = from[left], from[right]
      if right <= right_end and (left > left_end or (less and less(b, a)) or (not less and b < a)) then
        into[at], right = b, right + 1
      else
        into[at], left = a, left + 1
      end
    end
  end
end

---@param list any[]
---@param less? fun(a: any, b: any): boolean
function made.sort(list, less)
  if type(list) ~= "table" then
    error("bad argument #1 to 'sort' (table expected, got " .. type(list) .. ")", 2)
  elseif less ~= nil and type(less) ~= "function" then
    error("bad argument #2 to 'sort' (function expected, got " .. type(less) .. ")", 2)
  end
  local count, from, into, width = #list, {}, {}, 1
  for at = 1, count do from[at] = list[at] end
  while width < count do
    merge(from, into, count, width, less)
    from, into, width = into, from, 2 * width
  end
  for at = 1, count do list[at] = from[at] end
end

return made
