//! The simulation: a `world` that holds the state, the `rules` that change it, and the `dispatch` through
//! which commands come in and hooks go out.
//!
//! A hook can do anything, so no borrow of a component lasts across one, and whatever follows one looks
//! its things up again.

mod dispatch;
mod event;
pub(crate) mod rules;
mod snapshot;
mod world;

use std::rc::Rc;
use std::sync::Arc;

pub(crate) use dispatch::{
    Arguments, Call, CallEnd, Command, Effect, Failure, Function, Hit, Incoming, Loss, Reply, Scripts,
    SequenceView, This, Until,
};
pub use event::{Event, EventKind};
use rules::{levels, lifecycle, movement, projectiles, statuses, triggers};
pub(crate) use snapshot::Snapshot;
use world::Phase;
pub(crate) use world::{
    Contents, Frame, HudItem, Owner, PathRequest, Rng, Search, Status, StatusRef, Version, World,
};
pub use world::{Screen, Skip};

use crate::content::Content;
pub(crate) use crate::physics::{Terrain, triangles};

pub(crate) struct Sim {
    pub world: World,
    dispatch: dispatch::Dispatch,
    /// What has happened since they were last taken.
    pub events: Vec<Event>,
    /// Keeps the last values of every removed thing, for a scenario's `events`.
    pub keep_all_remains: bool,
    /// Its content, level and seed alone would make it again.
    pub is_fresh: bool,
}

impl Sim {
    /// An empty floor at tick 0.
    pub fn new(content: Arc<Content>, scripts: Rc<dyn Scripts>, seed: u64) -> Self {
        let (world, dispatch) = (World::new(content, seed), dispatch::Dispatch::new(scripts));
        Self { world, dispatch, events: Vec::new(), keep_all_remains: false, is_fresh: false }
    }

    /// Begins the run, on `level` if there is one.
    pub fn start(&mut self, level: Option<&str>) -> Result<(), String> {
        self.log_top_level_prints();
        level.map_or(Ok(()), |level| levels::enter(self, level))?;
        self.is_fresh = true;
        Ok(())
    }

    /// One tick, unless a screen holds the game.
    pub fn step(&mut self) {
        if self.world.screen().is_some() {
            return;
        }
        self.is_fresh = false;
        self.tell_of_saves();
        self.world.begin_tick();
        self.run_on_tick_hooks();
        self.world.phase = Phase::RestOfTick;

        let stops = movement::step(self);

        self.run_timers();
        triggers::ring_alarms(self);

        triggers::update_contacts(self);
        triggers::fire_on_those_who_stay(self);
        projectiles::end_flights(self, &stops);

        statuses::pulse_and_expire(self);

        self.world.end_popups();
        lifecycle::clear_away(self);
        self.world.phase = Phase::BetweenTicks;
        self.scripts().end_tick(&self.world);
        levels::enter_next(self);
    }

    pub fn record(&mut self, kind: EventKind) {
        self.events.push(Event { tick: self.world.tick(), kind });
    }
}
