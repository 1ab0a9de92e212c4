//! The three things that can be drawn.

use std::path::Path;

use trapline::{Event, EventKind, Game, Project, ProjectDir, Recording, Scenario, Suite, printable};

use crate::start::Start;
use crate::{console, disk, scenarios};

pub enum Source {
    Level(Project, Start),
    Scenario(Box<Suite>, Scenario, Option<u64>),
    Recording(Box<Recording>),
}

impl Source {
    pub fn level(dir: &ProjectDir, start: Start) -> anyhow::Result<Self> {
        Ok(Self::Level(Project::load(dir.read())?, start))
    }

    pub fn scenario(dir: ProjectDir, filter: &str, seed: Option<u64>) -> anyhow::Result<Self> {
        let suite = Suite::load(dir.with_tests().read())?;
        let found = scenarios::matching(&suite, filter)?;
        let scenario =
            found.iter().copied().find(|scenario| *scenario.name == *filter).unwrap_or(found[0]).clone();
        if found.len() > 1 {
            console::aside(format_args!(
                "{} scenarios match; drawing \"{}\"",
                found.len(),
                printable(&scenario.name)
            ));
        }
        Ok(Self::Scenario(Box::new(suite), scenario, seed))
    }

    pub fn recording(path: &Path) -> anyhow::Result<Self> {
        Ok(Self::Recording(Box::new(disk::read_with(path, Recording::from_bytes)?)))
    }

    /// Shows the game at its start and after each tick, with the ticks since the start. Returns what went wrong.
    pub fn play(&self, ticks: Option<u64>, show: &mut dyn FnMut(u64, &Game)) -> anyhow::Result<Vec<String>> {
        let ticks = ticks.unwrap_or(u64::MAX);
        let script_error =
            |event: Event| matches!(event.kind, EventKind::ScriptError { .. }).then(|| event.to_string());
        let mut faults = Vec::new();
        match self {
            Self::Level(project, start) => {
                let mut game = start.game(project)?;
                for tick in 0..=ticks {
                    if tick > 0 {
                        game.step();
                    }
                    faults.extend(game.drain_events().filter_map(script_error));
                    show(tick, &game);
                    if game.screen().is_some() {
                        break;
                    }
                }
            }
            Self::Recording(recording) => {
                let mut timeline = recording.replay()?;
                for tick in 0..=ticks.min(recording.last_tick() - timeline.game().tick()) {
                    if tick > 0 {
                        timeline.step();
                    }
                    faults.extend(timeline.drain_events().filter_map(script_error));
                    show(tick, timeline.game());
                }
                crate::replay::is_as_recorded(&timeline);
            }
            Self::Scenario(suite, scenario, seed) => {
                let outcome =
                    suite.observe(scenario, scenarios::options(*seed), |game: &Game, _: &[Event]| {
                        if game.tick() <= ticks {
                            show(game.tick(), game);
                        }
                    });
                faults.extend((!outcome.passed).then_some(outcome.message));
            }
        }
        Ok(faults)
    }
}
