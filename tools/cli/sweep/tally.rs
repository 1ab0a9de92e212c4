//! The results of any number of runs, kept so that the order of joining them never shows.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use trapline::Outcome;

const FAILURES_KEPT: usize = 3;

#[derive(Default, Serialize, Deserialize)]
pub struct Tally {
    pub runs: u64,
    pub failed: u64,
    /// The lowest few seeds that failed, with the first line of why.
    pub failures: Vec<(u64, String)>,
    measures: BTreeMap<String, Vec<f64>>,
}

impl Tally {
    pub fn of(seed: u64, outcome: Outcome) -> Self {
        let mut tally = Self { runs: 1, ..Self::default() };
        if !outcome.passed {
            tally.failed = 1;
            tally.failures.push((seed, outcome.message.lines().next().unwrap_or_default().into()));
        }
        for (name, figure) in outcome.measures {
            tally.measures.entry(name).or_default().push(figure);
        }
        tally
    }

    pub fn join(mut self, other: Self) -> Self {
        self.runs += other.runs;
        self.failed += other.failed;
        self.failures.extend(other.failures);
        self.failures.sort();
        self.failures.truncate(FAILURES_KEPT);
        for (name, figures) in other.measures {
            self.measures.entry(name).or_default().extend(figures);
        }
        self
    }

    /// Each measure, in order of name.
    pub fn samples(&self) -> impl Iterator<Item = (&str, Sample)> {
        self.measures.iter().filter(|(_, figures)| !figures.is_empty()).map(|(name, figures)| {
            let mut sorted = figures.clone();
            sorted.sort_by(f64::total_cmp);
            (name.as_str(), Sample(sorted))
        })
    }
}

/// All the figures of one measure, lowest first. There is at least one.
pub struct Sample(Vec<f64>);

impl Sample {
    pub const STATISTICS: [&str; 6] = ["mean", "min", "p5", "p50", "p95", "max"];

    /// In the order of [`Self::STATISTICS`].
    pub fn statistics(&self) -> [f64; 6] {
        let at = |percent| self.percentile(percent);
        [self.mean(), at(0), at(5), at(50), at(95), at(100)]
    }

    pub fn figures(&self) -> &[f64] {
        &self.0
    }

    pub fn mean(&self) -> f64 {
        // Rounding in the sum must not carry the mean of equal figures past them.
        (self.0.iter().sum::<f64>() / self.0.len() as f64).max(self.percentile(0)).min(self.percentile(100))
    }

    /// Between the two nearest ranks, as a spreadsheet's PERCENTILE.
    pub fn percentile(&self, percent: usize) -> f64 {
        let rank = (self.0.len() - 1) * percent;
        let (below, above) = (self.0[rank / 100], self.0[rank.div_ceil(100)]);
        below + (above - below) * (rank % 100) as f64 / 100.0
    }
}
