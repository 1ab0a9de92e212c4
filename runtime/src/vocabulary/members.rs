//! What Lua's values have beside the verbs: their fields, and the calls that ask or act at once.
//! `script/api` has the answer to each.

use super::VERBS;
use super::signature::{Call, Class, Field, Fields, Parameter, Signature, read};
use super::types::*;
use crate::base::Value;

calls! {
    Method in METHODS {
        /// A stat after modifiers.
        Stat = "stat" for Thing (name: Stat) -> ["number"];
        /// Whether it has the tag. Its kind, its name, the names that it extends and what statuses grant count.
        HasTag = "has_tag" for Thing (tag: AnyTag) -> ["boolean"];
        /// Its oldest status with this name, tag or key, or nil.
        Status = "status" for Thing (name: StatusLabel) -> ["Status?"];
        /// Its statuses, oldest first.
        Statuses = "statuses" for Thing () -> ["Status[]"];
        /// How much of a resource it holds.
        Count = "count" for Thing (resource: Resource) -> ["number"];
        /// All that it holds, as amounts by resource.
        Resources = "resources" for Thing () -> ["table<string,number>"];
        /// Shows one of its sprite's `clips`, once. Without a sprite it does nothing.
        Play = "play" for Thing (clip: Clip) -> ["number seconds The clip's seconds."];
        /// The targets in its zone.
        Occupants = "occupants" for Thing () -> ["Thing[]"];
        /// How far a point is from its centre.
        DistanceTo = "distance_to" for Thing (point: Spot) -> ["number"];
        /// Degrees clockwise from right to a point, from 0 to under 360.
        AngleTo = "angle_to" for Thing (point: Spot) -> ["number"];
        /// Sets `facing` to that.
        Face = "face" for Thing (point: Spot);
        /// Ends it.
        EndStatus = "remove" for Status ();
        /// Replaces its own modifier of a stat. A number multiplies, and nil restores the definition's.
        SetModifier = "set_modifier" for Status (stat: ModifiedStat, modifier: Option<Modifier>);
        /// Calls that global function of its script later, with `(self, data)`, unless it is gone by then.
        /// `data` is copied.
        After = "after" for Thing Status (duration: Delay, name: Function, data: Option<Data>);
        /// Drops the timers that wait to call that function, and ends its calls that are in a `wait`.
        Cancel = "cancel" for Thing Status (name: Function);
        /// Whether the status has this name or tag.
        IncomingHasTag = "has_tag" for Incoming (tag: StatusTag) -> ["boolean"];
        /// Living things by distance from `near` and then by id, without the `near` thing.
        Find = "find" for World () { near: Spot, radius: Reach, size: Extent, tag: Tag, in_sight: Flag }
            -> ["Thing[]"];
        /// The name of a tile's kind, such as `"floor"`, `"wall"` or `"water"`. Columns and rows count from 0.
        Tile = "tile" for World (column: TileIndex, row: TileIndex) -> ["string"];
        /// Whether a tile has the tag. Its name and the names that it extends count.
        TileHasTag = "tile_has_tag" for World (column: TileIndex, row: TileIndex, tag: TileTag) -> ["boolean"];
        /// The tiles within `steps` side steps of `from`, round whatever stops sight, nearest first.
        Flood = "flood" for World () { from: Spot, steps: Steps }
            -> ["{column:integer,row:integer,x:number,y:number,steps:integer}[]"];
        /// The thing that the Tiled map's object with this id has placed, or nil if there is none or it is gone.
        Object = "object" for World (id: Option<ObjectId>) -> ["Thing?"];
        /// The way that `go_to` would take, as its corners and then its end; or nil. From a point, it is for a radius of 0.2.
        Path = "path" for World (from: Spot, to: Spot) { within: Reach, follow: Flag, avoid: Tags } -> ["{x:number,y:number}[]?"];
        /// The first wall, thing that blocks sight or thing with the `tag`, on a line `to` a point, or of an `angle` and
        /// a `range` (20); or nil. It is never the `from` thing.
        Raycast = "raycast" for World () { from: Spot, to: Spot, angle: Facing, range: Range, tag: Word }
            -> ["{thing:Thing?,x:number,y:number,distance:number,normal:{x:number,y:number}}?"];
        /// A definition's `name`, `kind` and keys in force, as TOML has them and read-only; or nil. A thing's name comes
        /// before any other, and `"status.burning"` says whose is meant.
        Definition = "definition" for World (name: Word) -> ["table<string,any>?"];
        /// Whether a thing of this name would overlap no other thing, wall or water there.
        CanPlace = "can_place" for World (name: ThingName, at: Position) -> ["boolean"];
        /// A seeded x, y where an actor fits, from `min` to `max` units away from `near`; or nil.
        FreeSpot = "free_spot" for World () { near: Spot, min: Reach, max: Reach } -> ["number? x", "number? y"];
        /// Stops this hook here, and goes on after so long.
        Wait = "wait" for Global (duration: Delay);
        /// Stops this hook here, and goes on when the signal is next sent or the time is up.
        WaitFor = "wait_for" for Global (signal: Awaited, timeout: Option<Delay>)
            -> ["boolean heard Whether the signal came,", "any data and its data."];
        /// A duration, such as one from `params`, as a number of seconds.
        Seconds = "seconds" for Global (duration: Duration) -> ["number"];
    }
}

fields! {
    ThingField and ThingChange for Thing {
        /// Counts up from 1 in spawn order.
        Id = "id": "integer";
        /// The name of its definition.
        Name = "name": "string";
        /// The table that it is defined in, such as `"trap"`.
        Kind = "kind": r#""actor"|"trap"|"obstacle"|"pickup"|"projectile""#;
        /// Its centre, to the right.
        X = "x": "number";
        /// Its centre, downwards.
        Y = "y": "number";
        /// Units a second to the right.
        Vx = "vx": "number";
        /// Units a second downwards.
        Vy = "vy": "number";
        /// Nil if it has none.
        Health = "health": "number";
        /// Nil if it has none.
        MaxHealth = "max_health": "number";
        /// After modifiers.
        Speed = "speed": "number";
        /// False once it has died or been removed.
        Alive = "alive": "boolean";
        /// Whether it can be set off now.
        Armed = "armed": "boolean";
        /// From its definition and its placement, as written. Read-only.
        Params = "params": "table<any, any>";
        /// What shot or spawned it.
        Source = "source": "Thing?";
        /// What it was shot at.
        Mark = "mark": "Thing?";
        /// `{ image =, index = }` of the cell that is drawn now, counted from 0; or nil.
        Frame = "frame": "{ image: string, index: integer }?";
        /// Its memory.
        State = "state": "State" <- State;
        /// Whether it blocks actors and projectiles.
        Solid = "solid": "boolean" <- Flag;
        /// Whether it is left undrawn.
        Hidden = "hidden": "boolean" <- Flag;
        /// Nil for a plain shape.
        Sprite = "sprite": "string?" <- Option<SpriteName>;
        /// Degrees clockwise from right.
        Facing = "facing": "number" <- Facing;
        /// Degrees a second by which `facing` turns.
        Spin = "spin": "number" <- Spin;
        /// The length of its beam now; nil if it has none.
        Reach = "reach": "number";
        /// The point that it aims at, as `{ x =, y = }`; or nil. The mouse sets the player's.
        Aim = "aim": "Point?" <- Option<Spot>;
        /// A colour that multiplies its own, or nil.
        Tint = "tint": "string?" <- Option<Tint>;
        /// How large it is drawn, against 1. Its body stays as it is.
        Scale = "scale": "number" <- Option<Scale>;
        /// Firings left; nil if infinite.
        Charges = "charges": "integer?" <- Option<Charges>;
        /// Seconds left; nil unless lit.
        Fuse = "fuse": "number?" <- Option<Duration>;
    }
}

fields! {
    StatusField and StatusChange for Status {
        /// The name of its definition.
        Name = "name": "string";
        /// The thing that has it.
        Owner = "owner": "Thing";
        /// What applied it.
        Source = "source": "Thing?";
        /// From its definition. Read-only.
        Params = "params": "table<any, any>";
        /// Its seconds left at the last application; nil if it has no end.
        Duration = "duration": "number";
        /// Its memory.
        State = "state": "State" <- State;
        /// Seconds left; nil if it has no end, and 0 ends it.
        Remaining = "remaining": "number" <- Option<Duration>;
        /// Its magnitude.
        Power = "power": "number" <- Number;
        /// At least 1; 0 ends it.
        Stacks = "stacks": "integer" <- Stacks;
    }
}

fields! {
    EffectField and EffectChange for Effect {
        /// The name of its definition.
        Name = "name": "string";
        /// Its own, under those of the call. Read-only.
        Params = "params": "table<any, any>";
        /// What ran it.
        Source = "source": "Thing?";
    }
}

fields! {
    HitField and HitChange for Hit {
        /// The damage, which `before_damage` may change.
        Amount = "amount": "number" <- Number;
        /// The type of damage.
        Type = "type": "string";
        /// What dealt it.
        Source = "source": "Thing?";
        /// The victim.
        Target = "target": "Thing";
        /// Whether it was dealt from a damage hook.
        Secondary = "secondary": "boolean";
    }
}

fields! {
    IncomingField and IncomingChange for Incoming {
        /// The status.
        Name = "name": "string";
        /// Seconds, which `before_status` may change; nil if it has no end.
        Duration = "duration": "number" <- Option<Duration>;
        /// Its magnitude, which `before_status` may change.
        Power = "power": "number" <- Number;
        /// What applies it.
        Source = "source": "Thing?";
        /// In `on_apply`: whether this made a new instance.
        First = "first": "boolean";
    }
}

fields! {
    WorldField and WorldChange for World {
        /// Ticks since the run began, at 60 a second.
        Tick = "tick": "integer";
        /// The name of the level in play; nil without one.
        Level = "level": "string?";
        /// World units across one tile.
        TileSize = "tile_size": "number";
        /// Tiles across the map; nil without one.
        Columns = "columns": "integer";
        /// Tiles down the map; nil without one.
        Rows = "rows": "integer";
        /// The run's memory, which outlasts a level.
        State = "state": "State" <- State;
    }
}

impl Class {
    /// Lua's values, each with what it is.
    pub const VALUES: [(Self, &str); 6] = [
        (Self::Thing, "An actor, a trap, an obstacle, a pickup or a projectile."),
        (Self::Status, "One instance of a status on its owner."),
        (Self::Effect, "The `self` of an effect's or an action's `apply_effect`."),
        (Self::Hit, "Damage on its way to a victim."),
        (Self::Incoming, "A status that is being applied."),
        (Self::World, "The run. Call its functions with a dot."),
    ];

    /// How a message names one.
    pub fn noun(self) -> &'static str {
        ["a line", "a thing", "a status", "an effect", "`hit`", "`incoming`", "`world`", "a script"]
            [self as usize]
    }

    pub fn fields(self) -> &'static [Field] {
        match self {
            Self::Thing => ThingField::ABOUT,
            Self::Status => StatusField::ABOUT,
            Self::Effect => EffectField::ABOUT,
            Self::Hit => HitField::ABOUT,
            Self::Incoming => IncomingField::ABOUT,
            Self::World => WorldField::ABOUT,
            Self::Toml | Self::Global => &[],
        }
    }

    pub fn calls(self) -> impl Iterator<Item = &'static Signature> {
        let all =
            VERBS.iter().map(|verb| &verb.signature).chain(METHODS.iter().map(|method| &method.signature));
        all.filter(move |signature| signature.is_for(self))
    }

    pub fn members(self) -> impl Iterator<Item = &'static str> {
        self.fields().iter().map(|field| field.name).chain(self.calls().map(|call| call.name))
    }
}
