-- The globals are read from the editor stubs, which `.ci/editor` writes, so that the API is listed once.
local function declared_in(stub)
  local names = {}
  for line in io.lines(".trapline/lua/" .. stub) do
    names[#names + 1] = line:match("^function ([%w_]+)%(") or line:match("^([%w_]+) = ")
  end
  return names
end

stds.scripts = { read_globals = declared_in("trapline.lua") }
stds.scripts.read_globals.world = { fields = { state = { read_only = false, other_fields = true } }, other_fields = true }
stds.scenarios = { read_globals = declared_in("scenarios.lua") }

std = "lua54+scripts"
not_globals = { "coroutine", "debug", "dofile", "io", "load", "loadfile", "os" }
include_files = { "**/*.lua" }
exclude_files = { "target", ".trapline" }
max_line_length = false

-- Hooks and timers are global functions, which only the runtime calls, and with fixed arguments.
local scripts = { allow_defined_top = true, ignore = { "131", "212" } }
files["**/scripts"] = scripts
files["**/scripts.lua"] = scripts
files["tools/bench/src"] = scripts

local scenarios = { std = "+scenarios" }
files["**/tests"] = scenarios
files["**/tests.lua"] = scenarios

-- A stub declares what it never uses.
files["runtime/src/vocabulary/stubs"] = { std = "lua54", allow_defined_top = true, ignore = { "131", "212", "241" } }
