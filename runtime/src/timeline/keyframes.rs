use std::collections::VecDeque;

use crate::{Event, Game, Snapshot, TICKS_PER_SECOND};

const TICKS_KEPT: u64 = 15 * 60 * TICKS_PER_SECOND as u64;
const EVENTS_KEPT: usize = 500_000;
const SHORTEST_GAP: u64 = 2 * TICKS_PER_SECOND as u64;
/// In things, of about half a kilobyte each. A larger world gets fewer snapshots and slower seeks.
const WEIGHT_KEPT: u64 = 100_000;

/// The world after a tick, before the inputs that followed it.
pub(super) struct Keyframe {
    pub snapshot: Snapshot,
    /// The inputs that it has had.
    pub cursor: usize,
}

/// Oldest first, and never empty.
pub(super) struct Keyframes(VecDeque<Keyframe>);

impl Keyframes {
    pub fn new(game: &Game) -> Self {
        Self(VecDeque::from([Keyframe { snapshot: game.snapshot(), cursor: 0 }]))
    }

    pub fn first_tick(&self) -> u64 {
        self.0[0].snapshot.0.tick()
    }

    pub fn at_or_before(&self, tick: u64) -> &Keyframe {
        &self.0[self.count_up_to(tick).saturating_sub(1)]
    }

    pub fn drop_after(&mut self, tick: u64) {
        self.0.truncate(self.count_up_to(tick).max(1));
    }

    fn count_up_to(&self, tick: u64) -> usize {
        self.0.partition_point(|keyframe| keyframe.snapshot.0.tick() <= tick)
    }

    /// Takes one if it is time.
    pub fn consider(&mut self, game: &Game, cursor: usize) {
        let last = &self.0[self.0.len() - 1].snapshot.0;
        let gap = (TICKS_KEPT * last.weight() / WEIGHT_KEPT).clamp(SHORTEST_GAP, TICKS_KEPT);
        if game.tick() >= last.tick() + gap {
            self.0.push_back(Keyframe { snapshot: game.snapshot(), cursor });
        }
    }

    /// Drops those that are no longer needed, and gives the first tick that is left.
    pub fn forget_old(&mut self, now: u64, events: &[Event]) -> u64 {
        let crowded_until = events.len().checked_sub(EVENTS_KEPT).map_or(0, |first| events[first].tick);
        let needed_from = now.saturating_sub(TICKS_KEPT).max(crowded_until);
        self.0.drain(..self.count_up_to(needed_from).saturating_sub(1));
        self.first_tick().max(if events.len() > 2 * EVENTS_KEPT { crowded_until } else { 0 })
    }
}
