//! Trapline's benchmarks. Each row measures two things in one run and prints their ratio, or one
//! thing beside its budget. `docs/performance.md` has the method and the figures.

mod crowds;
mod field;
mod horde;
mod maze;
mod measure;
mod packs;
mod reload;
mod rewind;
mod scaling;
mod scripts;
mod statuses;
mod sweep;

use anyhow::Result;
use clap::{Parser, ValueEnum};

/// Runs the benchmarks and prints a Markdown table. Build it with --release; `love` must be on the PATH.
#[derive(Parser)]
struct Arguments {
    /// The parts to run; all of them by default
    parts: Vec<Part>,
    /// Runs only our side of the field, and prints a line of JSON
    #[arg(long, num_args = 2, value_names = ["TRAPS", "ACTORS"])]
    field: Option<Vec<usize>>,
    /// Of `scaling`, `crowds`, `scripts`, `maze` and `horde`, only the work whose name contains this
    #[arg(long, value_name = "WORD", default_value = "")]
    only: String,
    #[arg(long, hide = true)]
    timeline: bool,
    #[arg(long, hide = true)]
    sharing: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    // The two that measure a child's peak memory come first: a child starts with its parent's.
    /// Actors crossing a field of traps, against LOVE
    Field,
    /// Seeking and redoing
    Rewind,
    /// Enemies that think in Lua, against LOVE
    Horde,
    /// Scripts against plain Lua, and things that wait
    Scripts,
    /// What idle traps cost
    Idle,
    /// Pulsing statuses, against a plain Lua loop
    Statuses,
    /// Walkers and searches in a maze, against LOVE and plain Lua
    Maze,
    /// Ten times the work
    Scaling,
    /// Many things in one place
    Crowds,
    /// From a save to its effect
    Reload,
    /// Loading packs, against the same keys in place
    Packs,
    /// `trapline sweep` on two cores, against one
    Sweep,
}

fn main() -> Result<()> {
    let Arguments { parts, field, only, timeline, sharing } = Arguments::parse();
    if let Some(&[traps, actors]) = field.as_deref() {
        return field::run_ours(traps, actors);
    }
    if timeline {
        return rewind::seek_and_redo();
    }
    if let Some(count) = sharing {
        return scripts::print_sharing(count);
    }
    measure::print_head();
    for part in Part::value_variants().iter().filter(|part| parts.is_empty() || parts.contains(part)) {
        match part {
            Part::Field => field::against_love()?,
            Part::Horde => horde::against_love(&only)?,
            Part::Scripts => scripts::run(&only)?,
            Part::Idle => field::idle_traps()?,
            Part::Statuses => statuses::against_lua()?,
            Part::Maze => maze::against_peers(&only)?,
            Part::Scaling => scaling::tenfold(&only)?,
            Part::Crowds => crowds::run(&only)?,
            Part::Reload => reload::save_to_effect()?,
            Part::Rewind => rewind::with_memory()?,
            Part::Packs => packs::against_in_place()?,
            Part::Sweep => sweep::two_cores()?,
        }
    }
    Ok(())
}
