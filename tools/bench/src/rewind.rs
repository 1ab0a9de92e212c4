//! Seeking through a quarter of an hour on the stock dungeon, and redoing its last ten seconds.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use trapline::{Action, Game, Project, Rect, Setup, TICKS_PER_SECOND, Timeline, Vec2, Watcher};
use wait4::Wait4;

use crate::measure::{ROUNDS, print_figure};
use crate::reload::{next_save, stock_copy, write};

const SECOND: u64 = TICKS_PER_SECOND as u64;
const TICKS: u64 = 15 * 60 * SECOND;
const SEEKS: u64 = 200;
const EDITED: &str = "scripts/traps/burn.lua";

/// Milliseconds on the wall clock, up to the draw list.
fn until_picture(timeline: &mut Timeline, work: impl FnOnce(&mut Timeline) -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work(timeline)?;
    ensure!(
        !timeline.game().scene(Rect::centred([9.0, 5.0], [18.0, 10.0])).draws.is_empty(),
        "nothing to draw"
    );
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// In a process of its own, for the sake of its peak memory.
pub fn with_memory() -> Result<()> {
    let used = Command::new(std::env::current_exe()?).arg("--timeline").spawn()?.wait4()?;
    ensure!(used.status.success(), "the timeline's benchmark failed");
    print_figure(
        "Peak memory of the process that holds that timeline",
        used.rusage.maxrss as f64 / 1e6,
        "MB",
        100.0,
    );
    Ok(())
}

pub fn seek_and_redo() -> Result<()> {
    let folder = stock_copy()?;
    let watcher = Watcher::new(folder.path())?;
    let project = Project::open(folder.path())?;
    let mut timeline = Timeline::new(Game::new(&project, Setup::new())?);
    // A restless player: a new direction twice a second, and every trap back twice a minute.
    for tick in 0..TICKS {
        let angle = (tick * tick % 6283) as f64 / 1000.0;
        match timeline.game().player() {
            Some(thing) if tick % (SECOND / 2) == 0 => {
                timeline.act(Action::Steer { thing, direction: Vec2::new(angle.cos(), angle.sin()) })?
            }
            _ if tick % (30 * SECOND) == 1 => timeline.act(Action::RearmAll)?,
            Some(_) => {}
            None => {
                let fallen =
                    timeline.game().things().find(|thing| thing.has_tag("player")).map(|thing| thing.id());
                timeline.act(fallen.map_or(Action::RearmAll, |thing| Action::Revive { thing }))?;
            }
        }
        timeline.step();
        timeline.drain_events().for_each(drop);
    }
    ensure!(timeline.span() == (0..=TICKS), "the timeline reaches over {:?} only", timeline.span());

    let mut slowest: f64 = 0.0;
    for nth in 0..SEEKS {
        let seek = |timeline: &mut Timeline| {
            timeline.seek(nth * 7919 % TICKS);
            Ok(())
        };
        slowest = slowest.max(until_picture(&mut timeline, seek)?);
    }
    print_figure(
        "A seek in 15 minutes of play on the stock dungeon, the slowest of 200",
        slowest,
        "ms",
        50.0,
    );

    let script = String::from_utf8(project.files().get(EDITED).context("the burn trap has moved")?.into())?;
    slowest = 0.0;
    for nth in 0..ROUNDS {
        let redo = |timeline: &mut Timeline| {
            write(folder.path(), EDITED, script.replace("power = 1", &format!("power = {}", nth + 2)))?;
            timeline.redo(next_save(&watcher)?, TICKS - 10 * SECOND)?;
            Ok(())
        };
        slowest = slowest.max(until_picture(&mut timeline, redo)?);
    }
    print_figure(
        "A redo of ten seconds, from the save to the draw list, the slowest of 5",
        slowest,
        "ms",
        200.0,
    );
    Ok(())
}
