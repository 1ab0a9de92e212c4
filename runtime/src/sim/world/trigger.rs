//! Whether a thing is ready to fire: charges, rests, the fuse and the other clocks of its life.

use std::num::NonZero;

use serde::{Deserialize, Serialize};

use super::{Alarm, Def, Plain, World};
use crate::base::{Name, ThingId, Ticks};
use crate::content::ThingDef;
use crate::save::{Convert, current as stored};

#[derive(Default)]
pub(in crate::sim) struct Trigger {
    /// Uses are counted, rather than charges left, so that an edit of `charges` applies.
    pub used: u32,
    pub charges: Charges,
    pub rest: Rest,
    pub fuse: Option<Box<Fuse>>,
    /// The next firing of its `timer`.
    pub beat: Due,
    pub expires: Due,
}

/// A tick to come, or none, in half the room of an `Option`: nothing is due on tick 0.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Due(Option<NonZero<Ticks>>);

impl Due {
    pub fn get(self) -> Option<Ticks> {
        self.0.map(NonZero::get)
    }

    pub fn set(&mut self, tick: Option<Ticks>) {
        self.0 = tick.and_then(NonZero::new);
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) enum Charges {
    #[default]
    AsDefined,
    Set(u32),
    Infinite,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::sim) enum Rest {
    #[default]
    None,
    Disarmed,
    Arming(Ticks),
    Cooling(Ticks),
    UntilClear,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Fuse {
    pub lit: Ticks,
    pub ends: Ticks,
    pub who: Option<ThingId>,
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

impl Plain for Skip {}

stored_as!(Trigger => stored::Trigger { used, charges, rest, fuse, beat, expires });
stored_as!(enum Charges => stored::Charges { AsDefined, Set(charges), Infinite });
stored_as!(enum Rest => stored::Rest { None, Disarmed, Arming(ends), Cooling(ends), UntilClear });
stored_as!(Fuse => stored::Fuse { lit, ends, who });
stored_as!(Skip => stored::Skip { tick, target, reason });

impl Convert<Option<Ticks>> for Due {
    fn convert(&self) -> Option<Ticks> {
        self.get()
    }
}

impl Convert<Due> for Option<Ticks> {
    fn convert(&self) -> Due {
        Due(self.and_then(NonZero::new))
    }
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

    fn deadlines(&self) -> [(Alarm, Option<Ticks>); 4] {
        [
            (Alarm::Fuse, self.fuse.as_ref().map(|fuse| fuse.ends)),
            (
                Alarm::Rest,
                if let Rest::Arming(ends) | Rest::Cooling(ends) = self.rest { Some(ends) } else { None },
            ),
            (Alarm::Beat, self.beat.get()),
            (Alarm::Lifetime, self.expires.get()),
        ]
    }

    pub fn is_due(&self, alarm: Alarm, tick: Ticks) -> bool {
        self.deadlines().iter().any(|&(own, due)| own == alarm && due.is_some_and(|due| due <= tick))
    }

    pub fn put_out_fuse(&mut self) {
        if self.fuse.take().is_some() {
            self.used = self.used.saturating_sub(1);
        }
    }
}

impl World {
    pub(in crate::sim) fn read_trigger<T>(
        &self,
        id: ThingId,
        read: impl FnOnce(&Trigger, &ThingDef) -> T,
    ) -> Option<T> {
        Some(read(&*self.get::<Trigger>(id)?, &*self.get::<Def>(id)?))
    }

    /// Changes it, and puts the clocks that this starts on the calendar.
    pub(in crate::sim) fn edit_trigger<T>(
        &mut self,
        id: ThingId,
        edit: impl FnOnce(&mut Trigger) -> T,
    ) -> Option<T> {
        let trigger = self.things.get_mut::<Trigger>(id)?;
        let before = trigger.deadlines();
        let result = edit(trigger);
        for new @ (alarm, due) in trigger.deadlines() {
            due.filter(|_| !before.contains(&new)).inspect(|&due| self.schedule.alarms.add(due, (alarm, id)));
        }
        self.consider_leaving(id);
        Some(result)
    }

    pub fn is_armed(&self, id: ThingId) -> bool {
        self.is_alive(id) && self.read_trigger(id, Trigger::why_unready) == Some(None)
    }

    pub(in crate::sim) fn is_switched_off(&self, id: ThingId) -> bool {
        self.get::<Trigger>(id).is_some_and(|trigger| trigger.is_switched_off())
    }

    pub(in crate::sim) fn is_spent(&self, id: ThingId) -> bool {
        self.charges(id) == Some(0)
    }

    /// Charges left; None is infinite.
    pub fn charges(&self, id: ThingId) -> Option<u32> {
        self.read_trigger(id, Trigger::left).unwrap_or(Some(0))
    }

    /// Ticks left, if it is lit.
    pub fn fuse(&self, id: ThingId) -> Option<Ticks> {
        Some(self.get::<Trigger>(id)?.fuse.as_ref()?.ends.saturating_sub(self.now()))
    }

    pub fn last_skip(&self, id: ThingId) -> Option<Skip> {
        self.get::<Skip>(id).map(|skip| (*skip).clone())
    }

    /// Starts or stops its `timer`. A cooldown or a fuse leaves the rhythm as it is.
    pub(in crate::sim) fn sync_timer_trigger(&mut self, id: ThingId) {
        let (now, alive) = (self.now(), self.is_alive(id));
        let Some((trigger, def)) = self.things.parts::<(&mut Trigger, &Def)>(id) else { return };
        let runs =
            alive && def.triggers().timer && !trigger.is_switched_off() && trigger.left(def) != Some(0);
        match def.every.filter(|_| runs) {
            None => trigger.beat.set(None),
            Some(every) if trigger.beat.get().is_none() => {
                trigger.beat.set(Some(now + every));
                self.schedule.alarms.add(now + every, (Alarm::Beat, id));
            }
            Some(_) => {}
        }
    }

    /// Puts its clocks on the calendar, and starts those that its definition calls for.
    pub(super) fn index_trigger(&mut self, id: ThingId) {
        let now = self.now();
        let Some((trigger, def)) = self.things.parts::<(&mut Trigger, &Def)>(id) else { return };
        trigger
            .expires
            .set(def.lifetime.map(|lifetime| trigger.expires.get().unwrap_or(now + lifetime.max(1))));
        for (alarm, due) in trigger.deadlines() {
            due.inspect(|&due| self.schedule.alarms.add(due, (alarm, id)));
        }
        self.sync_timer_trigger(id);
    }
}
