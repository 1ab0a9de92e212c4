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

---An actor, a trap, an obstacle, a pickup or a projectile. Handles to one thing are equal and work as table keys.
---@class (exact) Thing
---@field id integer Counts up from 1 in spawn order.
---@field name string The name of its definition.
---@field kind "actor"|"trap"|"obstacle"|"pickup"|"projectile"
---@field x number Its centre, to the right.
---@field y number Its centre, downwards.
---@field vx number Units a second to the right.
---@field vy number Units a second downwards.
---@field health number Nil if it has none.
---@field max_health number Nil if it has none.
---@field speed number After modifiers.
---@field alive boolean False once it has died or been removed.
---@field armed boolean Whether it can be set off now.
---@field params table<any, any> From its definition and its placement. Read-only.
---@field source Thing? What shot or spawned it.
---@field mark Thing? What it was shot at.
---@field state State Its memory. Can be set.
---@field solid boolean Can be set.
---@field hidden boolean Can be set.
---@field sprite string? Can be set.
---@field facing number Degrees clockwise from right. Can be set.
---@field charges integer? Firings left; nil if infinite. Can be set.
---@field fuse number? Seconds left; nil unless lit. Can be set.
---@field frame { image: string, index: integer }? The cell that is drawn now, counted from 0.
local Thing = {}

---A stat after modifiers.
---@param name string
---@return number
function Thing:stat(name) end

---Its kind, its name, the names that it extends and what its statuses grant count as tags.
---@param tag string
---@return boolean
function Thing:has_tag(tag) end

---Its oldest status with this name, tag or key.
---@param name string
---@return Status?
function Thing:status(name) end

---Its statuses, oldest first.
---@return Status[]
function Thing:statuses() end

---How much of a resource it holds.
---@param resource string
---@return number
function Thing:count(resource) end

---The targets in its zone.
---@return Thing[]
function Thing:occupants() end

---From centre to centre.
---@param point Point
---@return number
function Thing:distance_to(point) end

---Deals damage, at once or `over` a time. `type` is `"physical"` unless given.
---@param amount Amount
---@param options? { type?: string, over?: DurationRange, key?: string, source?: Thing }
---@return number lost The health lost now.
function Thing:damage(amount, options) end

---Heals, at once or `over` a time.
---@param amount Amount
---@param options? { over?: DurationRange, key?: string, source?: Thing }
---@return number gained The health gained now.
function Thing:heal(amount, options) end

---Applies `[status.NAME]`.
---@param name string
---@param options? { duration?: DurationRange, power?: number, source?: Thing }
---@return Status? status
---@return "immune"|"blocked"|"cancelled"|"ignored"|"dead"|nil reason Why it was refused.
function Thing:apply_status(name, options) end

---Ends every status with this name, tag or key.
---@param name string
---@param options? { source?: Thing }
function Thing:remove_status(name, options) end

---Multiplies its speed. Different keys multiply, and the same key replaces.
---@param factor number
---@param options? { duration?: DurationRange, key?: string, source?: Thing }
function Thing:scale_speed(factor, options) end

---Pushes it this many units away from `from`, or else from the source, over 12 ticks.
---@param distance Amount
---@param options? { from?: Point, source?: Thing }
function Thing:knockback(distance, options) end

---Puts it there at once, touching nothing on the way.
---@param x number
---@param y number
---@param options? { source?: Thing }
function Thing:teleport(x, y, options) end

---Adds to a resource.
---@param resource string
---@param amount? Amount 1 unless given.
---@param options? { source?: Thing }
function Thing:give(resource, amount, options) end

---Takes all of the amount, or nothing.
---@param resource string
---@param amount? Amount 1 unless given.
---@param options? { source?: Thing }
---@return boolean taken
function Thing:take(resource, amount, options) end

---Shows `[popup.NAME]` where it stands.
---@param name string
---@param options? { source?: Thing }
function Thing:popup(name, options) end

---Shoots a projectile `at` a thing or a point, or `range` units in a `direction`. It takes a placement's keys too.
---@param name string
---@param options { at?: Point, direction?: Point|string, range?: number, source?: Thing, [string]: any }
---@return Thing projectile
function Thing:shoot(name, options) end

---Runs `[effect.NAME]` on it.
---@param name string
---@param params? table<string, any> They override the effect's own, key by key.
---@param options? { source?: Thing }
function Thing:effect(name, params, options) end

---Holds a direction, at full speed. 0, 0 stops it.
---@param dx number
---@param dy number
function Thing:move(dx, dy) end

---Walks straight there and stops. `on_arrive` follows.
---@param x number
---@param y number
function Thing:walk_to(x, y) end

---Is there after the next movement, whatever its speed, touching what lies on the way.
---@param x number
---@param y number
function Thing:move_to(x, y) end

---Sets its health, outside the damage path. 0 kills it.
---@param health number
function Thing:set_health(health) end

---Brings back a dead thing that has stayed.
function Thing:revive() end

---Sets it off as a contact would, whatever its `targets` says.
---@param who? Thing
---@return boolean fired
function Thing:trigger(who) end

---Arms it and refills its charges.
function Thing:arm() end

---Disarms it and puts out its fuse.
function Thing:disarm() end

---Calls its `on_interact`.
---@param who? Thing
function Thing:interact(who) end

---Does what the use key does: interacts with the nearest thing within 1 unit, or else harvests it.
function Thing:use() end

---Removes it and credits `by` with its `yields`.
---@param by? Thing
---@return table<string, number>? yields Nil if it has none.
function Thing:harvest(by) end

---Takes it out of the world.
function Thing:remove() end

---Calls the function `name` of its script later, with `(self, data)`, unless it is gone by then.
---@param duration DurationRange
---@param name string
---@param data? any
function Thing:after(duration, name, data) end

---Drops the timers that wait to call `name`.
---@param name string
function Thing:cancel(name) end

---One instance of a status on its owner.
---@class (exact) Status
---@field name string
---@field owner Thing
---@field source Thing? What applied it.
---@field params table<any, any> From its definition. Read-only.
---@field state State Its memory. Can be set.
---@field duration number Its seconds left at the last application. Nil if it has no end.
---@field remaining number Seconds left; nil if it has no end. Can be set, and 0 ends it.
---@field power number Can be set.
---@field stacks integer Can be set.
local Status = {}

---Ends it.
function Status:remove() end

---Replaces its own modifier of a stat. A number multiplies, and nil restores the definition's.
---@param stat string
---@param modifier number|{ add?: number, mul?: number, set?: number }|nil
function Status:set_modifier(stat, modifier) end

---Calls the function `name` of its script later, with `(self, data)`, unless it has ended by then.
---@param duration DurationRange
---@param name string
---@param data? any
function Status:after(duration, name, data) end

---Drops the timers that wait to call `name`.
---@param name string
function Status:cancel(name) end

---The `self` of an effect's `apply_effect`.
---@class (exact) Effect
---@field name string
---@field params table<any, any> Its own, under those of the call. Read-only.
---@field source Thing? What ran it.

---Damage on its way to a victim.
---@class (exact) Hit
---@field amount number Can be set, in `before_damage`.
---@field type string
---@field source Thing?
---@field target Thing
---@field secondary boolean Whether it was dealt from a damage hook.

---A status that is being applied.
---@class (exact) Incoming
---@field name string
---@field duration number Seconds; nil if it has no end. Can be set, in `before_status`.
---@field power number Can be set, in `before_status`.
---@field source Thing?
---@field first boolean In `on_apply`: whether this made a new instance.
local Incoming = {}

---Whether the status has this name or tag.
---@param tag string
---@return boolean
function Incoming:has_tag(tag) end

---@class World
---@field tick integer Ticks since the run began, at 60 a second.
---@field tile_size number World units across one tile.
---@field state State The run's memory, which outlasts a level. Can be set.
world = {}

---Adds a thing.
---@param name string
---@param x number
---@param y number
---@param options? Placement It may name a `source` too.
---@return Thing
function world.spawn(name, x, y, options) end

---Sends a signal to every thing that `listens` for it.
---@param name string
---@param data? any
---@param options? { source?: Thing }
function world.signal(name, data, options) end

---Writes an event for the host game.
---@param name string
---@param data? any
---@param options? { source?: Thing }
function world.emit(name, data, options) end

---Living things by distance from `near` and then by id, without the `near` thing itself.
---@param query? { near?: Point, radius?: number, size?: number[], tag?: string, in_sight?: boolean }
---@return Thing[]
function world.find(query) end

---What lies at a tile. Columns and rows count from 0.
---@param column integer
---@param row integer
---@return "floor"|"wall"|"water"
function world.tile(column, row) end

---Whether a thing of this name would overlap no other thing, wall or water there.
---@param name string
---@param x number
---@param y number
---@return boolean
function world.can_place(name, x, y) end

---A seeded spot where an actor fits, from `min` to `max` units away from `near`; or nil.
---@param query? { near?: Point, min?: number, max?: number }
---@return number? x
---@return number? y
function world.free_spot(query) end

---Goes to another level after this tick. Every thing goes; `world.state` stays.
---@param name string
function world.load_level(name) end

---Harvests the oldest thing with `yields` that overlaps a tile.
---@param column integer
---@param row integer
---@param by? Thing
---@return table<string, number>? yields
function world.harvest(column, row, by) end

---A duration as a number of seconds.
---@param duration Duration
---@return number
function seconds(duration) end
