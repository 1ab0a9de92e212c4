---@meta
-- What scenarios have beside Trapline's Lua API, for lua-language-server. `trapline editor` rewrites this file.

---Adds a test, which gets a fresh world. Without a `level` that is an empty floor.
---@param name string
---@param options { level?: string, seed?: integer, allow_errors?: boolean }
---@param body fun()
---@overload fun(name: string, body: fun())
function scenario(name, options, body) end

---Passes exactly this much time. It fails if a screen holds the game before that is over.
---@param duration Duration
function wait(duration) end

---Asks `condition` before each tick until it holds, and gives what it returned.
---@generic T
---@param condition fun(): T?
---@param timeout? Duration 10 s unless given. After it the scenario fails.
---@return T
function wait_until(condition, timeout) end

---Starts a check, which one of its matchers completes.
---@param value any
---@return Expectation
function expect(value) end

---@class (exact) Expectation
local Expectation = {}

---The same by `==`.
---@param wanted any
function Expectation:to_be(wanted) end

---Not the same by `==`.
---@param unwanted any
function Expectation:not_to_be(unwanted) end

---The same, or a table with the same contents.
---@param wanted any
function Expectation:to_equal(wanted) end

---@param wanted number
---@param tolerance? number 0.001 unless given.
function Expectation:to_be_near(wanted, tolerance) end

---@param bound number
function Expectation:to_be_above(bound) end

---@param bound number
function Expectation:to_be_below(bound) end

---@param bound number
function Expectation:to_be_at_least(bound) end

---@param bound number
function Expectation:to_be_at_most(bound) end

---Both ends are included.
---@param least number
---@param most number
function Expectation:to_be_between(least, most) end

---A string with this text in it, or a table with this value.
---@param part any
function Expectation:to_contain(part) end

---A function that raises an error.
---@param text? string What the message must contain.
function Expectation:to_fail(text) end

---Something that happened. Its `type` decides which other fields it has.
---@class Event
---@field tick integer
---@field type string
---@field [string] any

---The events so far whose fields match, oldest first.
---@param filter? table<string, any>
---@return Event[]
function events(filter) end

---Changes or creates a project file, in memory only: all of it, or the first place that holds `old`.
---@param path string From the project's root, such as `"scripts/venom.lua"` or `"packs/hard/content/hard.toml"`.
---@param old string
---@param new string
---@overload fun(path: string, text: string)
function edit(path, old, new) end

---Hot-reloads the edits.
---@return boolean reloaded
---@return string problems Why not, if it was refused.
function reload() end

---Writes the world to bytes and goes on from them. Handles stay good.
function save_and_load() end

---Records a figure for `trapline sweep`.
---@param name string
---@param figure number
function measure(name, figure) end

---The popups that show now, oldest first.
---@return { name: string, text: string?, x: number, y: number }[]
function popups() end

---What `world.hud` shows under a name, or nil.
---@param name string
---@return { text: string?, value: number?, max: number? }?
function hud(name) end

---The screen that holds the game, or nil.
---@return { title: string?, text: string?, choices: string[] }?
function screen() end

---Answers that screen, which sends the choice as a signal.
---@param name string
function choose(name) end

---The thing with this id. Tests written from recordings use it.
---@param id integer
---@return Thing
function thing_by_id(id) end

---Arms every trap and brings back the spent ones, as the key in the window does.
function rearm_all() end

---Moves a thing as a host game does when it owns the thing's position.
---@param thing Thing
---@param x number
---@param y number
function carry(thing, x, y) end
