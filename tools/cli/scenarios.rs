//! Choosing scenarios, and the threads that run them.

use anyhow::{bail, ensure};
use rayon::{ThreadPool, ThreadPoolBuilder};
use trapline::{RunOptions, Scenario, Suite};

use crate::console::count;

/// Those whose file or name contains `filter`. Finding none is an error.
pub fn matching<'a>(suite: &'a Suite, filter: &str) -> anyhow::Result<Vec<&'a Scenario>> {
    let all = suite.scenarios();
    ensure!(!all.is_empty(), "no scenarios: no Lua file under tests/ calls `scenario`");
    let found: Vec<_> = all.iter().filter(|scenario| scenario.matches(filter)).collect();
    if found.is_empty() {
        bail!(
            "no scenario has `{filter}` in its file or name; the project has {}",
            count(all.len(), "scenario")
        );
    }
    Ok(found)
}

/// Without a seed, each scenario takes its own.
pub fn options(seed: Option<u64>) -> RunOptions {
    seed.map_or_else(RunOptions::new, |seed| RunOptions::new().seed(seed))
}

/// A thread for each core, or as many as `RAYON_NUM_THREADS` says.
pub fn threads() -> anyhow::Result<ThreadPool> {
    // As deep as a main thread, so that a chain of hooks gets as far in `test` as in `run`.
    Ok(ThreadPoolBuilder::new().stack_size(8 << 20).build()?)
}
