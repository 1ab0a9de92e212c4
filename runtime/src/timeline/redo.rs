use std::fmt;

use super::{Difference, Timeline};
use crate::base::time::seconds;
use crate::save::Input;
use crate::{Draw, Event, EventKind, Files, Problems, Scene, ThingId, Vec2};

/// The same seconds, played with the old content and with the new.
///
/// It displays as `took 10, now 14; first differs at 3.2 s`, counted from [`from`](Self::from).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Redo {
    /// The tick at which the new content took effect.
    pub from: u64,
    /// The last tick of both runs.
    pub to: u64,
    /// The player in the old run, at each tick from `from` to `to`.
    pub old: Vec<Sample>,
    /// The player in the new run. Where a screen has held either, its last sample repeats.
    pub new: Vec<Sample>,
    /// Where their events part, if they do.
    pub difference: Option<Difference>,
    /// The damage that the player took, then and now.
    took: [f64; 2],
}

/// The player at one tick.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// When.
    pub tick: u64,
    /// Its health, if there is a player and it has any.
    pub health: Option<f64>,
    /// Where it was, if it was in the world.
    pub position: Option<Vec2>,
    /// How it looked, for drawing a ghost.
    pub figure: Vec<Draw>,
}

/// One pass over the seconds in question.
#[derive(Default)]
struct Run {
    player: Option<ThingId>,
    samples: Vec<Sample>,
    events: Vec<Event>,
    took: f64,
}

impl Run {
    /// Takes note of the present tick, and of the timeline's events from `first` on.
    fn observe(&mut self, timeline: &mut Timeline, first: usize) {
        let world = &timeline.game.0.world;
        for event in timeline.fresh.drain(first..) {
            if let EventKind::Damaged { target, amount, .. } = event.kind
                && Some(target) == self.player
            {
                self.took += amount;
            }
            self.events.push(event);
        }
        self.player = world.player().or(self.player);
        let present = self.player.filter(|&id| world.exists(id));
        self.samples.push(Sample {
            tick: world.tick(),
            health: self.player.and_then(|id| world.health(id)),
            position: present.and_then(|id| world.position(id)),
            figure: present.map(|id| Scene::figure(world, id)).unwrap_or_default(),
        });
    }
}

impl Timeline {
    /// Reloads as if the files had been saved at tick `from`, and plays the same actions again up to
    /// the end of the span. The new run becomes the timeline; if the files do not load, nothing changes.
    ///
    /// It stops early at a screen for which that tick has no choice. The actions after that are kept for another redo.
    pub fn redo(&mut self, files: Files, from: u64) -> Result<Redo, Problems> {
        let project = self.check(files)?;
        self.seek(from);
        let (unplayed, to) = self.unplayed.take().unwrap_or((Vec::new(), self.recording.last_tick));
        let (from, first) = (self.game.tick(), self.fresh.len());

        let mut old = Run::default();
        old.observe(self, first);
        for _ in from..to {
            self.step();
            old.observe(self, first);
        }

        self.seek(from);
        let mut actions = self.recording.inputs.split_off(self.cursor).into_iter().chain(unplayed).peekable();
        self.drop_future();
        self.take_up(project);
        let mut new = Run::default();
        new.observe(self, first);
        for _ in from..to {
            self.step();
            let tick = self.game.tick();
            while let Some((_, input)) = actions.next_if(|(at, _)| *at <= tick) {
                if let Input::Act(action) = input {
                    // What it names may be gone from the new content.
                    self.act(action).ok();
                }
            }
            new.observe(self, first);
        }
        self.unplayed = (self.game.tick() < to).then(|| (actions.collect(), to));

        let is_news = |event: &&Event| {
            matches!(
                event.kind,
                EventKind::Reloaded { .. } | EventKind::ScriptError { .. } | EventKind::Warning { .. }
            )
        };
        self.fresh.extend(new.events.iter().filter(is_news).cloned());
        let difference = Difference::first(old.events.into_iter(), new.events.into_iter());
        Ok(Redo { from, to, old: old.samples, new: new.samples, difference, took: [old.took, new.took] })
    }
}

impl fmt::Display for Redo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [old, new] = self.took.map(|sum| (sum * 1000.0).round() / 1000.0);
        write!(f, "took {old}, now {new}; ")?;
        // A change of speed alone makes no event.
        let strayed = self
            .old
            .iter()
            .zip(&self.new)
            .find(|(old, new)| old.position != new.position)
            .map(|(old, _)| old.tick);
        match self.difference.iter().map(|difference| difference.tick).chain(strayed).min() {
            Some(tick) => write!(f, "first differs at {:.1} s", seconds(tick - self.from)),
            None => f.write_str("nothing differs"),
        }
    }
}
