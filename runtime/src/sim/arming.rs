//! Whether a thing is ready to fire: charges, rests, the fuse and the other clocks of its life.

use std::num::NonZero;

use serde::{Deserialize, Serialize};

use super::Sim;
use super::things::Def;
use crate::base::{Name, ThingId, Ticks};
use crate::content::{Cooldown, ThingDef};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Trigger {
    /// Uses are counted, rather than charges left, so that an edit of `charges` applies.
    pub used: u32,
    pub charges: Charges,
    pub rest: Rest,
    pub fuse: Option<Box<Fuse>>,
    /// The next firing of its `timer`.
    beat: Due,
    expires: Due,
}

/// A tick to come, or none, in half the room of an `Option`: nothing is due on tick 0.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
struct Due(Option<NonZero<Ticks>>);

impl Due {
    fn get(self) -> Option<Ticks> {
        self.0.map(NonZero::get)
    }

    fn set(&mut self, tick: Option<Ticks>) {
        self.0 = tick.and_then(NonZero::new);
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) enum Charges {
    #[default]
    AsDefined,
    Set(u32),
    Infinite,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Rest {
    #[default]
    None,
    Disarmed,
    Arming(Ticks),
    Cooling(Ticks),
    UntilClear,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Fuse {
    pub lit: Ticks,
    pub ends: Ticks,
    pub who: Option<ThingId>,
}

/// In the order in which they ring: a cooldown ends in time for the beat on its last tick, and
/// a lifetime after its last firing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Alarm {
    Fuse,
    Rest,
    Beat,
    Lifetime,
    AnimationOver,
}

/// The last time that a thing was set off and did not fire.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Skip {
    /// When.
    pub tick: u64,
    /// Who touched it; nobody for a timer, a death or a signal.
    pub target: Option<ThingId>,
    /// As in the `skipped` event.
    pub reason: Name,
}

impl Trigger {
    pub fn new(def: &ThingDef, born: Ticks) -> Self {
        let rest = if def.arm_delay > 0 { Rest::Arming(born + def.arm_delay) } else { Rest::None };
        Self { rest, ..Self::default() }
    }

    pub fn left(&self, def: &ThingDef) -> Option<u32> {
        let charges = match self.charges {
            Charges::AsDefined => def.charges,
            Charges::Set(charges) => Some(charges),
            Charges::Infinite => None,
        };
        charges.map(|charges| charges.saturating_sub(self.used))
    }

    /// Why it cannot be set off, if it cannot.
    pub fn why_unready(&self, def: &ThingDef) -> Option<&'static str> {
        if self.left(def) == Some(0) {
            Some("spent")
        } else {
            (self.rest != Rest::None || self.fuse.is_some()).then_some("unarmed")
        }
    }

    pub fn is_switched_off(&self) -> bool {
        matches!(self.rest, Rest::Disarmed | Rest::Arming(_))
    }

    fn put_out_fuse(&mut self) {
        if self.fuse.take().is_some() {
            self.used = self.used.saturating_sub(1);
        }
    }
}

impl Sim {
    pub(super) fn read_trigger<T>(
        &self,
        id: ThingId,
        read: impl FnOnce(&Trigger, &ThingDef) -> T,
    ) -> Option<T> {
        Some(read(&*self.things.get::<Trigger>(id)?, &*self.things.get::<Def>(id)?))
    }

    pub fn is_armed(&self, id: ThingId) -> bool {
        self.is_alive(id) && self.read_trigger(id, Trigger::why_unready) == Some(None)
    }

    pub(super) fn is_spent(&self, id: ThingId) -> bool {
        self.charges(id) == Some(0)
    }

    /// Charges left; None is infinite.
    pub fn charges(&self, id: ThingId) -> Option<u32> {
        self.read_trigger(id, Trigger::left).unwrap_or(Some(0))
    }

    pub fn set_charges(&mut self, id: ThingId, charges: Option<u32>) {
        self.edit_trigger(id, |trigger| {
            (trigger.used, trigger.charges) = (0, charges.map_or(Charges::Infinite, Charges::Set));
        });
    }

    /// Ticks left, if it is lit.
    pub fn fuse(&self, id: ThingId) -> Option<Ticks> {
        Some(self.things.get::<Trigger>(id)?.fuse.as_ref()?.ends.saturating_sub(self.now()))
    }

    /// Shortens or lengthens the fuse, lights it if a charge is left, or with None puts it out.
    pub fn set_fuse(&mut self, id: ThingId, left: Option<Ticks>) {
        let (now, spent) = (self.now(), self.is_spent(id));
        self.edit_trigger(id, |trigger| match (left.map(|left| now + left.max(1)), &mut trigger.fuse) {
            (None, _) => trigger.put_out_fuse(),
            (Some(ends), Some(fuse)) => fuse.ends = ends,
            (Some(_), None) if spent => {}
            (Some(ends), None) => {
                trigger.used = trigger.used.saturating_add(1);
                trigger.fuse = Some(Box::new(Fuse { lit: now, ends, who: None }));
            }
        });
        if let Some(ends) = self.fuse(id).map(|left| now + left) {
            self.index.alarms.add(ends, (Alarm::Fuse, id));
        }
    }

    pub fn last_skip(&self, id: ThingId) -> Option<Skip> {
        self.things.get::<Skip>(id).map(|skip| (*skip).clone())
    }

    pub(super) fn arm(&mut self, id: ThingId) {
        self.edit_trigger(id, |trigger| {
            (trigger.used, trigger.charges, trigger.rest) = (0, Charges::AsDefined, Rest::None)
        });
    }

    pub(super) fn disarm(&mut self, id: ThingId) {
        self.edit_trigger(id, |trigger| {
            trigger.put_out_fuse();
            trigger.rest = Rest::Disarmed;
        });
    }

    pub(super) fn rearm_if_clear(&mut self, id: ThingId) {
        if self.things.get_mut::<Trigger>(id).is_some_and(|trigger| trigger.rest == Rest::UntilClear)
            && !self.is_occupied(id)
        {
            self.edit_trigger(id, |trigger| trigger.rest = Rest::None);
        }
    }

    /// Changes its readiness, with all that follows from that.
    fn edit_trigger(&mut self, id: ThingId, edit: impl FnOnce(&mut Trigger)) {
        let was_armed = self.is_armed(id);
        let exists = self.exists(id);
        let Some(trigger) = self.things.get_mut::<Trigger>(id).filter(|_| exists) else { return };
        edit(trigger);
        self.follow_readiness(id, was_armed);
    }

    pub(super) fn follow_readiness(&mut self, id: ThingId, was_armed: bool) {
        if !was_armed && self.is_armed(id) && self.is_occupied(id) {
            self.run.contacts.rearmed.insert(id);
        }
        self.keep_beat(id);
        self.refresh_holds_of(id);
        self.consider_leaving(id);
    }

    /// Starts or stops its `timer`. A cooldown or a fuse leaves the rhythm as it is.
    pub(super) fn keep_beat(&mut self, id: ThingId) {
        let (now, alive) = (self.now(), self.is_alive(id));
        let Some((trigger, def)) = self.things.parts::<(&mut Trigger, &Def)>(id) else { return };
        let runs =
            alive && def.triggers().timer && !trigger.is_switched_off() && trigger.left(def) != Some(0);
        match def.every.filter(|_| runs) {
            None => trigger.beat.set(None),
            Some(every) if trigger.beat.get().is_none() => {
                trigger.beat.set(Some(now + every));
                self.index.alarms.add(now + every, (Alarm::Beat, id));
            }
            Some(_) => {}
        }
    }

    pub(super) fn start_rest(&mut self, id: ThingId, cooldown: Option<Cooldown>) {
        let rest = match cooldown {
            Some(Cooldown::For(ticks)) if ticks > 0 => Rest::Cooling(self.now() + ticks),
            Some(Cooldown::UntilClear) if self.is_occupied(id) => Rest::UntilClear,
            _ => return,
        };
        if let Some(trigger) = self.things.get_mut::<Trigger>(id).filter(|trigger| !trigger.is_switched_off())
        {
            trigger.rest = rest;
        }
        if let Rest::Cooling(ends) = rest {
            self.index.alarms.add(ends, (Alarm::Rest, id));
        }
    }

    /// Puts its clocks on the calendar, and starts those that its definition calls for.
    pub(super) fn index_alarms(&mut self, id: ThingId) {
        let now = self.now();
        let Some((trigger, def)) = self.things.parts::<(&mut Trigger, &Def)>(id) else { return };
        trigger
            .expires
            .set(def.lifetime.map(|lifetime| trigger.expires.get().unwrap_or(now + lifetime.max(1))));
        let rest =
            if let Rest::Arming(ends) | Rest::Cooling(ends) = trigger.rest { Some(ends) } else { None };
        let fuse = trigger.fuse.as_ref().map(|fuse| fuse.ends);
        for (alarm, due) in [
            (Alarm::Fuse, fuse),
            (Alarm::Rest, rest),
            (Alarm::Beat, trigger.beat.get()),
            (Alarm::Lifetime, trigger.expires.get()),
        ] {
            due.into_iter().for_each(|due| self.index.alarms.add(due, (alarm, id)));
        }
        self.keep_beat(id);
    }

    pub(super) fn ring_alarms(&mut self) {
        let tick = self.run.tick;
        for (alarm, id) in self.index.alarms.take(tick) {
            let exists = self.exists(id);
            let Some(trigger) = self.things.get_mut::<Trigger>(id).filter(|_| exists) else { continue };
            match alarm {
                Alarm::Fuse if trigger.fuse.as_ref().is_some_and(|fuse| fuse.ends <= tick) => {
                    self.burn_down(id)
                }
                Alarm::Rest if [Rest::Arming(tick), Rest::Cooling(tick)].contains(&trigger.rest) => {
                    self.edit_trigger(id, |trigger| trigger.rest = Rest::None);
                }
                Alarm::Beat if trigger.beat.get() == Some(tick) => {
                    trigger.beat.set(None);
                    self.keep_beat(id);
                    self.set_off(id, None);
                }
                Alarm::Lifetime if trigger.expires.get() == Some(tick) => {
                    self.scope(|sim| sim.remove(id, "expired"))
                }
                Alarm::AnimationOver => self.consider_leaving(id),
                _ => {}
            }
        }
    }
}
