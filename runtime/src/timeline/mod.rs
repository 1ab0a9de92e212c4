//! Time travel. A run is its start and its inputs; snapshots along the way only make seeking quick.

mod difference;
mod fidelity;
mod keyframes;
mod recording;
mod redo;
mod to_test;

use std::ops::RangeInclusive;

pub use difference::Difference;
pub use fidelity::Fidelity;
use keyframes::Keyframes;
pub use recording::Recording;
pub use redo::{Redo, Sample};

use crate::api::command_for;
use crate::content::Refusal;
use crate::save::{self, Fingerprint, Input, Start};
use crate::sim::rules::screens;
use crate::{Action, Error, Event, Files, Game, Problems, Project};

/// A [`Game`] that remembers: it records all that goes through it, and can go back.
///
/// The recording reaches back to the start. Seeking reaches back fifteen minutes, or less where
/// they hold over half a million events.
///
/// ```
/// # use trapline::*;
/// # let project = Project::load(Files::from_iter([("content/a.toml", "[actor.player]")]))?;
/// let mut timeline = Timeline::new(Game::new(&project, Setup::empty())?);
/// (0..600).for_each(|_| timeline.step());
/// timeline.seek(90);
/// assert_eq!((timeline.game().tick(), timeline.span()), (90, 0..=600));
/// # Ok::<(), Error>(())
/// ```
pub struct Timeline {
    game: Game,
    /// While it is only replayed, it keeps the fingerprint that it came with.
    recording: save::Recording,
    /// That of what has been played here.
    seen: Fingerprint,
    /// How the replay had gone when this became a run of its own.
    verdict: Option<Fidelity>,
    /// How many of the recording's inputs the game has had: all up to its tick.
    cursor: usize,
    keyframes: Keyframes,
    /// The last tick that has been played, and so has its events in `events`.
    played: u64,
    events: Vec<Event>,
    fresh: Vec<Event>,
    /// The actions that a redo did not come to, as a screen held it; and the tick on which they ended.
    unplayed: Option<(Vec<(u64, Input)>, u64)>,
}

impl Timeline {
    /// Begins to record, from where the game is.
    pub fn new(game: Game) -> Self {
        let start = match game.0.is_fresh {
            true => Start::Fresh { level: game.level().map(Into::into), seed: game.seed() },
            false => Start::Saved(game.0.save()),
        };
        // Events that were taken before now cannot be told of.
        let has_start = game.0.is_fresh && !game.0.events.is_empty();
        let recording = save::Recording {
            files: game.project().0.used.clone(),
            start,
            inputs: Vec::new(),
            last_tick: game.tick(),
            fingerprint: Some(Fingerprint { has_start, ticks: Vec::new() }),
        };
        Self { verdict: Some(Fidelity::Same), ..Self::replaying(game, recording) }
    }

    /// `game` is at the recording's start.
    fn replaying(mut game: Game, recording: save::Recording) -> Self {
        let (keyframes, played, events) =
            (Keyframes::new(&game), game.tick(), Vec::from_iter(game.drain_events()));
        let has_start = recording.fingerprint.as_ref().is_some_and(|recorded| recorded.has_start);
        let mut seen = Fingerprint { has_start, ticks: Vec::new() };
        fidelity::add(&mut seen, if has_start { &events } else { &[] });
        let fresh = events.clone();
        let mut timeline = Self {
            game,
            recording,
            seen,
            verdict: None,
            cursor: 0,
            keyframes,
            played,
            events,
            fresh,
            unplayed: None,
        };
        timeline.feed_inputs();
        timeline.collect(true);
        timeline
    }

    /// The world at the present tick.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The ticks that [`seek`](Self::seek) can reach.
    pub fn span(&self) -> RangeInclusive<u64> {
        self.keyframes.first_tick()..=self.recording.last_tick
    }

    /// Runs one tick. In the past it is the recorded one, with its actions and reloads.
    ///
    /// Under a [screen](Game::screen) it changes nothing. A replay that meets one which it has no choice for
    /// has parted from what was recorded, and its span ends there.
    pub fn step(&mut self) {
        if self.is_held() {
            let tick = self.game.tick();
            if tick < self.recording.last_tick {
                let parted = if let differs @ Fidelity::DiffersAt(_) = self.fidelity() {
                    differs
                } else {
                    Fidelity::DiffersAt(tick)
                };
                self.drop_future();
                self.verdict = Some(parted);
            }
            return;
        }
        self.game.step();
        let tick = self.game.tick();
        let is_new = tick > self.played;
        if is_new {
            if tick > self.recording.last_tick {
                self.take_over();
                self.unplayed = None;
            }
            self.played = tick;
            self.recording.last_tick = self.recording.last_tick.max(tick);
            self.keyframes.consider(&self.game, self.cursor);
            let first = self.keyframes.forget_old(tick, &self.events);
            // Moving them up costs them all, so it waits until that is worth it.
            let stale = self.events.partition_point(|event| event.tick < first);
            if stale > self.events.len() / 8 {
                self.events.drain(..stale);
            }
        }
        self.feed_inputs();
        self.collect(is_new);
    }

    /// [`Game::act`], recorded. In the past it first [resumes](Self::resume).
    pub fn act(&mut self, action: Action) -> Result<(), Error> {
        let newest = self.newest_project();
        command_for(action.clone(), &newest.as_ref().unwrap_or(self.game.project()).0)
            .map_err(Error::Action)?;
        if let Action::Choose { name } = &action {
            screens::check_choice(&self.game.0.world, name).map_err(Error::Action)?;
        }
        self.resume_with(newest);
        self.unplayed = None;
        // One that fails half way may have changed the world, so it is recorded all the same.
        let result = self.game.act(action.clone());
        self.record(Input::Act(action));
        result
    }

    /// [`Game::reload`], recorded. In the past it first [resumes](Self::resume), unless it fails.
    pub fn reload(&mut self, files: Files) -> Result<(), Problems> {
        let project = self.check(files)?;
        self.drop_future();
        self.take_up(project);
        Ok(())
    }

    /// Goes to a tick, or as near as the span reaches. The future is kept.
    pub fn seek(&mut self, tick: u64) {
        let tick = tick.clamp(*self.span().start(), *self.span().end());
        let keyframe = self.keyframes.at_or_before(tick);
        if tick < self.game.tick() || keyframe.snapshot.0.tick() > self.game.tick() {
            self.game.restore(&keyframe.snapshot);
            self.cursor = keyframe.cursor;
            self.feed_inputs();
            self.game.0.events.clear();
        }
        let fresh = self.fresh.len();
        while self.game.tick() < tick.min(self.recording.last_tick) {
            self.step();
            self.fresh.truncate(fresh);
        }
    }

    /// Makes the present the end: drops the future, but takes up the newest content from it.
    pub fn resume(&mut self) {
        self.resume_with(self.newest_project());
    }

    /// The events of the whole span that has been played, those after the present too.
    pub fn events(&self) -> &[Event] {
        &self.events[self.events.partition_point(|event| event.tick < self.keyframes.first_tick())..]
    }

    /// Takes the events of the steps, actions and reloads so far. Seeking adds none.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + use<> {
        std::mem::take(&mut self.fresh).into_iter()
    }

    /// All from the start to the end of the span.
    pub fn recording(&self) -> Recording {
        let own = self.verdict.map(|_| self.seen.clone());
        Recording(save::Recording {
            fingerprint: own.or(self.recording.fingerprint.clone()),
            ..self.recording.clone()
        })
    }

    /// Whether what has been played of a [replay](Recording::replay) had the events that were recorded.
    pub fn fidelity(&self) -> Fidelity {
        let compared =
            || Some(fidelity::compare(self.recording.fingerprint.as_ref()?, &self.seen, self.played));
        self.verdict.or_else(compared).unwrap_or(Fidelity::Unknown)
    }

    fn is_held(&self) -> bool {
        self.game.0.world.screen().is_some()
    }

    /// From here on it is no longer only a replay.
    fn take_over(&mut self) {
        self.verdict = Some(self.fidelity());
    }

    /// The project that `files` make. A refusal is an event, recorded unless the present is in the past.
    fn check(&mut self, files: Files) -> Result<Project, Problems> {
        let (content, refusal) = Project::draft(&files, Some(self.game.project()));
        let Some(Refusal { problems, .. }) = refusal else { return Ok(Project(content.into())) };
        self.game.refuse_reload(problems.to_string());
        if self.game.tick() == self.recording.last_tick {
            self.record(Input::Refused { files: content.used, message: Some(problems.to_string()) });
        } else {
            self.collect(false);
        }
        Err(problems)
    }

    /// That of the last reload in the future, if there is one.
    fn newest_project(&self) -> Option<Project> {
        let files = Recording::last_files(&self.recording.inputs[self.cursor..])?;
        Some(Project(Project::draft(files, Some(self.game.project())).0.into()))
    }

    fn resume_with(&mut self, newest: Option<Project>) {
        self.drop_future();
        if let Some(project) = newest {
            self.take_up(project);
        }
    }

    fn take_up(&mut self, project: Project) {
        self.game.take_up(&project);
        self.record(Input::Reload(project.0.used.clone()));
    }

    fn drop_future(&mut self) {
        let tick = self.game.tick();
        self.take_over();
        self.unplayed.take_if(|_| tick < self.recording.last_tick);
        self.seen.ticks.truncate(self.seen.ticks.partition_point(|&(at, _)| at <= tick));
        (self.played, self.recording.last_tick) = (tick, tick);
        self.recording.inputs.truncate(self.cursor);
        self.keyframes.drop_after(tick);
        self.events.truncate(self.events.partition_point(|event| event.tick <= tick));
    }

    fn record(&mut self, input: Input) {
        self.recording.inputs.push((self.game.tick(), input));
        self.cursor += 1;
        self.collect(true);
    }

    fn feed_inputs(&mut self) {
        while let Some((_, input)) =
            self.recording.inputs.get(self.cursor).filter(|(tick, _)| *tick <= self.game.tick())
        {
            recording::apply(input, &mut self.game);
            self.cursor += 1;
        }
    }

    fn collect(&mut self, is_new: bool) {
        let first = self.fresh.len();
        self.fresh.append(&mut self.game.0.events);
        if is_new {
            self.events.extend_from_slice(&self.fresh[first..]);
            fidelity::add(&mut self.seen, &self.fresh[first..]);
        }
    }
}

impl std::fmt::Debug for Timeline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Timeline")
            .field("game", &self.game)
            .field("span", &self.span())
            .finish_non_exhaustive()
    }
}
