use std::ops::RangeInclusive;

use trapline::{Event, Files, Game, Outcome, RunOptions, Scenario, Setup, Snapshot, Suite};

use super::trouble::Refusal;

/// Things in all the frames that are kept. A longer or fuller scenario is shown at every second tick, and so on.
const BUDGET: usize = 400_000;
/// What a frame weighs, in things, before it has any.
const EMPTY_FRAME: usize = 20;

/// A scenario that has been run, kept tick by tick to be played and scrubbed.
pub struct Showing {
    suite: Suite,
    seed: Option<u64>,
    /// Those that match the filter; at least one.
    pub scenarios: Vec<Scenario>,
    pub chosen: usize,
    pub outcome: Outcome,
    pub events: Vec<Event>,
    /// At least one.
    frames: Vec<(u64, Snapshot)>,
    game: Game,
    tick: u64,
}

impl Showing {
    /// Runs the scenario that is `like` an earlier one, or else the first that matches.
    pub fn new(
        files: Files,
        filter: &str,
        seed: Option<u64>,
        like: Option<&Scenario>,
    ) -> Result<Self, Refusal> {
        let suite = Suite::load(files)?;
        let scenarios: Vec<Scenario> =
            suite.scenarios().iter().filter(|each| each.matches(filter)).cloned().collect();
        if scenarios.is_empty() {
            return Err(Refusal::Other(format!("no scenario has `{filter}` in its file or its name")));
        }
        let same =
            |each: &Scenario| like.is_some_and(|like| (&like.file, &like.name) == (&each.file, &each.name));
        let chosen = scenarios.iter().position(same).unwrap_or(0);
        let game = Game::new(suite.project(), Setup::empty())?;
        let (outcome, events, frames) = film(&suite, &scenarios[chosen], seed, &game);
        let mut showing = Self { suite, seed, scenarios, chosen, outcome, events, frames, game, tick: 0 };
        showing.seek(0);
        Ok(showing)
    }

    pub fn choose(&mut self, index: usize) {
        if let (Some(scenario), Ok(blank)) =
            (self.scenarios.get(index), Game::new(self.suite.project(), Setup::empty()))
        {
            (self.outcome, self.events, self.frames) = film(&self.suite, scenario, self.seed, &blank);
            self.chosen = index;
            self.seek(0);
        }
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenarios[self.chosen]
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn tick(&self) -> u64 {
        self.tick
    }

    pub fn span(&self) -> RangeInclusive<u64> {
        0..=self.frames.last().map_or(0, |(tick, _)| *tick)
    }

    pub fn seek(&mut self, tick: u64) {
        self.tick = tick.min(*self.span().end());
        let frame = self.frames.partition_point(|(tick, _)| *tick <= self.tick).saturating_sub(1);
        self.game.restore(&self.frames[frame].1);
    }
}

/// `blank` is shown for a scenario that fails before it has a world.
fn film(
    suite: &Suite,
    scenario: &Scenario,
    seed: Option<u64>,
    blank: &Game,
) -> (Outcome, Vec<Event>, Vec<(u64, Snapshot)>) {
    let (mut events, mut frames) = (Vec::new(), Vec::new());
    let (mut stride, mut weight) = (1, 0);
    let options = seed.map_or(RunOptions::new(), |seed| RunOptions::new().seed(seed));
    let outcome = suite.observe(scenario, options, |game: &Game, new: &[Event]| {
        events.extend_from_slice(new);
        if game.tick().is_multiple_of(stride) {
            frames.push((game.tick(), game.snapshot()));
            weight += EMPTY_FRAME + game.things().count();
        }
        if weight > BUDGET {
            (stride, weight) = (stride * 2, weight / 2);
            frames.retain(|(tick, _)| tick.is_multiple_of(stride));
        }
    });
    if frames.is_empty() {
        frames.push((0, blank.snapshot()));
    }
    (outcome, events, frames)
}
