//! Lua's `after`. A timer holds a function's name, so that it survives reloads and saves.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Arguments, Function, Owner, Sim};
use crate::base::{Name, ThingId, Ticks, Value, limits};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Timers {
    started: u64,
    /// Of all their `data`.
    weight: usize,
    /// By tick, then in the order in which they were started.
    queue: BTreeMap<(Ticks, u64), Owner>,
    by_owner: BTreeMap<Owner, BTreeMap<u64, Timer>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Timer {
    due: Ticks,
    function: Name,
    data: Value,
}

impl Timers {
    pub fn wait_for(&self, owner: Owner) -> bool {
        self.by_owner.contains_key(&owner)
    }

    /// Drops its timers of one function, or all.
    pub fn cancel(&mut self, owner: Owner, function: Option<&str>) {
        let Some(timers) = self.by_owner.get_mut(&owner) else { return };
        for (number, timer) in
            timers.extract_if(.., |_, timer| function.is_none_or(|name| timer.function == name))
        {
            self.queue.remove(&(timer.due, number));
            self.weight -= timer.data.weight();
        }
        if timers.is_empty() {
            self.by_owner.remove(&owner);
        }
    }

    pub fn visit_things(&self, visit: &mut impl FnMut(ThingId)) {
        self.by_owner.values().flat_map(BTreeMap::values).for_each(|timer| timer.data.visit_things(visit));
    }

    fn pop(&mut self, tick: Ticks) -> Option<(Owner, Timer)> {
        let ((_, number), owner) =
            self.queue.first_entry().filter(|first| first.key().0 <= tick)?.remove_entry();
        let timers = self.by_owner.get_mut(&owner)?;
        let timer = timers.remove(&number)?;
        self.weight -= timer.data.weight();
        if timers.is_empty() {
            self.by_owner.remove(&owner);
        }
        Some((owner, timer))
    }
}

impl Sim {
    /// Calls `function` of the owner's script later; never sooner than the next timer step.
    pub fn after(&mut self, owner: Owner, delay: Ticks, function: Name, data: Value) -> Result<(), String> {
        let lasts = match owner {
            Owner::Thing(id) => self.exists(id),
            Owner::Status(status) => self.status_lasts(status),
            Owner::World => false,
        };
        if !lasts {
            return Ok(());
        }
        let due = self.now() + delay.max(1);
        let timers = &mut self.run.timers;
        let own = timers.by_owner.get(&owner).map_or(0, BTreeMap::len);
        if own >= limits::TIMERS_OF_ONE || timers.queue.len() >= limits::TIMERS {
            return Err(format!(
                "too many timers are waiting (the limit is {} for one thing or status, and {} in all); \
                 look for an `after` that multiplies",
                limits::TIMERS_OF_ONE,
                limits::TIMERS
            ));
        }
        let weight = timers.weight + data.weight();
        if weight > limits::TIMER_DATA_BYTES {
            return Err(format!(
                "the timers that wait hold over {} MiB of data; keep what is large in `state`",
                limits::TIMER_DATA_BYTES >> 20
            ));
        }
        timers.weight = weight;
        timers.started += 1;
        timers.queue.insert((due, timers.started), owner);
        timers.by_owner.entry(owner).or_default().insert(timers.started, Timer { due, function, data });
        Ok(())
    }

    pub fn cancel(&mut self, owner: Owner, function: &str) {
        self.run.timers.cancel(owner, Some(function));
        self.stop_waiting(owner);
    }

    pub(super) fn run_timers(&mut self) {
        while let Some((owner, timer)) = self.run.timers.pop(self.run.tick) {
            self.call_function(owner, Function::Timer(&timer.function), Arguments::Data(&timer.data));
            self.stop_waiting(owner);
        }
    }

    fn stop_waiting(&mut self, owner: Owner) {
        if let Owner::Thing(id) = owner {
            self.consider_leaving(id);
        }
    }
}
