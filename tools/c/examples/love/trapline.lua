---@diagnostic disable: undefined-global, deprecated
-- luacheck: std luajit, globals io
-- The library through LuaJIT's FFI, with errors raised and results returned.
local ffi = require("ffi")

---@param library string The path of the shared library.
---@param header string The path of trapline.h.
---@return table<string, function> trapline Its functions, without their prefix.
return function(library, header)
  -- The FFI reads C, but not its preprocessor.
  local declarations = assert(io.open(header)):read("*a")
  ffi.cdef((declarations:gsub("#ifdef __cplusplus.-#endif[^\n]*", ""):gsub("\n#[^\n]*", "")))
  local c, trapline = ffi.load(library), {}

  ---@param code unknown
  local function check(code)
    if code ~= "TRAPLINE_CODE_OK" then error(ffi.string(c.trapline_error()), 3) end
  end

  for _, name in ipairs({ "step", "steer", "aim", "act", "watch" }) do
    trapline[name] = function(...) check(c["trapline_" .. name](...)) end
  end

  local results = { project_load = "Project", game_new = "Game", player = "Id", thing = "Thing" }
  for name, result in pairs(results) do
    trapline[name] = function(...)
      local arguments, count, place = { ... }, select("#", ...) + 1, ffi.new("Trapline" .. result .. "[1]")
      arguments[count] = place
      check(c["trapline_" .. name](unpack(arguments, 1, count)))
      -- A struct is a view of its array, which the collector would free.
      return ffi.new("Trapline" .. result, place[0])
    end
  end

  -- These give an iterator.
  for name, item in pairs({ events = "Event", scene = "Draw", overlay = "Draw" }) do
    trapline[name] = function(...)
      local arguments, first, count = { ... }, ffi.new("const Trapline" .. item .. " *[1]"), ffi.new("size_t[1]")
      arguments[#arguments + 1], arguments[#arguments + 2] = first, count
      check(c["trapline_" .. name](unpack(arguments)))
      local nth = -1
      return function()
        nth = nth + 1
        return nth < count[0] and first[0][nth] or nil
      end
    end
  end
  return trapline
end
