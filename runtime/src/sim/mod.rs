//! The world and its rules, a file for each rule.
//!
//! Scripts, scenarios and the host change the world through [`Sim::perform`], the `set_*` methods
//! and [`Sim::after`]. A hook can do anything, so no borrow of a component lasts across one, and
//! whatever follows one looks its things up again.

mod admission;
mod arming;
mod body;
mod calendar;
mod calls;
mod chain;
mod command;
mod contact;
mod event;
mod faults;
mod firing;
mod health;
mod holds;
mod hooks;
mod index;
mod level;
mod look;
mod movement;
mod popups;
mod projectile;
mod pulse;
mod random;
mod read;
mod reload;
mod removal;
mod resources;
mod scatter;
mod search;
mod sensing;
mod signals;
mod snapshot;
mod spawn;
mod stats;
mod status;
mod steering;
mod things;
mod timers;
mod verbs;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use arming::Skip;
pub(crate) use command::{Command, Reply};
pub use event::{Event, EventKind};
pub(crate) use hooks::*;
use index::Index;
pub(crate) use look::Frame;
pub(crate) use random::Stream;
pub(crate) use search::Search;
pub(crate) use snapshot::{Saved, Snapshot};
pub(crate) use status::{Status, StatusRef};

use crate::base::{Name, ThingId, Ticks, unknown};
use crate::content::{Content, Named};
use crate::physics::Terrain;

pub(crate) struct Sim {
    things: things::Things,
    run: Run,
    index: Index,
    /// The newest is in force; older ones stay while something of theirs lives.
    contents: BTreeMap<Version, Arc<Content>>,
    scripts: Rc<dyn Scripts>,
    chain: chain::Chain,
    phase: Phase,
    /// What hooks had spent when this tick began.
    instructions_before: u64,
    /// What has happened since they were last taken.
    pub events: Vec<Event>,
    /// Keeps the last values of every removed thing, for a scenario's `events`.
    pub keep_all_remains: bool,
    /// Its content, level and seed alone would make it again.
    pub is_fresh: bool,
}

/// All the state of a run that belongs to no one thing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Run {
    tick: Ticks,
    seed: u64,
    last_thing: u64,
    last_status: u64,
    /// For draws that no thing makes.
    random: random::Stream,
    stage: Option<level::Stage>,
    next_level: Option<Name>,
    contacts: contact::Contacts,
    timers: timers::Timers,
    popups: popups::Popups,
    remains: BTreeMap<ThingId, removal::Remains>,
    faults: faults::Faults,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    BetweenTicks,
    OnTick,
    RestOfTick,
}

impl Sim {
    /// An empty floor at tick 0.
    pub fn new(content: Arc<Content>, scripts: Rc<dyn Scripts>, seed: u64) -> Self {
        Self {
            things: things::Things::default(),
            run: Run { seed, random: random::Stream::new(seed, 0), ..Run::default() },
            index: Index::default(),
            contents: BTreeMap::from([(0, content)]),
            scripts,
            chain: chain::Chain::default(),
            phase: Phase::BetweenTicks,
            instructions_before: 0,
            events: Vec::new(),
            keep_all_remains: false,
            is_fresh: false,
        }
    }

    /// Begins the run, on `level` if there is one.
    pub fn start(&mut self, level: Option<&str>) -> Result<(), String> {
        self.log_top_level_prints();
        level.map_or(Ok(()), |level| self.enter_level(level))?;
        self.is_fresh = true;
        Ok(())
    }

    /// One tick.
    pub fn step(&mut self) {
        self.is_fresh = false;
        self.run.tick += 1;
        self.instructions_before = self.scripts.instructions_spent();
        self.phase = Phase::OnTick;
        self.run_on_tick_hooks();
        self.phase = Phase::RestOfTick;

        let stops = self.move_everything();
        self.tell_movers(&stops);

        self.run_timers();
        self.ring_alarms();

        self.update_contacts();
        self.fire_on_those_who_stay();
        self.end_flights(&stops);

        self.pulse_and_expire_statuses();

        self.end_popups();
        self.clear_away();
        self.phase = Phase::BetweenTicks;
        self.enter_next_level();
    }

    pub fn tick(&self) -> Ticks {
        self.run.tick
    }

    pub fn seed(&self) -> u64 {
        self.run.seed
    }

    /// Whether a tick, a hook or a verb is under way, so that the world cannot be stepped or swapped.
    pub fn is_busy(&self) -> bool {
        self.phase != Phase::BetweenTicks || self.chain.is_running()
    }

    /// The content in force.
    pub fn content(&self) -> &Arc<Content> {
        &self.contents[&self.version()]
    }

    pub fn scripts(&self) -> &Rc<dyn Scripts> {
        &self.scripts
    }

    pub fn terrain(&self) -> &Terrain {
        &self.index.terrain
    }

    pub fn version(&self) -> Version {
        self.contents.last_key_value().map_or(0, |(&version, _)| version)
    }

    /// The tick that whatever starts now counts from.
    fn now(&self) -> Ticks {
        self.run.tick - Ticks::from(self.phase == Phase::OnTick)
    }

    /// A definition by name. What outlived its own definition still finds those that it knew.
    fn find_in<T>(
        &self,
        known: Option<Version>,
        name: &str,
        table: fn(&Content) -> &Named<T>,
    ) -> Option<(&Arc<T>, Version)> {
        let look = |version: Version| Some((table(self.contents.get(&version)?).get(name)?, version));
        look(self.version()).or_else(|| look(known?))
    }

    fn definition<T>(
        &self,
        what: &str,
        name: &str,
        table: fn(&Content) -> &Named<T>,
    ) -> Result<(Arc<T>, Version), String> {
        let found = self.find_in(self.chain.acting.version, name, table);
        let (def, version) =
            found.ok_or_else(|| unknown(what, name, table(self.content()).keys().map(Name::as_str)))?;
        Ok((def.clone(), version))
    }

    pub fn record(&mut self, kind: EventKind) {
        self.events.push(Event { tick: self.run.tick, kind });
    }
}
