---@meta
-- Trapline's Lua API, for lua-language-server. `trapline editor` rewrites this file.

---Seconds, or text such as `"1.5s"`, `"250ms"`, `"2min"` or `"5t"` (ticks).
---@alias Duration number|string

---A duration, or a range of two to draw from: `{ "4s", "7s" }`.
---@alias DurationRange Duration|Duration[]

---A number, a range of whole numbers (`{ 4, 8 }`) or a share of maximum health (`"5%"`).
---@alias Amount number|string|integer[]

---`{ 3, 4 }`, or anything with `x` and `y`, such as a thing.
---@alias Point number[]|{ x: number, y: number }|Thing

---Any keys of a thing but `extends` and `script`, as in a level's `place`.
---@alias Placement table<string, any>

---Booleans, numbers, strings, things and tables of them. It survives reloading, saving and rewinding.
---@alias State table<any, any>
