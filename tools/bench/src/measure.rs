//! Taking measurements, and printing them.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use cpu_time::ProcessTime;
use trapline::{EventKind, Files, Game, Project};

/// Each figure is the median of at least this many, taken in turn with those that it is compared to.
pub const ROUNDS: usize = 7;
/// Short work is the most easily disturbed, so its rounds go on for this long.
const LEAST_TIME: Duration = Duration::from_secs(15);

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

fn quartiles(mut figures: Vec<f64>) -> [f64; 3] {
    figures.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| figures[figures.len() * quarter / 4])
}

fn median(figures: Vec<f64>) -> f64 {
    quartiles(figures)[1]
}

/// Our figure and the other's, from each round.
pub type Rounds = Vec<[f64; 2]>;

pub fn in_turn(
    mut ours: impl FnMut() -> Result<f64>,
    mut other: impl FnMut() -> Result<f64>,
) -> Result<Rounds> {
    let (start, mut rounds) = (Instant::now(), Vec::new());
    while rounds.len() < ROUNDS || start.elapsed() < LEAST_TIME {
        rounds.push([ours()?, other()?]);
    }
    Ok(rounds)
}

pub fn print_head() {
    println!(
        "| Work | Measured | Against | Ratio | Middle half | Limit | Aim |\n|---|---|---|---|---|---|---|"
    );
}

/// One ratio, with the most that it may be and what we aim for, if there are such.
///
/// A machine's speed drifts, so ratios are taken within each round. Their quartiles show how far to trust it.
pub fn print_ratio(work: &str, rounds: &[[f64; 2]], unit: &str, goals: impl Into<Option<[f64; 2]>>) {
    let [ours, other] = [0, 1].map(|side| rounded(median(rounds.iter().map(|round| round[side]).collect())));
    let [low, ratio, high] = quartiles(rounds.iter().map(|[ours, other]| ours / other).collect());
    let [limit, aim] = goals.into().map(|goals| goals.map(|most| verdict(ratio, most))).unwrap_or_default();
    println!(
        "| {work} | {ours} {unit} | {other} {unit} | {ratio:.2} | {low:.2} to {high:.2} | {limit} | {aim} |"
    );
}

/// One figure, with the most that it may be.
pub fn print_figure(work: &str, figure: f64, unit: &str, limit: f64) {
    println!("| {work} | {} {unit} | | | | {} | |", rounded(figure), verdict(figure, limit));
}

fn verdict(figure: f64, most: f64) -> String {
    if figure <= most { most.to_string() } else { format!("{most} (missed)") }
}

/// To three significant digits.
fn rounded(figure: f64) -> String {
    format!("{figure:.*}", (2.0 - figure.log10().floor()).clamp(0.0, 6.0) as usize)
}
