//! The state of a run. Its parts keep their own indexes right, and none of them runs a hook.
//!
//! A rule may read any component. It changes those that are [`Plain`] directly, and all others through a
//! method of the part that indexes them.

mod actions;
mod components;
mod contacts;
mod ground;
mod hud;
mod level;
mod lifecycle;
mod look;
mod popups;
mod random;
mod read;
mod regions;
mod reindex;
mod remains;
mod renames;
mod schedule;
mod search;
mod sequences;
mod sight;
mod space;
mod statuses;
mod stored;
mod things;
mod timers;
mod trigger;

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(super) use actions::ActionState;
pub(super) use components::*;
pub(super) use contacts::{Contact, ContactKey};
pub(crate) use hud::HudItem;
pub use hud::Screen;
pub(super) use level::{Level, Provenance};
pub(crate) use look::Frame;
pub(super) use look::Look;
pub(crate) use random::Rng;
pub(super) use schedule::Alarm;
pub(crate) use search::Search;
pub(super) use sequences::{Next, Sequence};
pub(crate) use space::PathRequest;
pub(super) use space::{Collider, Intent, Knock, Motion, Step, Stop, extent};
pub(super) use statuses::{ActiveHold, Holds, StatusKind, Topic};
pub(crate) use statuses::{Status, StatusRef};
pub(super) use things::{Def, Identity, Life, Plain};
pub(crate) use timers::Owner;
pub(super) use timers::Timer;
pub use trigger::Skip;
pub(super) use trigger::{Charges, Fuse, Rest, Trigger};

use crate::base::{Name, Ticks};
use crate::content::{Content, EffectDef, Named};
use crate::physics::Terrain;

/// Counts the reloads of a run. A thing whose definition was deleted stays at an older one.
pub(crate) type Version = u32;
pub(crate) type Contents = BTreeMap<Version, Arc<Content>>;

#[derive(Default)]
pub(crate) struct World {
    tick: Ticks,
    pub(super) phase: Phase,
    seed: u64,
    /// For draws that no thing makes.
    random: Rng,
    /// The newest is in force; older ones stay while something of theirs lives.
    contents: Contents,
    things: things::Things,
    leaving: lifecycle::Leaving,
    removed: remains::Removed,
    space: space::Space,
    terrain: Terrain,
    ground: ground::Ground,
    pub(super) contacts: contacts::Contacts,
    schedule: schedule::Schedule,
    timers: timers::Timers,
    last_sequence: u64,
    statuses: statuses::History,
    level: Option<Level>,
    next_level: Option<Name>,
    popups: popups::Popups,
    hud: Vec<(Name, HudItem)>,
    screens: Vec<Screen>,
    /// Work that the running script has yet to pay for, in Lua instructions.
    fuel_owed: Cell<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Phase {
    #[default]
    BetweenTicks,
    OnTick,
    RestOfTick,
}

impl World {
    /// An empty floor at tick 0.
    pub(super) fn new(content: Arc<Content>, seed: u64) -> Self {
        Self { seed, random: Rng::new(seed, 0), contents: [(0, content)].into(), ..Self::default() }
    }

    pub(super) fn begin_tick(&mut self) {
        (self.tick, self.phase) = (self.tick + 1, Phase::OnTick);
    }

    pub fn tick(&self) -> Ticks {
        self.tick
    }

    /// The tick that whatever starts now counts from.
    pub fn now(&self) -> Ticks {
        self.tick - Ticks::from(self.phase == Phase::OnTick)
    }

    /// Counts work whose size a script chooses, so that an endless loop of it is stopped in good time.
    pub fn charge_fuel(&self, instructions: usize) {
        self.fuel_owed.set(self.fuel_owed.get().saturating_add(instructions));
    }

    /// Sets what is owed, and gives what was.
    pub fn replace_fuel_owed(&self, instructions: usize) -> usize {
        self.fuel_owed.replace(instructions)
    }

    /// It is entered at the end of the tick.
    pub(super) fn request_level(&mut self, name: Name) {
        self.next_level = Some(name);
    }

    pub(super) fn take_next_level(&mut self) -> Option<Name> {
        self.next_level.take()
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The content in force.
    pub fn content(&self) -> &Arc<Content> {
        &self.contents[&self.version()]
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    pub fn version(&self) -> Version {
        self.contents.last_key_value().map_or(0, |(&version, _)| version)
    }

    /// A definition by name. What outlived its own definition still finds those that it knew.
    pub(super) fn find_in<T>(
        &self,
        known: Option<Version>,
        name: &str,
        table: fn(&Content) -> &Named<T>,
    ) -> Option<(&Arc<T>, Version)> {
        let look = |version: Version| Some((table(self.contents.get(&version)?).get(name)?, version));
        look(self.version()).or_else(|| look(known?))
    }

    /// An `[effect.NAME]`, or the effect that an action is.
    pub(super) fn find_effect(
        &self,
        known: Option<Version>,
        name: &str,
        is_action: bool,
    ) -> Option<(&EffectDef, Version)> {
        if is_action {
            self.find_in(known, name, |content| &content.actions).map(|(def, version)| (&def.effect, version))
        } else {
            self.find_in(known, name, |content| &content.effects).map(|(def, version)| (&**def, version))
        }
    }

    /// Puts `content` in force. `follow` points what lives at its definitions, and then all is indexed afresh.
    pub(super) fn swap_content<T>(
        &mut self,
        content: Arc<Content>,
        follow: impl FnOnce(&mut Swap) -> T,
    ) -> T {
        self.contents.insert(self.version() + 1, content);
        Swap(self).follow_renames();
        let result = follow(&mut Swap(self));
        self.reindex();
        result
    }

    /// Says whether there were any.
    pub(super) fn drop_unused_contents(&mut self) -> bool {
        let mut used = BTreeSet::from([self.version()]);
        used.extend(self.level.iter().map(|level| level.version));
        used.extend(self.ground.versions.values());
        let popups = self.popups().filter(|(popup, _)| !self.content().popups.contains_key(&popup.name));
        used.extend(popups.map(|(popup, _)| popup.version));
        used.extend(self.timers.sequences_mut().filter(|it| it.effect.is_some()).map(|it| it.version));
        for (identity, statuses) in self.things.query::<(&Identity, Option<&statuses::Statuses>)>() {
            used.insert(identity.version);
            used.extend(statuses.iter().flat_map(|all| all.iter()).map(|status| status.version));
        }
        self.contents.extract_if(.., |version, _| !used.contains(version)).count() > 0
    }
}

/// The world while its indexes wait to be rebuilt, which is the only time that a definition can be swapped.
pub(super) struct Swap<'a>(pub &'a mut World);
