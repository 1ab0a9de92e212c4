//! Splitting a sweep, and joining it again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::tally::Tally;

/// `--shard I/N`. Runs are dealt out in turn, so each part gets its share of the slow ones.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Part {
    index: u64,
    of: u64,
}

impl Part {
    pub const WHOLE: Self = Self { index: 1, of: 1 };

    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let read = || {
            let (index, of) = text.split_once('/')?;
            Some(Self { index: index.trim().parse().ok()?, of: of.trim().parse().ok()? })
        };
        read()
            .filter(|part| (1..=part.of).contains(&part.index))
            .context("write I/N with I from 1 to N, such as `2/4`")
    }

    /// Whether the run with this number, counted from 0, is its own.
    pub fn has(self, run: u64) -> bool {
        run % self.of == self.index - 1
    }

    pub fn share_of(self, runs: u64) -> u64 {
        runs.saturating_sub(self.index - 1).div_ceil(self.of)
    }
}

/// All that one part of a sweep found.
#[derive(Serialize, Deserialize)]
pub struct Shard {
    pub part: Part,
    pub plan: Plan,
    pub tallies: Vec<Tally>,
}

pub fn merge(paths: &[PathBuf]) -> anyhow::Result<Shard> {
    let mut shards = Vec::new();
    for path in paths {
        shards.extend(read(path)?.into_iter().map(|shard| (path.display(), shard)));
    }
    let (first_path, first) = shards.first().context("there are no shards")?;
    let of = first.part.of;
    let mut seen = BTreeMap::new();
    for (path, Shard { part, plan, .. }) in &shards {
        if let Some(what) = first.plan.difference(plan).or((part.of != of).then_some("the number of shards"))
        {
            bail!("`{first_path}` and `{path}` are not of one sweep: they differ in {what}");
        }
        if let Some(earlier) = seen.insert(part.index, path) {
            bail!("shard {}/{of} is there twice: in `{earlier}` and in `{path}`", part.index);
        }
    }
    if let Some(missing) = (1..=of).find(|index| !seen.contains_key(index)) {
        bail!("shard {missing}/{of} is missing; {} of the {of} are here", seen.len());
    }
    let joined = shards.into_iter().map(|(_, shard)| shard).reduce(|all, next| {
        let tallies = all.tallies.into_iter().zip(next.tallies).map(|(a, b)| a.join(b)).collect();
        Shard { part: Part::WHOLE, plan: all.plan, tallies }
    });
    joined.context("there are no shards")
}

/// A file may hold the output of several shards, one after another.
fn read(path: &Path) -> anyhow::Result<Vec<Shard>> {
    #[derive(Deserialize)]
    struct Line {
        shard: Option<Shard>,
    }

    let bytes = std::fs::read(path).with_context(|| format!("cannot read `{}`", path.display()))?;
    let foreign = || format!("`{}` is not the whole output of `trapline sweep --shard`", path.display());
    let lines = serde_json::Deserializer::from_slice(&bytes).into_iter::<Line>();
    let shards: Vec<_> = lines
        .filter_map(|line| line.map(|line| line.shard).transpose())
        .collect::<Result<_, _>>()
        .with_context(foreign)?;
    ensure!(!shards.is_empty(), foreign());
    Ok(shards)
}
