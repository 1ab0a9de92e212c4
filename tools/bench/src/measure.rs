//! Taking measurements, and printing them.

use std::path::PathBuf;

use anyhow::{Result, bail};
use cpu_time::ProcessTime;
use trapline::{EventKind, Files, Game, Project};

/// Each figure is the median of this many, taken in turn with those that it is compared to.
pub const ROUNDS: usize = 5;

pub fn stock_root() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", ".."].iter().collect()
}

pub fn project(toml: &str, lua: &str) -> Result<Project> {
    Ok(Project::load(Files::from_iter([("content/bench.toml", toml), ("scripts/bench.lua", lua)]))?)
}

/// Milliseconds of processor time.
pub fn cpu_ms(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = ProcessTime::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// Takes the events as a host would, and counts those of one type. A failing script spoils a benchmark.
pub fn count_events(game: &mut Game, name: &str) -> Result<usize> {
    let mut count = 0;
    for event in game.drain_events() {
        if let EventKind::ScriptError { .. } = event.kind {
            bail!("{event}");
        }
        count += usize::from(event.name() == name);
    }
    Ok(count)
}

pub fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// The medians of two measurements.
pub fn in_turn(
    mut ours: impl FnMut() -> Result<f64>,
    mut other: impl FnMut() -> Result<f64>,
) -> Result<[f64; 2]> {
    let (ours, other) =
        (0..ROUNDS).map(|_| Ok((ours()?, other()?))).collect::<Result<(Vec<f64>, Vec<f64>)>>()?;
    Ok([median(ours), median(other)])
}

pub fn print_head() {
    println!("| Work | Measured | Against | Ratio | Limit | Aim |\n|---|---|---|---|---|---|");
}

/// One ratio, with the most that it may be and what we aim for.
pub fn print_ratio(work: &str, [ours, other]: [f64; 2], unit: &str, [limit, aim]: [f64; 2]) {
    let ratio = ours / other;
    let (ours, other) = (rounded(ours), rounded(other));
    println!(
        "| {work} | {ours} {unit} | {other} {unit} | {ratio:.2} | {} | {} |",
        verdict(ratio, limit),
        verdict(ratio, aim)
    );
}

/// One figure, with the most that it may be.
pub fn print_figure(work: &str, figure: f64, unit: &str, limit: f64) {
    println!("| {work} | {} {unit} | | | {} | |", rounded(figure), verdict(figure, limit));
}

fn verdict(figure: f64, most: f64) -> String {
    if figure <= most { most.to_string() } else { format!("{most} (missed)") }
}

/// To three significant digits.
fn rounded(figure: f64) -> String {
    format!("{figure:.*}", (2.0 - figure.log10().floor()).clamp(0.0, 6.0) as usize)
}
