//! How a thing comes into the world, and how it leaves.

use std::mem;

use super::remains::Remains;
use super::space::{Body, Route};
use super::{
    ActionState, Alarm, Credit, Def, Flight, FlightEnd, Health, Identity, Life, Look, Motion, Owner,
    Provenance, Rng, Swap,
};
use super::{Intent, Trigger, Version, World};
use crate::base::{Origin, ThingId, Vec2, limits};
use crate::content::Fate;

/// A line of spawns is broken this often, or `source` would keep all of it for ever.
const ANCESTORS_KEPT: u32 = 256;

#[derive(Default)]
pub(super) struct Leaving {
    /// Dead or spent, and perhaps ready to go.
    pub candidates: Vec<ThingId>,
    /// Their components last until the end of the tick, or of a call between ticks.
    removed: Vec<ThingId>,
}

impl World {
    /// The id that the newest thing has.
    pub(in crate::sim) fn last_id(&self) -> u64 {
        self.things.last_id
    }

    /// `parents` are its source, and its generation.
    pub(in crate::sim) fn spawn(
        &mut self,
        (def, version): (Def, Version),
        at: Vec2,
        placed: Option<Provenance>,
        (source, generation): (Option<ThingId>, u32),
    ) -> Result<ThingId, String> {
        if self.things.len() >= limits::THINGS {
            return Err(format!(
                "the world is full: it holds {} things at most. Look for a spawn that multiplies, or give them a `lifetime`",
                limits::THINGS
            ));
        }
        self.things.last_id += 1;
        let (id, born) = (ThingId(self.things.last_id), self.now());
        let mut parts = hecs::EntityBuilder::new();
        let random = Rng::new(self.seed, id.0);
        parts.add(Identity { id, version, life: Life::Alive, born, source, generation, random });
        parts.add(Body::new(at)).add(Trigger::new(&def, born));
        if let Some(max) = def.health {
            parts.add(Health::full(max));
        }
        if def.speed.is_some() {
            parts.add(Motion::default());
        }
        if let Some(placed) = placed {
            parts.add(placed);
        }
        self.things.spawn(id, parts.add(def).build());
        self.index_thing(id);
        Ok(id)
    }

    /// `earner` is whom its kills pay.
    pub(in crate::sim) fn set_source(&mut self, id: ThingId, source: ThingId, earner: Option<ThingId>) {
        if let Some(identity) = self.things.get_mut::<Identity>(id) {
            identity.source = Some(source);
        }
        let earner = earner.filter(|&earner| earner != source);
        if earner.is_some() || self.things.has::<Credit>(id) {
            self.things.insert(id, Credit { earner, killer: None });
        }
    }

    pub(in crate::sim) fn set_landed(&mut self, id: ThingId, ending: FlightEnd) {
        if let Some(flight) = self.things.get_mut::<Flight>(id) {
            flight.landed = Some(ending);
        }
        self.consider_leaving(id);
    }

    /// Whether it is dead and out of sight, and only stays for its last words.
    pub(super) fn is_lingering(&self, id: ThingId) -> bool {
        self.life(id) == Life::Dead
            && self.get::<Def>(id).is_some_and(|def| def.when_dead == Fate::Remove)
            && self.timers.wait_for(Owner::Thing(id))
            && self.animation_ends(id) <= self.tick
    }

    /// Makes it dead, or alive again.
    pub(in crate::sim) fn set_life(&mut self, id: ThingId, life: Life) {
        let died = (life == Life::Dead).then_some(self.now());
        self.things.set_life(id, life);
        if let Some(look) = self.things.get_or_default::<Look>(id) {
            (look.died, look.playing) = (died, None);
        }
        self.relist(id);
        self.sync_timer_trigger(id);
        self.follow_life(id);
        self.consider_leaving(id);
    }

    /// Takes it out of play and out of the indexes, and says whether it was in them.
    pub(in crate::sim) fn withdraw(&mut self, id: ThingId) -> bool {
        let (Some(def), Some(at), true) = (self.def(id), self.position(id), self.exists(id)) else {
            return false;
        };
        let generation = self.things.get_mut::<Identity>(id).map_or(0, |identity| identity.generation);
        let source =
            self.source(id).filter(|_| generation == 0 || !generation.is_multiple_of(ANCESTORS_KEPT));
        let (health, tags) = (self.health(id), self.tags(id));
        self.removed.insert(id, Remains { name: def.name.clone(), kind: def.kind, at, health, source, tags });
        self.things.set_life(id, Life::Removed);
        self.halt(id);
        self.relist(id);
        self.things.tagged.remove(&def.tags, id);
        self.things.listeners.remove(&def.listens, id);
        self.schedule.tickers.remove(&Owner::Thing(id));
        self.timers.cancel(Owner::Thing(id), None);
        self.leaving.removed.push(id);
        true
    }

    /// Withdraws every thing but those `kept`, which are in order, and gives them with whatever statuses they had.
    /// The kept are in no index until they `arrive`.
    pub(in crate::sim) fn withdraw_all(&mut self, kept: &[ThingId]) -> Vec<(ThingId, Vec<Owner>)> {
        // The whole index goes at once, rather than entry by entry.
        self.clear_space();
        let gone = self.ids().into_iter().filter(|id| kept.binary_search(id).is_err()).map(|id| {
            self.withdraw(id);
            (id, self.statuses(id).into_iter().map(Owner::Status).collect())
        });
        let gone: Vec<(ThingId, Vec<Owner>)> = gone.collect();
        gone.iter().flat_map(|(_, statuses)| statuses).for_each(|&status| self.timers.cancel(status, None));
        (self.contacts, self.popups, self.ground) = Default::default();
        self.clear_indexes();
        gone
    }

    /// Sets down those who have come from another level. Their keys count as written at `origin` from now on.
    pub(in crate::sim) fn arrive(&mut self, arrivals: &[(ThingId, Vec2)], origin: &Origin) {
        for &(id, at) in arrivals {
            let (Some(from), Some(def), Some(version)) =
                (self.position(id), self.def(id), self.version_of(id))
            else {
                continue;
            };
            let own = self.get::<Provenance>(id).map(|placed| (*placed).clone());
            let placed = own.filter(|own| matches!(own, Provenance::Spawned(_)));
            let placed = placed.unwrap_or(Provenance::Spawned(origin.clone()));
            // Just as a save of it would be read.
            let again = self.resolve(
                (&def.name, &def.overrides),
                Some(&placed),
                version,
                |content, def, keys, at| Ok(content.place_stored(def, keys, at)),
            );
            again.into_iter().flatten().for_each(|def| self.things.insert(id, def));
            self.things.insert(id, placed);
            self.shift_aim(id, at - from);
            // A direction that is held holds on, but a point of the old level means nothing.
            let intent =
                self.get::<Motion>(id).filter(|_| !self.things.has::<Route>(id)).map(|own| own.intent);
            self.halt(id);
            if let Some(held @ Intent::Along(_)) = intent
                && let Some(motion) = self.things.get_mut::<Motion>(id)
            {
                motion.intent = held;
            }
            Swap(self).relocate(id, at);
        }
        if !arrivals.is_empty() {
            self.reindex();
        }
    }

    /// Moves one who has arrived on to a place of the new level.
    pub(in crate::sim) fn set_down(&mut self, id: ThingId, at: Vec2) {
        self.shift_aim(id, at - self.position(id).unwrap_or(at));
        self.put(id, at);
    }

    fn shift_aim(&mut self, id: ThingId, by: Vec2) {
        if let Some(ActionState { aim: Some(aim), .. }) = self.things.get_mut::<ActionState>(id) {
            *aim += by;
        }
    }

    /// Has it removed at the end of the tick if it is dead or spent, and nothing keeps it.
    pub(super) fn consider_leaving(&mut self, id: ThingId) {
        if self.why_leaving(id).is_some() {
            self.leaving.candidates.push(id);
        }
    }

    /// Why it is to go, once no timer keeps it.
    pub(in crate::sim) fn why_leaving(&self, id: ThingId) -> Option<&'static str> {
        let (def, trigger) = (self.get::<Def>(id)?, self.get::<Trigger>(id)?);
        let spent = def.when_spent == Fate::Remove && trigger.left(&def) == Some(0);
        match self.life(id) {
            _ if trigger.fuse.is_some() => None,
            Life::Dead => (def.when_dead == Fate::Remove).then_some("died"),
            Life::Alive if def.traits.flies => {
                self.landed(id).map(FlightEnd::reason).or(spent.then_some("spent"))
            }
            Life::Alive => spent.then_some("spent"),
            Life::Removed => None,
        }
    }

    pub(in crate::sim) fn has_leavers(&self) -> bool {
        !self.leaving.candidates.is_empty() || !self.leaving.removed.is_empty() || self.statuses.has_ended()
    }

    /// The dead and the spent that may be ready to go, oldest first.
    pub(in crate::sim) fn take_leavers(&mut self) -> Vec<ThingId> {
        let mut candidates = mem::take(&mut self.leaving.candidates);
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    /// Why it goes now, if it does. One whose animation is still playing comes up again when that ends.
    pub(in crate::sim) fn departure(&mut self, id: ThingId) -> Option<&'static str> {
        let (reason, ends) = (self.why_leaving(id)?, self.animation_ends(id));
        self.end_idle_sequences(id);
        if self.timers.wait_for(Owner::Thing(id)) {
            return None;
        }
        if ends > self.tick {
            self.schedule.alarms.add(ends, (Alarm::AnimationOver, id));
        }
        (ends <= self.tick).then_some(reason)
    }

    /// Frees the things and statuses that have gone, and shows each to `forget`.
    pub(in crate::sim) fn free(&mut self, mut forget: impl FnMut(Owner)) {
        self.statuses.take_ended().map(Owner::Status).for_each(&mut forget);
        for id in mem::take(&mut self.leaving.removed) {
            self.things.despawn(id);
            forget(Owner::Thing(id));
        }
    }
}

impl Swap<'_> {
    /// Gives a thing another definition, and the components that go with it.
    pub fn redefine(&mut self, id: ThingId, new: Def) {
        let (version, dead, things) = (self.0.version(), self.0.life(id) == Life::Dead, &mut self.0.things);
        match new.health {
            Some(max) if !things.has::<Health>(id) => things.insert(id, Health::full(max)),
            None if !dead => _ = things.take::<Health>(id),
            _ => {}
        }
        if new.speed.is_some() {
            things.get_or_default::<Motion>(id);
        }
        if new.speed.is_none() || new.traits.flies {
            things.take::<Route>(id);
        }
        if !new.traits.flies {
            things.take::<Flight>(id);
        }
        if let Some((def, identity)) = things.parts::<(&mut Def, &mut Identity)>(id) {
            // The timers that it kept for a revival are no last words.
            if dead && (def.when_dead, new.when_dead) == (Fate::Stay, Fate::Remove) {
                self.0.timers.cancel(Owner::Thing(id), None);
            }
            (*def, identity.version) = (new, version);
        }
    }
}
