mod plan;
mod plot;
mod report;
mod shard;
mod tally;

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use trapline::{Files, RunOptions, Scenario, Suite};

use crate::console::{self, Console};
use crate::exit::{Exit, Verdict};
use crate::output::{self, Kind};
use crate::root::Root;
use crate::setting::{self, Setting};
use crate::{counts, disk, scenarios};
use plan::Plan;
use shard::{Part, Shard};
use tally::Tally;

const EXAMPLES: &str = "\
Examples:
  trapline sweep corridor --seeds 1000 --plot health.png
  trapline sweep corridor --seeds 200 --set trap.spikes.params.damage=5,10,15 --csv spikes.csv
  trapline sweep corridor --seeds 9000 --shard 1/2 > 1.json
  trapline sweep corridor --seeds 9000 --shard 2/2 > 2.json
  trapline sweep --merge 1.json 2.json

A scenario gives its figures with `measure(name, number)`. Exits with 1 if any run failed.";

/// Run scenarios over many seeds and values, and sum up what they measure
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Sweep {
    /// Scenarios whose file or name contains this
    #[arg(required_unless_present = "merge")]
    filter: Option<String>,
    /// Run with the seeds 1 to N
    #[arg(long, value_name = "N", required_unless_present = "merge", value_parser = counts::seeds)]
    seeds: Option<u64>,
    /// Try each of these values at a dotted TOML path; with several --set, every mix
    #[arg(long, value_name = "PATH=A,B,..", value_parser = Setting::parse_list)]
    set: Vec<std::vec::Vec<Setting>>,
    /// Do only part I of N, counted from 1, and print it as JSON for --merge
    #[arg(long, value_name = "I/N", value_parser = Part::parse)]
    shard: Option<Part>,
    /// Join the output of all shards, in place of running
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["filter", "seeds", "set", "shard"])]
    merge: Vec<PathBuf>,
    /// Print one JSON object for each scenario, mix and measure
    #[arg(long)]
    json: bool,
    /// Write the table as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a .png or .svg: a histogram, or each measure against the first --set
    #[arg(long, value_name = "FILE", value_parser = plot::parse_path)]
    plot: Option<PathBuf>,
}

impl Sweep {
    pub fn run(self, root: &Root) -> Exit {
        output::prepare(
            root,
            &[(Kind::Csv, self.csv.as_deref()), (Kind::Plot, self.plot.as_deref())],
            false,
        )?;
        let done = match (&self.filter, self.seeds) {
            (Some(filter), Some(seeds)) => self.simulate(&root.dir()?.with_tests().read(), filter, seeds)?,
            _ => shard::merge(&self.merge)?,
        };
        let cells = done.plan.cells(&done.tallies)?;
        let rows = report::rows(&cells);
        let mut console = Console::new(self.json || self.shard.is_some());
        if console.is_json() {
            report::print_json(&rows, self.shard.map(|_| &done), &mut console)?;
        } else {
            report::print_table(&rows, &mut console)?;
        }
        report::print_failures(&cells, root, &mut console)?;
        console.flush()?;
        if let Some(path) = &self.csv {
            disk::write(path, report::csv(&rows)?)?;
        }
        if let Some(path) = &self.plot {
            plot::write(path, &rows)?;
        }
        Ok(Verdict::fine_if(done.tallies.iter().all(|tally| tally.failed == 0)))
    }

    fn simulate(&self, files: &Files, filter: &str, seeds: u64) -> anyhow::Result<Shard> {
        let unchanged = Suite::load(files.clone())?;
        console::warnings(unchanged.project().warnings());
        let chosen: Vec<&Scenario> = scenarios::matching(&unchanged, filter)?;
        let plan = Plan::new(files, &chosen, &self.set, seeds)?;
        let part = self.shard.unwrap_or(Part::WHOLE);

        let tallies = scenarios::threads()?.install(|| {
            // Every mix loads before any runs, so that a wrong value shows at once.
            let load = |mix: &Vec<Setting>| {
                if mix.is_empty() {
                    Ok(unchanged.clone())
                } else {
                    setting::suite_with(files, unchanged.project(), mix)
                }
            };
            let suites: Vec<_> = plan.mixes()?.par_iter().map(load).collect();
            let suites = suites.into_iter().collect::<anyhow::Result<Vec<Suite>>>()?;
            let cells: Vec<_> = chosen
                .iter()
                .flat_map(|&scenario| suites.iter().map(move |suite| (scenario, suite)))
                .collect();

            let progress = ProgressBar::new(part.share_of(cells.len() as u64 * seeds))
                .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {eta} left")?);
            let tally_cell = |(cell, &(scenario, suite)): (usize, &(&Scenario, &Suite))| {
                (1..seeds + 1)
                    .into_par_iter()
                    .filter(|seed| part.has(cell as u64 * seeds + seed - 1))
                    .map(|seed| Tally::of(seed, suite.run(scenario, RunOptions::new().seed(seed))))
                    .inspect(|_| progress.inc(1))
                    .reduce(Tally::default, Tally::join)
            };
            let tallies = cells.par_iter().enumerate().map(tally_cell).collect();
            progress.finish_and_clear();
            anyhow::Ok(tallies)
        })?;
        Ok(Shard { part, plan, tallies })
    }
}
