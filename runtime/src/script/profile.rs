//! Time by script and function. It reads the clock, and nothing that it reads reaches the simulation.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::base::{FunctionCost, Name, Profile};

/// Calls, and their time.
type ByFunction = BTreeMap<Name, (u64, Duration)>;

#[derive(Default)]
pub(super) struct Profiler {
    is_on: Cell<bool>,
    ticks: Cell<u64>,
    costs: RefCell<BTreeMap<Name, ByFunction>>,
    /// What the hooks that the running one set off have taken.
    inner: Cell<Duration>,
}

impl Profiler {
    pub fn switch(&self, on: bool) {
        if self.is_on.replace(on) != on {
            self.ticks.set(0);
            self.costs.take();
        }
    }

    pub fn count_tick(&self) {
        self.ticks.set(self.ticks.get() + u64::from(self.is_on.get()));
    }

    #[inline]
    pub fn time<R>(&self, script: &Name, function: &str, call: impl FnOnce() -> R) -> R {
        let start = self.is_on.get().then(|| (self.inner.take(), Instant::now()));
        let result = call();
        if let Some((before, start)) = start {
            let whole = start.elapsed();
            self.add(script, function, whole.saturating_sub(self.inner.replace(before + whole)));
        }
        result
    }

    fn add(&self, script: &Name, function: &str, own: Duration) {
        let mut costs = self.costs.borrow_mut();
        let functions = costs.entry(script.clone()).or_default();
        match functions.get_mut(function) {
            Some((calls, time)) => (*calls, *time) = (*calls + 1, *time + own),
            None => _ = functions.insert(function.into(), (1, own)),
        }
    }

    pub fn report(&self) -> Profile {
        let mut functions = Vec::new();
        for (script, costs) in self.costs.borrow().iter() {
            let cost = |(function, &(calls, time)): (&Name, _)| FunctionCost {
                script: script.clone(),
                function: function.clone(),
                calls,
                time,
            };
            functions.extend(costs.iter().map(cost));
        }
        functions.sort_by_key(|cost| std::cmp::Reverse(cost.time));
        Profile { ticks: self.ticks.get(), functions }
    }
}
