//! The real `trapline sweep`, on the stock corridor.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::measure::{print_ratio, stock_root};

const SWEEPS: usize = 11;

pub fn two_cores() -> Result<()> {
    let built = Command::new(env!("CARGO"))
        .args(["build", "--release", "--quiet"])
        .current_dir(stock_root())
        .status()?;
    ensure!(built.success(), "the command did not build");
    let program = std::env::current_exe()?.with_file_name("trapline");
    // Runs a process for each of `shards` at once, and gives the seconds until the last has ended.
    let sweep = |threads: &str, shards: &[&str]| {
        let (start, mut children) = (Instant::now(), Vec::new());
        for shard in shards {
            let mut command = Command::new(&program);
            command.args(["sweep", "corridor", "--seeds", "1000", "--shard", shard]).stdout(Stdio::null());
            command.current_dir(stock_root()).env("RAYON_NUM_THREADS", threads);
            children.push(command.spawn().context("cannot run the command")?);
        }
        for mut child in children {
            ensure!(child.wait()?.success(), "the sweep failed");
        }
        Ok(start.elapsed().as_secs_f64())
    };
    let (mut threads, mut processes) = (Vec::new(), Vec::new());
    for _ in 0..SWEEPS {
        let (two, one) = (sweep("2", &["1/1"])?, sweep("1", &["1/1"])?);
        threads.push([two, one]);
        processes.push([sweep("1", &["1/2", "2/2"])?, one]);
    }
    print_ratio("A sweep of 1000 seeds on two cores, against one", &threads, "s", [0.588, 0.5]);
    // They share nothing, so this is what the machine's second core is worth.
    print_ratio("The same as two processes with a shard each, against one core", &processes, "s", None);
    Ok(())
}
