use crate::Event;

/// How [`Suite::run`](super::Suite::run) runs a scenario.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RunOptions {
    pub(super) seed: Option<u64>,
    pub(super) verify: bool,
}

impl RunOptions {
    /// Once, with the scenario's own seed, or else 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the place of the scenario's own seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Runs a scenario that passes once more, with a save and a load between ticks, and fails it if the
    /// events differ.
    #[must_use]
    pub fn verify(self, verify: bool) -> Self {
        Self { verify, ..self }
    }
}

/// How a scenario went.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether it passed.
    pub passed: bool,
    /// Empty if it passed. Otherwise the first line is `file:line: cause`, and the source, the seed, the
    /// tick and the last events follow.
    pub message: String,
    /// The seed that it ran with.
    pub seed: u64,
    /// How many ticks it passed.
    pub ticks: u64,
    /// What it gave to `measure`, in order.
    pub measures: Vec<(String, f64)>,
    /// What it and the scripts printed, and their warnings: the `log` and `warning` events, in order.
    pub output: Vec<Event>,
}
