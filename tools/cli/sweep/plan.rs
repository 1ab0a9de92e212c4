//! What a sweep is to run. All shards of one sweep have equal plans.

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use trapline::{Files, Scenario};

use super::tally::Tally;
use crate::exit::wrong_call;
use crate::setting::Setting;

const MOST_MIXES: u64 = 1000;
const MOST_RUNS: u64 = 10_000_000;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Plan {
    version: String,
    /// A checksum of the project's files.
    content: u32,
    seeds: u64,
    scenarios: Vec<Named>,
    /// For each `--set`, `PATH=VALUE` for each of its values.
    axes: Vec<Vec<String>>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Named {
    pub file: String,
    pub name: String,
}

/// One scenario under one mix of values.
pub struct Cell<'a> {
    pub scenario: &'a Named,
    pub mix: Vec<Setting>,
    pub tally: &'a Tally,
}

impl Plan {
    pub fn new(
        files: &Files,
        scenarios: &[&Scenario],
        axes: &[Vec<Setting>],
        seeds: u64,
    ) -> anyhow::Result<Self> {
        let mixes = axes.iter().fold(1_u64, |mixes, axis| mixes.saturating_mul(axis.len() as u64));
        if mixes > MOST_MIXES {
            return Err(wrong_call(format!(
                "these --set give {mixes} mixes; a sweep takes {MOST_MIXES} at most"
            )));
        }
        let runs = seeds.saturating_mul(mixes).saturating_mul(scenarios.len() as u64);
        if runs > MOST_RUNS {
            return Err(wrong_call(format!("that makes {runs} runs; a sweep takes {MOST_RUNS} at most")));
        }
        let mut checksum = crc32fast::Hasher::new();
        for (path, bytes) in files.iter() {
            checksum.update(path.as_bytes());
            checksum.update(bytes);
        }
        Ok(Self {
            version: env!("CARGO_PKG_VERSION").into(),
            content: checksum.finalize(),
            seeds,
            scenarios: scenarios
                .iter()
                .map(|s| Named { file: s.file.to_string(), name: s.name.to_string() })
                .collect(),
            axes: axes.iter().map(|axis| axis.iter().map(Setting::to_string).collect()).collect(),
        })
    }

    /// Every mix of values; the last `--set` changes fastest.
    pub fn mixes(&self) -> anyhow::Result<Vec<Vec<Setting>>> {
        let mut mixes = vec![Vec::new()];
        for axis in &self.axes {
            let axis = axis.iter().map(|setting| Setting::parse(setting)).collect::<Result<Vec<_>, _>>()?;
            mixes = mixes
                .iter()
                .flat_map(|mix| axis.iter().map(|setting| mix.iter().chain([setting]).cloned().collect()))
                .collect();
        }
        Ok(mixes)
    }

    /// Names the tallies, which go by scenario and then by mix.
    pub fn cells<'a>(&'a self, tallies: &'a [Tally]) -> anyhow::Result<Vec<Cell<'a>>> {
        let mixes = self.mixes()?;
        ensure!(tallies.len() == self.scenarios.len() * mixes.len(), "the shards are damaged");
        let pairs =
            self.scenarios.iter().flat_map(|scenario| mixes.iter().map(move |mix| (scenario, mix.clone())));
        Ok(pairs.zip(tallies).map(|((scenario, mix), tally)| Cell { scenario, mix, tally }).collect())
    }

    /// What keeps the two from being the same sweep.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let Self { version, content, seeds, scenarios, axes } = self;
        let differences = [
            (*version != other.version, "the version of trapline"),
            (*content != other.content, "the project's files"),
            (*seeds != other.seeds, "--seeds"),
            (*scenarios != other.scenarios, "the scenarios"),
            (*axes != other.axes, "--set"),
        ];
        differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }
}
