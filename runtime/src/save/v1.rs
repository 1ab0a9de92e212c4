//! Version 1 of both formats. It is frozen: files of it are in users' hands.

use std::collections::{BTreeMap, BTreeSet};

use serde_bytes::ByteBuf;

use crate::base::{Name, Origin, ThingId, Ticks, Value, Vec2};
use crate::content::Kind;
use crate::vocabulary::Action;

/// One version of a project's files, as its differences from the one before. None is a deletion.
pub(super) type Changes = Vec<(Name, Option<ByteBuf>)>;

forms! {
    struct Save { contents: Vec<(u32, Changes)>, world: World }
    struct Recording { files: Changes, start: Start, inputs: Vec<(Ticks, Input)>, last_tick: Ticks }
    enum Start { Fresh { level: Option<Name>, seed: u64 }, Saved(ByteBuf) }
    enum Input { Act(Action), Reload(Changes), Refused(String) }

    struct World { run: Run, things: Vec<(Name, Value, Record)>, states: States }
    struct Run {
        tick: Ticks, seed: u64, last_thing: u64, last_status: u64, random: u64,
        stage: Option<Stage>, next_level: Option<Name>, contacts: Contacts, timers: Timers,
        popups: Vec<Popup>, remains: BTreeMap<ThingId, Remains>, faults: Faults,
    }
    struct Stage { name: Name, version: u32, placed: Vec<Option<ThingId>>, scattered: Vec<Vec<(ThingId, Vec2)>> }

    struct Record {
        identity: Identity, body: Body, trigger: Trigger, health: Option<Health>, motion: Option<Box<Motion>>,
        flight: Option<Box<Flight>>, statuses: Option<Statuses>, holds: Option<Vec<Grip>>,
        resources: Option<BTreeMap<Name, i64>>, look: Option<Box<Look>>, placed: Option<Provenance>,
        skip: Option<Box<Skip>>,
    }
    struct Identity {
        id: ThingId, version: u32, life: Life, born: Ticks, source: Option<ThingId>, generation: u32, random: u64,
    }
    enum Life { Alive, Dead, Removed }
    enum Provenance { Level(usize), Scatter(usize), Spawned(Origin) }
    struct Body { at: Vec2, facing: Option<f64>, solid: Option<bool> }
    struct Health { now: i64, max: i64 }
    struct Look { hidden: Option<bool>, sprite: Costume, fired: Option<Ticks>, died: Option<Ticks> }
    enum Costume { AsDefined, Plain, Sprite { name: Name, since: Ticks } }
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
    struct Knock { step: Vec2, ticks_left: u8 }
    struct Flight { mark: Option<ThingId>, shooter: Option<ThingId>, passes: Vec<ThingId>, in_wall: bool, range: f64 }

    struct Statuses { list: Vec<Status> }
    struct Status {
        id: u64, nature: Nature, version: u32, source: Option<ThingId>, origin: Option<Origin>,
        started: Ticks, ends: Option<Ticks>, duration: Option<Ticks>, pulse: Option<Ticks>,
        power: f64, stacks: u32, own: BTreeMap<Name, Modifier>, holders: u32,
    }
    enum Nature {
        Named(Name),
        Speed { factor: f64, key: Option<Name> },
        Flow { damage_type: Option<Name>, total: i64, paid: i64, over: Ticks, key: Option<Name> },
    }
    #[derive(Eq, PartialOrd, Ord)]
    struct StatusRef { owner: ThingId, id: u64 }
    struct Modifier { add: f64, mul: f64, set: Option<f64> }
    struct Grip { zone: Name, line: usize, hold: Hold, took: bool, #[serde(default)] opposed: bool, status: Option<StatusRef> }
    enum Hold { Status { name: Name, power: Option<f64> }, ScaleSpeed { factor: f64, key: Option<Name> }, Drift(Vec2) }

    #[derive(Eq, PartialOrd, Ord)]
    enum Owner { World, Thing(ThingId), Status(StatusRef) }
    struct Timers { by_owner: BTreeMap<Owner, BTreeMap<u64, Timer>> }
    struct Timer { due: Ticks, function: Name, data: Value }
    struct Popup { name: Name, version: u32, started: Ticks, duration: Ticks, from: Vec2, rise: f64 }
    struct Faults {
        errors: BTreeSet<Origin>, warnings: BTreeSet<(Origin, String)>, records: BTreeMap<Name, BTreeMap<Name, Conduct>>,
        printed: InOneTick, offspring: InOneTick, barred: BTreeSet<Origin>,
    }
    struct Conduct { strikes: u32, failures: InOneTick }
    struct InOneTick { tick: Ticks, count: u32 }

    struct States { roots: Vec<(Owner, u32)>, tables: Vec<Vec<(Cell, Cell)>> }
    enum Cell { Bool(bool), Int(i64), Float(f64), Text(#[serde(with = "serde_bytes")] Vec<u8>), Thing(ThingId), Table(u32) }
}
