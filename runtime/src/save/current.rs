//! A world as it is stored today. The live type of each name says what its fields mean.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::{Name, Origin, ThingId, Ticks, Value, Vec2};
use crate::content::Kind;
use crate::vocabulary::Family;

forms! {
    struct World {
        tick: Ticks, seed: u64, last_thing: u64, last_status: u64, last_sequence: u64, random: u64,
        level: Option<Level>, next_level: Option<Name>,
        ground: Ground,
        /// Oldest first.
        things: Vec<Thing>,
        remains: BTreeMap<ThingId, Remains>,
        contacts: Contacts,
        /// In the order in which they were started.
        timers: Vec<Timer>,
        popups: Vec<Popup>, faults: Faults, states: States,
        hud: Vec<(Name, HudItem)>, screens: Vec<Screen>,
    }
    struct Level { name: Name, version: u32, placed: Vec<Option<ThingId>>, scattered: Vec<Vec<(ThingId, Vec2)>> }
    #[derive(Default)]
    struct Ground {
        changed: BTreeMap<(i64, i64), Name>, versions: BTreeMap<Name, u32>, surfaces: BTreeMap<Name, ThingId>,
        revision: u64, stirred: bool,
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
        #[serde(default, skip_serializing_if = "Option::is_none")] actions: Option<Box<ActionState>>,
    }
    struct Identity {
        id: ThingId, version: u32, life: Life, born: Ticks, source: Option<ThingId>, generation: u32, random: u64,
    }
    enum Life { Alive, Dead, Removed }
    struct Body { at: Vec2, facing: Option<f64>, solid: Option<bool> }
    struct Credit { earner: Option<ThingId>, killer: Option<ThingId> }
    struct Health { now: i64, max: i64 }
    struct ActionState { aim: Option<Vec2>, ready: BTreeMap<Name, Ticks> }
    struct Look {
        hidden: Option<bool>, sprite: SpriteChoice, fired: Option<Ticks>, died: Option<Ticks>,
        playing: Option<(Name, Ticks)>, tint: Option<Name>, scale: Option<f64>,
    }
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
    struct Route { request: PathRequest, plan: Plan, settled: bool }
    struct PathRequest { to: Spot, within: f64, follow: bool, avoid: Vec<Name> }
    enum Spot { Point(Vec2), Thing(ThingId) }
    struct Plan {
        points: Vec<Vec2>, beyond: f64, aimed: Vec2, made: Ticks, revision: u64, touches: bool, lost: bool, astray: bool,
    }
    struct Knock { step: Vec2, ticks_left: u8 }
    struct Flight {
        mark: Option<ThingId>, shooter: Option<ThingId>, passes: Vec<ThingId>, in_wall: bool, range: f64,
        hit: BTreeSet<ThingId>,
        landed: Option<FlightEnd>,
        bounced: u32,
    }
    enum FlightEnd { Arrived, Blocked }

    struct Status {
        id: u64, kind: StatusKind, version: u32, source: Option<ThingId>, origin: Option<Origin>,
        started: Ticks, ends: Option<Ticks>, duration: Option<Ticks>, pulse: Option<Ticks>,
        power: f64, stacks: u32, own: BTreeMap<Name, Modifier>, holders: u32,
        earner: Option<ThingId>,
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
    struct Timer {
        owner: Owner, due: Ticks, function: Name, data: Value,
        #[serde(default, skip_serializing_if = "Option::is_none")] sequence: Option<Box<Sequence>>,
        #[serde(default, skip_serializing_if = "Option::is_none")] tile: Option<Vec2>,
    }
    struct Sequence {
        next: Next, effect: Option<Name>, thing: Option<ThingId>, source: Option<ThingId>, version: u32, secondary: bool,
        signal: Option<Name>, has_heard: bool, paused: Option<Ticks>, after_death: bool, keeps_owner: bool,
        is_action: bool,
    }
    enum Next {
        Lua(u64),
        Lines { line: u32, victim: Option<ThingId>, who: Option<ThingId>, first: bool, scale: f64, params: Value },
    }
    struct Popup {
        name: Name, version: u32, started: Ticks, duration: Ticks, from: Vec2, rise: f64, text: Option<Name>,
    }
    struct HudItem { text: Option<Name>, value: Option<f64>, max: Option<f64>, at: Corner, color: Option<[u8; 4]> }
    enum Corner { Stack(u8, u8), At(Vec2) }
    struct Screen { title: Name, text: Name, choices: Vec<Name> }
    #[derive(Default)]
    struct Faults {
        errors: BTreeSet<Origin>, warnings: BTreeSet<(Origin, Name)>, judged_labels: BTreeSet<(Family, Name)>, printed: InOneTick,
        /// By script, then function.
        runaways: BTreeMap<Name, BTreeMap<Name, Runaways>>,
    }
    struct Runaways { latest: InOneTick, ticks_running: u32, rests_until: Ticks }
    #[derive(Default)]
    struct InOneTick { tick: Ticks, count: u32 }

    /// All that Lua remembers, flat, so that what is shared stays shared.
    #[derive(Default)]
    struct States {
        /// In order of owner.
        roots: Vec<Root>,
        objects: Vec<Object>,
        /// The file-level variables that hooks have changed.
        variables: Vec<(Place, Cell)>,
        /// What hooks were the first to require, by version.
        modules: Vec<(u32, Name)>,
        sequences: Vec<LuaSequence>,
    }
    /// One without frames starts again, with its arguments.
    struct LuaSequence { number: u64, arguments: Vec<Cell>, frames: Vec<Frame> }
    struct Frame {
        function: Cell,
        /// Which of the function's calls it is in, from 0.
        call: u32,
        /// Those that could not be saved have no value.
        locals: Vec<(Name, Option<Cell>)>,
        /// The parts of an expression that are worked out so far.
        pending: Vec<Cell>, varargs: Vec<Cell>,
    }
    struct Root { owner: Owner, state: Cell, used: u32 }
    enum Cell {
        Nil, Bool(bool), Int(i64), Float(f64), Text(#[serde(with = "serde_bytes")] Vec<u8>), Thing(ThingId),
        Status(StatusRef), Object(u32),
    }
    enum Object {
        Table(Table),
        /// A table of a top level's, and what to lay over it.
        Made { place: Place, changes: Option<Table> },
        Function(Place),
        /// A loop of `pairs`: its table, and the list of its keys.
        Pairs(Cell, Cell),
        Effect(Effect), Hit(Hit), Incoming(Incoming),
    }
    struct Table {
        /// In the order of `pairs`.
        entries: Vec<(Cell, Cell)>, metatable: Cell, border: u32, guard: Guard,
        /// Its place by age among the tables.
        rank: u32,
    }
    /// A table of a `state` has the index of the root whose limit it counts towards.
    enum Guard { Free, Kept(Option<u32>), Params }
    /// The file is empty for the library.
    #[derive(Eq, PartialOrd, Ord)]
    struct Place { version: u32, file: Name, steps: Vec<Step> }
    #[derive(Eq, PartialOrd, Ord, Hash)]
    enum Step { Field(Name), Index(i64), Metatable, Variable(Name), Returned, Made { nth: u32, text: u32 } }
    struct Effect { name: Name, params: Value, source: Option<ThingId>, is_action: bool }
    struct Hit { amount: f64, damage_type: Name, source: Option<ThingId>, target: ThingId, secondary: bool }
    struct Incoming {
        name: Name, tags: Vec<Name>, duration: Option<Ticks>, power: f64, source: Option<ThingId>, first: bool,
    }
}

impl States {
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.objects.iter().filter_map(|object| match object {
            Object::Table(table) | Object::Made { changes: Some(table), .. } => Some(table),
            _ => None,
        })
    }

    /// The things that Lua can still ask about.
    pub fn things(&self) -> Vec<ThingId> {
        let in_tables = self.tables().flat_map(|table| &table.entries).flat_map(|(key, value)| [key, value]);
        let frames = self.sequences.iter().flat_map(|sequence| &sequence.frames);
        let in_frames = frames.flat_map(|it| {
            it.locals.iter().flat_map(|(_, value)| value).chain(&it.pending).chain(&it.varargs)
        });
        let in_sequences = in_frames.chain(self.sequences.iter().flat_map(|sequence| &sequence.arguments));
        let held =
            in_tables.chain(in_sequences).chain(self.variables.iter().map(|(_, value)| value)).map(|cell| {
                match cell {
                    Cell::Thing(id) | Cell::Status(StatusRef { owner: id, .. }) => Some(*id),
                    _ => None,
                }
            });
        let given = self.objects.iter().flat_map(|object| match object {
            Object::Effect(Effect { source, .. }) | Object::Incoming(Incoming { source, .. }) => {
                [*source, None]
            }
            Object::Hit(hit) => [hit.source, Some(hit.target)],
            _ => [None, None],
        });
        held.chain(given).flatten().collect()
    }
}
