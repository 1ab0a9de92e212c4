//! The real `trapline sweep`, on the stock corridor.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::measure::{in_turn, print_ratio, stock_root};

pub fn two_cores() -> Result<()> {
    let built = Command::new(env!("CARGO"))
        .args(["build", "--release", "--quiet"])
        .current_dir(stock_root())
        .status()?;
    ensure!(built.success(), "the command did not build");
    let program = std::env::current_exe()?.with_file_name("trapline");
    let sweep = |threads: &str| {
        let mut command = Command::new(&program);
        command
            .args(["sweep", "corridor", "--seeds", "500", "--json"])
            .current_dir(stock_root())
            .env("RAYON_NUM_THREADS", threads);
        let start = Instant::now();
        ensure!(command.output().context("cannot run the command")?.status.success(), "the sweep failed");
        Ok(start.elapsed().as_secs_f64())
    };
    print_ratio(
        "A sweep of 500 seeds on two cores, against one",
        in_turn(|| sweep("2"), || sweep("1"))?,
        "s",
        [0.588, 0.5],
    );
    Ok(())
}
