//! What is due when, so that an idle thing costs nothing. All of it follows from the components.

use std::collections::{BTreeMap, BTreeSet};

use super::{Owner, World};
use crate::base::{ThingId, Ticks};

#[derive(Default)]
pub(super) struct Schedule {
    pub alarms: Calendar<(Alarm, ThingId)>,
    /// The things whose statuses pulse or expire.
    pub pulses: Calendar<ThingId>,
    pub tickers: BTreeSet<Owner>,
}

/// In the order in which they ring: a cooldown ends in time for the beat on its last tick, and
/// a lifetime after its last firing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::sim) enum Alarm {
    Fuse,
    Rest,
    Beat,
    Lifetime,
    AnimationOver,
}

/// Reminders by tick. None is ever withdrawn: whoever gets one checks that it still holds.
pub(super) struct Calendar<T>(BTreeMap<Ticks, Vec<T>>);

impl<T> Default for Calendar<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Ord> Calendar<T> {
    pub fn add(&mut self, due: Ticks, reminder: T) {
        self.0.entry(due).or_default().push(reminder);
    }

    /// Takes those due by `tick`, in their own order and each once.
    pub fn take(&mut self, tick: Ticks) -> Vec<T> {
        let mut due = Vec::new();
        while let Some(day) = self.0.first_entry().filter(|day| *day.key() <= tick) {
            due.append(&mut day.remove());
        }
        due.sort_unstable();
        due.dedup();
        due
    }
}

impl World {
    /// The alarms of this tick, some of which may no longer hold.
    pub(in crate::sim) fn take_alarms(&mut self) -> Vec<(Alarm, ThingId)> {
        let mut due = self.schedule.alarms.take(self.tick);
        due.extract_if(.., |(alarm, _)| *alarm == Alarm::AnimationOver)
            .for_each(|(_, id)| self.consider_leaving(id));
        due
    }
}
