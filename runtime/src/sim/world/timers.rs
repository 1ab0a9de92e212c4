//! Lua's `after`. A timer holds a function's name, so that it survives reloads and saves.

use std::collections::BTreeMap;

use super::{StatusRef, World};
use crate::base::{Name, ThingId, Ticks, Value, limits};
use crate::save::current as stored;

/// What a hook, a timer or a `state` belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Owner {
    World,
    Thing(ThingId),
    Status(StatusRef),
}

#[derive(Default)]
pub(super) struct Timers {
    started: u64,
    /// Of all their `data`.
    weight: usize,
    /// By tick, then in the order in which they were started.
    queue: BTreeMap<(Ticks, u64), Owner>,
    by_owner: BTreeMap<Owner, BTreeMap<u64, Timer>>,
}

pub(in crate::sim) struct Timer {
    pub owner: Owner,
    due: Ticks,
    pub function: Name,
    pub data: Value,
}

stored_as!(enum Owner => stored::Owner { World, Thing(id), Status(status) });
stored_as!(Timer => stored::Timer { owner, due, function, data });

impl Timers {
    pub fn wait_for(&self, owner: Owner) -> bool {
        self.by_owner.contains_key(&owner)
    }

    /// In the order in which they were started.
    pub fn all(&self) -> impl Iterator<Item = &Timer> {
        BTreeMap::from_iter(self.by_owner.values().flatten()).into_values()
    }

    pub fn add(&mut self, timer: Timer) {
        (self.started, self.weight) = (self.started + 1, self.weight + timer.data.weight());
        self.queue.insert((timer.due, self.started), timer.owner);
        self.by_owner.entry(timer.owner).or_default().insert(self.started, timer);
    }

    /// Drops its timers of one function, or all.
    pub fn cancel(&mut self, owner: Owner, function: Option<&str>) {
        self.drop_where(owner, |_, timer| function.is_none_or(|name| timer.function == name));
    }

    fn drop_where(&mut self, owner: Owner, goes: impl Fn(u64, &Timer) -> bool) {
        let Some(timers) = self.by_owner.get_mut(&owner) else { return };
        for (number, timer) in timers.extract_if(.., |&number, timer| goes(number, timer)) {
            self.queue.remove(&(timer.due, number));
            self.weight -= timer.data.weight();
        }
        if timers.is_empty() {
            self.by_owner.remove(&owner);
        }
    }

    fn pop(&mut self, tick: Ticks) -> Option<Timer> {
        let ((_, number), owner) =
            self.queue.first_entry().filter(|first| first.key().0 <= tick)?.remove_entry();
        let timers = self.by_owner.get_mut(&owner)?;
        let timer = timers.remove(&number)?;
        self.weight -= timer.data.weight();
        if timers.is_empty() {
            self.by_owner.remove(&owner);
        }
        Some(timer)
    }
}

impl World {
    /// Whether it is still in the world.
    pub fn lasts(&self, owner: Owner) -> bool {
        match owner {
            Owner::Thing(id) => self.exists(id),
            Owner::Status(status) => self.status_lasts(status),
            Owner::World => false,
        }
    }

    /// Calls `function` of the owner's script later; never sooner than the next timer step.
    pub fn after(&mut self, owner: Owner, delay: Ticks, function: Name, data: Value) -> Result<(), String> {
        if !self.lasts(owner) {
            return Ok(());
        }
        let due = self.now() + delay.max(1);
        let timers = &mut self.timers;
        let own = timers.by_owner.get(&owner).map_or(0, BTreeMap::len);
        if own >= limits::TIMERS_OF_ONE || timers.queue.len() >= limits::TIMERS {
            return Err(format!(
                "too many timers are waiting (the limit is {} for one thing or status, and {} in all); \
                 look for an `after` that multiplies",
                limits::TIMERS_OF_ONE,
                limits::TIMERS
            ));
        }
        if timers.weight + data.weight() > limits::TIMER_DATA_BYTES {
            return Err(format!(
                "the timers that wait hold over {} MiB of data; keep what is large in `state`",
                limits::TIMER_DATA_BYTES >> 20
            ));
        }
        timers.add(Timer { owner, due, function, data });
        Ok(())
    }

    /// Takes back a timer whose function is being rested.
    pub(in crate::sim) fn put_off(&mut self, timer: Timer, due: Ticks) {
        self.timers.add(Timer { due, ..timer });
    }

    pub fn cancel(&mut self, owner: Owner, function: &str) {
        self.timers.cancel(owner, Some(function));
        self.stop_waiting(owner);
    }

    /// A mark between the timers started so far and those to come. It does not outlast a save.
    pub(in crate::sim) fn timers_started(&self) -> u64 {
        self.timers.started
    }

    pub(in crate::sim) fn drop_timers_up_to(&mut self, owner: Owner, mark: u64) {
        self.timers.drop_where(owner, |number, _| number <= mark);
        self.stop_waiting(owner);
    }

    /// Whose timers wait for which functions, in the order in which they were started.
    pub(in crate::sim) fn waiting_timers(&self) -> Vec<(Owner, Name)> {
        self.timers.all().map(|timer| (timer.owner, timer.function.clone())).collect()
    }

    /// The next timer that is due.
    pub(in crate::sim) fn take_timer(&mut self) -> Option<Timer> {
        self.timers.pop(self.tick).inspect(|timer| self.stop_waiting(timer.owner))
    }

    fn stop_waiting(&mut self, owner: Owner) {
        if let Owner::Thing(id) = owner {
            self.consider_leaving(id);
        }
    }
}
