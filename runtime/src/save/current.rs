//! A world as it is stored today. The live type of each name says what its fields mean.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::{Name, Origin, ThingId, Ticks, Value, Vec2};
use crate::content::Kind;

forms! {
    struct World {
        tick: Ticks, seed: u64, last_thing: u64, last_status: u64, random: u64,
        level: Option<Level>, next_level: Option<Name>,
        #[serde(default)] ground: Ground,
        /// Oldest first.
        things: Vec<Thing>,
        remains: BTreeMap<ThingId, Remains>,
        contacts: Contacts,
        /// In the order in which they were started.
        timers: Vec<Timer>,
        popups: Vec<Popup>, faults: Faults, states: States,
    }
    struct Level { name: Name, version: u32, placed: Vec<Option<ThingId>>, scattered: Vec<Vec<(ThingId, Vec2)>> }
    #[derive(Default)]
    struct Ground {
        changed: BTreeMap<(i64, i64), Name>, versions: BTreeMap<Name, u32>, surfaces: BTreeMap<Name, ThingId>,
        #[serde(default)] revision: u64, #[serde(default)] stirred: bool,
    }
    /// An entry of the level, with its id in Tiled.
    struct Placement { name: Name, at: Vec2, id: Option<u32> }

    struct Thing {
        name: Name,
        /// Its placement's keys; and where they were written, unless the level has them.
        keys: Value, keys_at: Option<Origin>,
        identity: Identity, body: Body, trigger: Trigger,
        #[serde(default, skip_serializing_if = "Option::is_none")] health: Option<Health>,
        #[serde(default, skip_serializing_if = "Option::is_none")] motion: Option<Box<Motion>>,
        #[serde(default, skip_serializing_if = "Option::is_none")] flight: Option<Box<Flight>>,
        #[serde(default, skip_serializing_if = "Option::is_none")] route: Option<Box<Route>>,
        #[serde(default, skip_serializing_if = "Option::is_none")] spin: Option<f64>,
        #[serde(default, skip_serializing_if = "Option::is_none")] statuses: Option<Vec<Status>>,
        #[serde(default, skip_serializing_if = "Option::is_none")] holds: Option<Vec<ActiveHold>>,
        #[serde(default, skip_serializing_if = "Option::is_none")] resources: Option<BTreeMap<Name, i64>>,
        #[serde(default, skip_serializing_if = "Option::is_none")] look: Option<Box<Look>>,
        #[serde(default, skip_serializing_if = "Option::is_none")] skip: Option<Box<Skip>>,
        #[serde(default, skip_serializing_if = "Option::is_none")] credit: Option<Box<Credit>>,
    }
    struct Identity {
        id: ThingId, version: u32, life: Life, born: Ticks, source: Option<ThingId>, generation: u32, random: u64,
    }
    enum Life { Alive, Dead, Removed }
    struct Body { at: Vec2, facing: Option<f64>, solid: Option<bool> }
    struct Credit { earner: Option<ThingId>, killer: Option<ThingId> }
    struct Health { now: i64, max: i64 }
    struct Look { hidden: Option<bool>, sprite: SpriteChoice, fired: Option<Ticks>, died: Option<Ticks> }
    enum SpriteChoice { AsDefined, Plain, Sprite { name: Name, since: Ticks } }
    struct Remains { name: Name, kind: Kind, at: Vec2, health: Option<f64>, source: Option<ThingId>, tags: Vec<Name> }

    struct Trigger {
        used: u32, charges: Charges, rest: Rest, fuse: Option<Box<Fuse>>, beat: Option<Ticks>, expires: Option<Ticks>,
    }
    enum Charges { AsDefined, Set(u32), Infinite }
    enum Rest { None, Disarmed, Arming(Ticks), Cooling(Ticks), UntilClear }
    struct Fuse { lit: Ticks, ends: Ticks, who: Option<ThingId> }
    struct Skip { tick: Ticks, target: Option<ThingId>, reason: Name }
    struct Contacts {
        by_zone: BTreeMap<(ThingId, ThingId), Contact>, landings: BTreeSet<(ThingId, ThingId)>, rearmed: BTreeSet<ThingId>,
    }
    struct Contact { target: bool, landed: bool, passed: bool, beat: Option<Ticks> }

    struct Motion {
        intent: Intent, leap: Option<Vec2>, knock: Option<Knock>, velocity: Vec2, leftward: Option<bool>,
        against: Vec<Option<ThingId>>,
    }
    enum Intent { Still, Along(Vec2), To(Vec2), Carried }
    struct Route { errand: Errand, plan: Plan, settled: bool }
    struct Errand { to: Spot, within: f64, follow: bool, avoid: Vec<Name> }
    enum Spot { Point(Vec2), Thing(ThingId) }
    struct Plan {
        points: Vec<Vec2>, beyond: f64, aimed: Vec2, made: Ticks, revision: u64, touches: bool, lost: bool, astray: bool,
    }
    struct Knock { step: Vec2, ticks_left: u8 }
    struct Flight {
        mark: Option<ThingId>, shooter: Option<ThingId>, passes: Vec<ThingId>, in_wall: bool, range: f64,
        #[serde(default)] hit: BTreeSet<ThingId>,
        #[serde(default)] landed: Option<Ending>,
        #[serde(default)] bounced: u32,
    }
    enum Ending { Arrived, Blocked }

    struct Status {
        id: u64, kind: StatusKind, version: u32, source: Option<ThingId>, origin: Option<Origin>,
        started: Ticks, ends: Option<Ticks>, duration: Option<Ticks>, pulse: Option<Ticks>,
        power: f64, stacks: u32, own: BTreeMap<Name, Modifier>, holders: u32,
        #[serde(default)] earner: Option<ThingId>,
    }
    enum StatusKind {
        Named(Name),
        Speed { factor: f64, key: Option<Name> },
        OverTime { damage_type: Option<Name>, total: i64, paid: i64, over: Ticks, key: Option<Name> },
    }
    struct StatusRef { owner: ThingId, id: u64 }
    struct Modifier { add: f64, mul: f64, set: Option<f64> }
    struct ActiveHold { zone: Name, line: usize, hold: Hold, took: bool, opposed: bool, status: Option<StatusRef> }
    enum Hold {
        Status { name: Name, power: Option<f64> },
        ScaleSpeed { factor: f64, key: Option<Name> },
        Drift { velocity: Vec2 },
    }

    enum Owner { World, Thing(ThingId), Status(StatusRef) }
    struct Timer { owner: Owner, due: Ticks, function: Name, data: Value }
    struct Popup { name: Name, version: u32, started: Ticks, duration: Ticks, from: Vec2, rise: f64 }
    #[derive(Default)]
    struct Faults {
        errors: BTreeSet<Origin>, warnings: BTreeSet<(Origin, Name)>, failures: BTreeMap<Name, BTreeMap<Name, Failures>>,
        printed: InOneTick, offspring: InOneTick, barred: BTreeSet<Origin>,
    }
    struct Failures { strikes: u32, recent: InOneTick }
    #[derive(Default)]
    struct InOneTick { tick: Ticks, count: u32 }

    /// All `state` tables, flat, so that a table which two of them share stays shared.
    #[derive(Default)]
    struct States {
        /// In order of owner, each with an index of `tables`.
        roots: Vec<(Owner, u32)>,
        /// Keys and values in the order of `pairs`.
        tables: Vec<Vec<(Cell, Cell)>>,
    }
    enum Cell { Bool(bool), Int(i64), Float(f64), Text(#[serde(with = "serde_bytes")] Vec<u8>), Thing(ThingId), Table(u32) }
}
