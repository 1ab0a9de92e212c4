//! How a thing leaves the world, and what is left of it.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use serde::{Deserialize, Serialize};

use super::arming::{Alarm, Trigger};
use super::chain::Job;
use super::things::{Def, Identity, Life};
use super::{EventKind, Owner, Sim, Status, StatusRef};
use crate::base::{Name, ThingId, Vec2};
use crate::content::{Fate, Hook, Kind};

/// Remains are sorted through when there are this many more than were last kept.
const REMAINS_BETWEEN_SWEEPS: usize = 4096;

/// A line of spawns is broken this often, or `source` would keep all of it for ever.
const ANCESTORS_KEPT: u32 = 256;

/// The last values of a removed thing, kept while anything refers to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Remains {
    pub name: Name,
    pub kind: Kind,
    pub at: Vec2,
    pub health: Option<f64>,
    pub source: Option<ThingId>,
    pub tags: Vec<Name>,
}

/// What the end of the tick, or of a call between ticks, will clear away.
#[derive(Default)]
pub(super) struct Leaving {
    /// Dead or spent, and perhaps ready to go.
    candidates: Vec<ThingId>,
    removed: Vec<ThingId>,
    /// With why each ended.
    pub statuses: BTreeMap<StatusRef, (Status, &'static str)>,
    remains_kept: usize,
}

impl Sim {
    pub(super) fn remove(&mut self, id: ThingId, reason: &'static str) {
        if self.remove_quietly(id, reason)
            && self.things.get_mut::<Def>(id).is_some_and(|def| def.has_hook(Hook::OnRemove))
        {
            self.defer(Job::OnRemove(Owner::Thing(id), reason));
        }
    }

    /// Removes it without its `on_remove`, and says whether it was there.
    pub(super) fn remove_quietly(&mut self, id: ThingId, reason: &'static str) -> bool {
        let was_there = self.withdraw(id);
        if was_there {
            self.end_statuses(id, "removed");
            self.end_contacts(id);
            self.record_removal(id, reason);
        }
        was_there
    }

    /// Takes it out of play and out of the indexes, and says whether it was in them.
    pub(super) fn withdraw(&mut self, id: ThingId) -> bool {
        let (Some(def), Some(at), true) = (self.def(id), self.position(id), self.exists(id)) else {
            return false;
        };
        let generation = self.things.get_mut::<Identity>(id).map_or(0, |identity| identity.generation);
        let source =
            self.source(id).filter(|_| generation == 0 || !generation.is_multiple_of(ANCESTORS_KEPT));
        let (health, tags) = (self.health(id), self.tags(id));
        self.run
            .remains
            .insert(id, Remains { name: def.name.clone(), kind: def.kind, at, health, source, tags });
        self.things.get_mut::<Identity>(id).into_iter().for_each(|identity| identity.life = Life::Removed);
        self.halt(id);
        self.fill_slot(id, None);
        self.index.tagged.remove(&def.tags, id);
        self.index.listeners.remove(&def.listens, id);
        self.index.tickers.remove(&Owner::Thing(id));
        self.run.timers.cancel(Owner::Thing(id), None);
        self.index.leaving.removed.push(id);
        true
    }

    pub(super) fn record_removal(&mut self, thing: ThingId, reason: &'static str) {
        if let Some(Remains { name, at, .. }) = self.run.remains.get(&thing) {
            self.record(EventKind::Removed { thing, name: name.clone(), at: *at, reason });
        }
    }

    /// Has it removed at the end of the tick if it is dead or spent, and nothing keeps it.
    pub(super) fn consider_leaving(&mut self, id: ThingId) {
        if self.why_leaving(id).is_some() {
            self.index.leaving.candidates.push(id);
        }
    }

    fn why_leaving(&self, id: ThingId) -> Option<&'static str> {
        let (def, trigger) = (self.things.get::<Def>(id)?, self.things.get::<Trigger>(id)?);
        let spent = def.when_spent == Fate::Remove && trigger.left(&def) == Some(0);
        match self.life(id) {
            _ if trigger.fuse.is_some() => None,
            Life::Dead => (def.when_dead == Fate::Remove).then_some("died"),
            Life::Alive => (spent && !self.run.timers.wait_for(Owner::Thing(id))).then_some("spent"),
            Life::Removed => None,
        }
    }

    /// Removes the dead and the spent whose animations are over, and frees all that has gone.
    pub(super) fn clear_away(&mut self) {
        let leaving = &self.index.leaving;
        if leaving.candidates.is_empty() && leaving.removed.is_empty() && leaving.statuses.is_empty() {
            return;
        }
        // Each removal is a chain of its own, whose end must not come back here.
        let phase = self.phase;
        if phase == super::Phase::BetweenTicks {
            self.phase = super::Phase::RestOfTick;
        }
        for _ in 0..crate::base::limits::CHAIN_ROUNDS {
            let mut candidates = mem::take(&mut self.index.leaving.candidates);
            if candidates.is_empty() {
                break;
            }
            candidates.sort_unstable();
            candidates.dedup();
            for id in candidates {
                match (self.why_leaving(id), self.animation_ends(id)) {
                    (Some(_), ends) if ends > self.run.tick => {
                        self.index.alarms.add(ends, (Alarm::AnimationOver, id))
                    }
                    (Some(reason), _) => self.scope(|sim| sim.remove(id, reason)),
                    (None, _) => {}
                }
            }
        }
        self.phase = phase;
        self.free();
    }

    pub(super) fn free(&mut self) {
        for status in mem::take(&mut self.index.leaving.statuses).into_keys() {
            self.scripts.forget(Owner::Status(status));
        }
        for id in mem::take(&mut self.index.leaving.removed) {
            self.things.despawn(id);
            self.scripts.forget(Owner::Thing(id));
        }
        let allowed = 2 * self.index.leaving.remains_kept + self.things.len() + REMAINS_BETWEEN_SWEEPS;
        if !self.keep_all_remains && self.run.remains.len() > allowed {
            self.run.remains = self.remains_in_use(self.scripts.things_held());
            self.index.leaving.remains_kept = self.run.remains.len();
        }
    }

    /// The remains that `held`, or anything in the world, refers to.
    pub(super) fn remains_in_use(&self, mut held: Vec<ThingId>) -> BTreeMap<ThingId, Remains> {
        for id in self.things.ids() {
            held.extend(
                [self.source(id), self.mark(id), self.last_skip(id).and_then(|skip| skip.target)]
                    .into_iter()
                    .flatten(),
            );
            held.extend(self.things.get::<Trigger>(id).and_then(|trigger| trigger.fuse.as_ref()?.who));
            held.extend(
                self.statuses(id)
                    .into_iter()
                    .filter_map(|which| self.with_status(which, |status| status.source)?),
            );
            self.def(id).into_iter().for_each(|def| def.overrides.visit_things(&mut |id| held.push(id)));
        }
        self.run.timers.visit_things(&mut |id| held.push(id));
        let mut used = BTreeSet::new();
        while let Some(id) = held.pop() {
            held.extend(
                self.run.remains.get(&id).filter(|_| used.insert(id)).and_then(|remains| remains.source),
            );
        }
        used.into_iter().map(|id| (id, self.run.remains[&id].clone())).collect()
    }
}
