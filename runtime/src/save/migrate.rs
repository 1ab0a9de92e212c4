//! From version 1 to the current forms.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Convert, Input, Recording, Save, Start, current as now, v1};
use crate::base::Name;
use crate::content::Files;

pub(super) fn save(old: v1::Save) -> Save {
    let mut files = Files::new();
    let contents =
        old.contents.iter().map(|(version, changes)| (*version, apply(changes, &mut files))).collect();
    Save { contents, placements: None, world: Arc::new(world(old.world)) }
}

pub(super) fn recording(old: v1::Recording) -> Result<Recording, String> {
    let mut latest = Files::new();
    let files = apply(&old.files, &mut latest);
    let start = match old.start {
        v1::Start::Fresh { level, seed } => Start::Fresh { level, seed },
        v1::Start::Saved(bytes) => Start::Saved(Save::from_bytes(&bytes)?),
    };
    let inputs = old.inputs.into_iter().map(|(tick, input)| match input {
        v1::Input::Act(action) => (tick, Input::Act(action)),
        v1::Input::Reload(changes) => (tick, Input::Reload(apply(&changes, &mut latest))),
        v1::Input::Refused(message) => {
            (tick, Input::Refused { files: latest.clone(), message: Some(message) })
        }
    });
    Ok(Recording { files, start, inputs: inputs.collect(), last_tick: old.last_tick, fingerprint: None })
}

fn apply(changes: &v1::Changes, files: &mut Files) -> Files {
    for (path, bytes) in changes {
        match bytes {
            Some(bytes) => files.insert(path, bytes),
            None => files.remove(path),
        }
    }
    files.clone()
}

fn world(v1::World { run, things, states }: v1::World) -> now::World {
    let mut timers = BTreeMap::new();
    for (owner, own) in run.timers.by_owner {
        for (number, v1::Timer { due, function, data }) in own {
            timers.insert(
                number,
                now::Timer { owner: owner.convert(), due, function, data, sequence: None, tile: None },
            );
        }
    }
    let thing = |(name, keys, old): (Name, _, v1::Record)| now::Thing {
        name,
        keys,
        keys_at: if let Some(v1::Provenance::Spawned(origin)) = old.placed { Some(origin) } else { None },
        identity: old.identity.convert(),
        body: old.body.convert(),
        trigger: old.trigger.convert(),
        health: old.health.convert(),
        motion: old.motion.convert(),
        route: None,
        spin: None,
        flight: old.flight.convert(),
        statuses: old.statuses.map(|statuses| statuses.list.into_iter().map(status).collect()),
        holds: old.holds.convert(),
        resources: old.resources,
        look: old.look.convert(),
        skip: old.skip.convert(),
        credit: None,
        actions: None,
    };
    now::World {
        tick: run.tick,
        seed: run.seed,
        last_thing: run.last_thing,
        last_status: run.last_status,
        random: run.random,
        level: run.stage.convert(),
        ground: Default::default(),
        next_level: run.next_level,
        things: things.into_iter().map(thing).collect(),
        remains: run.remains.convert(),
        contacts: run.contacts.convert(),
        last_sequence: 0,
        timers: timers.into_values().collect(),
        popups: run.popups.convert(),
        hud: Vec::new(),
        screens: Vec::new(),
        faults: faults(run.faults),
        states: self::states(&states),
    }
}

fn status(old: v1::Status) -> now::Status {
    let kind = match old.nature {
        v1::Nature::Named(name) => now::StatusKind::Named(name),
        v1::Nature::Speed { factor, key } => now::StatusKind::Speed { factor, key },
        v1::Nature::Flow { damage_type, total, paid, over, key } => {
            now::StatusKind::OverTime { damage_type, total, paid, over, key }
        }
    };
    let v1::Status {
        id,
        version,
        source,
        origin,
        started,
        ends,
        duration,
        pulse,
        power,
        stacks,
        holders,
        ..
    } = old;
    let own = old.own.convert();
    now::Status {
        id,
        kind,
        version,
        source,
        origin,
        started,
        ends,
        duration,
        pulse,
        power,
        stacks,
        own,
        holders,
        earner: None,
    }
}

fn faults(old: v1::Faults) -> now::Faults {
    // It kept the words of each warning. These three can come again without a reload.
    let topic = |message: &str| match message.split('`').nth(1) {
        Some(name) if message.contains("cannot walk") => Some(format!("speed {name}")),
        Some(name) if message.starts_with("only ") => Some(format!("scatter {name}")),
        _ => message.contains("were printed").then(|| "prints".into()),
    };
    let warnings =
        old.warnings.into_iter().filter_map(|(origin, message)| Some((origin, topic(&message)?.into())));
    // Its strikes and barred lines lasted until a reload. Nothing does now, so they are forgiven.
    now::Faults {
        errors: old.errors,
        warnings: warnings.collect(),
        printed: old.printed.convert(),
        judged_labels: Default::default(),
        runaways: Default::default(),
    }
}

/// Each root's tables follow it, but for those that an earlier root shares.
fn states(old: &v1::States) -> now::States {
    let root = |(owner, table): &(v1::Owner, u32)| now::Root {
        owner: owner.convert(),
        state: now::Cell::Object(*table),
        used: 0,
    };
    let mut states = now::States { roots: old.roots.iter().map(root).collect(), ..Default::default() };
    let firsts: BTreeMap<u32, u32> =
        (0..old.roots.len() as u32).rev().map(|root| (old.roots[root as usize].1, root)).collect();
    for (rank, entries) in (0..).zip(&old.tables) {
        let root = firsts.range(..=rank).next_back().map(|(_, root)| *root);
        root.inspect(|&root| states.roots[root as usize].used += entries.len() as u32);
        let (metatable, guard) = (now::Cell::Nil, now::Guard::Kept(root));
        states.objects.push(now::Object::Table(now::Table {
            entries: entries.convert(),
            metatable,
            border: 0,
            guard,
            rank,
        }));
    }
    states
}

impl Convert<now::Hold> for v1::Hold {
    fn convert(&self) -> now::Hold {
        match self.clone() {
            Self::Status { name, power } => now::Hold::Status { name, power },
            Self::ScaleSpeed { factor, key } => now::Hold::ScaleSpeed { factor, key },
            Self::Drift(velocity) => now::Hold::Drift { velocity },
        }
    }
}

impl Convert<now::Cell> for v1::Cell {
    fn convert(&self) -> now::Cell {
        match self {
            Self::Bool(truth) => now::Cell::Bool(*truth),
            Self::Int(number) => now::Cell::Int(*number),
            Self::Float(number) => now::Cell::Float(*number),
            Self::Text(bytes) => now::Cell::Text(bytes.clone()),
            Self::Thing(id) => now::Cell::Thing(*id),
            Self::Table(index) => now::Cell::Object(*index),
        }
    }
}

convert!(v1::Stage => now::Level { name, version, placed, scattered });
convert!(v1::Identity => now::Identity { id, version, life, born, source, generation, random });
convert!(enum v1::Life => now::Life { Alive, Dead, Removed });
convert!(v1::Body => now::Body { at, facing, solid });
convert!(v1::Health => now::Health { now, max });
convert!(v1::Look => now::Look { hidden, sprite, fired, died; playing, tint, scale });
convert!(enum v1::Costume => now::SpriteChoice { AsDefined, Plain, Sprite { name, since } });
convert!(v1::Remains => now::Remains { name, kind, at, health, source, tags });
convert!(v1::Trigger => now::Trigger { used, charges, rest, fuse, beat, expires });
convert!(enum v1::Charges => now::Charges { AsDefined, Set(charges), Infinite });
convert!(enum v1::Rest => now::Rest { None, Disarmed, Arming(ends), Cooling(ends), UntilClear });
convert!(v1::Fuse => now::Fuse { lit, ends, who });
convert!(v1::Skip => now::Skip { tick, target, reason });
convert!(v1::Contacts => now::Contacts { by_zone, landings, rearmed });
convert!(v1::Contact => now::Contact { target, landed, passed, beat });
convert!(v1::Motion => now::Motion { intent, leap, knock, velocity, leftward, against });
convert!(enum v1::Intent => now::Intent { Still, Along(direction), To(point), Carried });
convert!(v1::Knock => now::Knock { step, ticks_left });
convert!(v1::Flight => now::Flight { mark, shooter, passes, in_wall, range; hit, landed, bounced });
convert!(v1::StatusRef => now::StatusRef { owner, id });
convert!(v1::Modifier => now::Modifier { add, mul, set });
convert!(v1::Grip => now::ActiveHold { zone, line, hold, took, opposed, status });
convert!(enum v1::Owner => now::Owner { World, Thing(id), Status(status) });
convert!(v1::Popup => now::Popup { name, version, started, duration, from, rise; text });
convert!(v1::InOneTick => now::InOneTick { tick, count });
