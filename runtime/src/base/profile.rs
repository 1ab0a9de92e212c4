use std::time::Duration;

use super::Name;

/// Where hooks have spent their time. See [`Game::profile`](crate::Game::profile).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// How many were played meanwhile.
    pub ticks: u64,
    /// The dearest first.
    pub functions: Vec<FunctionCost>,
}

/// What one hook or timer function of one script has cost, for all the things that use it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FunctionCost {
    /// From the project's root.
    pub script: Name,
    /// Its name.
    pub function: Name,
    /// Going on after a wait is a call too.
    pub calls: u64,
    /// With its verbs and searches, but without the hooks that it set off.
    pub time: Duration,
}

impl Profile {
    /// The milliseconds that `cost` takes of an average tick.
    pub fn ms_a_tick(&self, cost: &FunctionCost) -> f64 {
        cost.time.as_secs_f64() * 1e3 / self.ticks.max(1) as f64
    }
}
