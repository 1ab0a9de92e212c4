use std::ops::RangeInclusive;

use trapline::{Event, Game};

use super::run::Run;
use super::showing::Showing;

/// What the window has on show.
pub enum Stage {
    /// Nothing, until the project loads.
    Empty,
    Play(Box<Run>),
    Test(Box<Showing>),
}

impl Stage {
    pub fn run(&self) -> Option<&Run> {
        if let Self::Play(run) = self { Some(run) } else { None }
    }

    pub fn game(&self) -> Option<&Game> {
        match self {
            Self::Empty => None,
            Self::Play(run) => Some(run.game()),
            Self::Test(showing) => Some(showing.game()),
        }
    }

    pub fn tick(&self) -> u64 {
        match self {
            Self::Empty => 0,
            Self::Play(run) => run.game().tick(),
            Self::Test(showing) => showing.tick(),
        }
    }

    pub fn span(&self) -> RangeInclusive<u64> {
        match self {
            Self::Empty => 0..=0,
            Self::Play(run) => run.timeline.span(),
            Self::Test(showing) => showing.span(),
        }
    }

    pub fn has_begun(&self) -> bool {
        self.span().start() < self.span().end()
    }

    pub fn at_end(&self) -> bool {
        self.tick() == *self.span().end()
    }

    /// Those of the whole span, the future too.
    pub fn events(&self) -> &[Event] {
        match self {
            Self::Empty => &[],
            Self::Play(run) => run.timeline.events(),
            Self::Test(showing) => &showing.events,
        }
    }

    /// Those of this tick and the `ticks` before it.
    pub fn recent(&self, ticks: u64) -> &[Event] {
        let (events, now) = (self.events(), self.tick());
        let events = &events[..events.partition_point(|event| event.tick <= now)];
        &events[events.partition_point(|event| event.tick + ticks < now)..]
    }

    pub fn seek(&mut self, tick: u64) {
        let (start, end) = self.span().into_inner();
        match self {
            Self::Empty => {}
            Self::Play(run) => run.timeline.seek(tick.clamp(start, end)),
            Self::Test(showing) => showing.seek(tick),
        }
    }
}
