//! A game in play, with its timeline and its redo.

use trapline::{
    Action, Error, EventKind, Files, Game, Name, Problems, Redo, Sample, ThingId, Timeline, Vec2,
};

use super::clock::ticks;
use super::edits::{Change, Edits};
use super::input::Input;

/// Seconds that a redo goes back when there is no mark.
pub const REDO_SECONDS: u32 = 10;

/// One game from its start, with its past.
pub struct Run {
    pub timeline: Timeline,
    /// Whether it is an opened recording that nobody has played on from.
    pub is_replay: bool,
    /// Where a redo starts.
    pub mark: Option<u64>,
    /// The last redo, until it is put away or its ticks are dropped.
    pub redo: Option<Redo>,
    pub edits: Edits,
    /// Counts the times that the past has changed.
    pub revision: u64,
    /// What "Save to level" has written, and at which tick.
    pub(super) saved: Vec<(u64, Change)>,
    /// What the designer has yet to be told.
    pub(super) news: Vec<Result<String, String>>,
    player: Option<ThingId>,
    /// The direction that `player` holds; not known after a rewind or a load.
    held: Option<Vec2>,
    /// The same for where the mouse has aimed it.
    aimed: Option<Option<Vec2>>,
}

impl Run {
    pub fn new(game: Game) -> Self {
        let held = (game.tick() == 0).then_some(Vec2::ZERO);
        Self { held, aimed: Some(None), is_replay: false, ..Self::replaying(Timeline::new(game)) }
    }

    pub fn replaying(timeline: Timeline) -> Self {
        Self {
            player: timeline.game().player(),
            held: None,
            aimed: None,
            timeline,
            is_replay: true,
            mark: None,
            redo: None,
            edits: Edits::default(),
            revision: 0,
            saved: Vec::new(),
            news: Vec::new(),
        }
    }

    pub fn game(&self) -> &Game {
        self.timeline.game()
    }

    pub fn in_past(&self) -> bool {
        self.game().tick() < *self.timeline.span().end()
    }

    /// Makes the tick that shows the present, and drops what came after.
    pub fn take_over(&mut self) {
        if self.in_past() {
            let twins = self.saved_later();
            self.timeline.resume();
            self.forget_future(&twins);
        }
    }

    /// The things here that a later "Save to level" has replaced. The newest content will bring them again.
    fn saved_later(&self) -> Vec<Change> {
        let later = self.saved.iter().filter(|(tick, _)| *tick > self.game().tick());
        later
            .map(|(_, change)| change.clone())
            .filter(|change| self.game().thing(change.thing).is_some())
            .collect()
    }

    fn forget_future(&mut self, twins: &[Change]) {
        let now = self.game().tick();
        self.is_replay = false;
        let later = self.edits.later(now);
        self.edits.forget_after(now);
        self.saved.retain(|(tick, _)| *tick <= now);
        self.mark = self.mark.filter(|&mark| mark <= now);
        self.redo = self.redo.take().filter(|redo| redo.to <= now);
        (self.player, self.held, self.aimed) = (self.game().player(), None, None);
        self.revision += 1;
        self.settle(twins);
        self.carry(later);
    }

    pub fn act(&mut self, action: Action) -> Result<(), Error> {
        self.take_over();
        self.timeline.act(action)
    }

    /// One tick: the recorded one in the past, and else a new one with the player doing as `input` asks.
    pub fn step(&mut self, input: &mut Input) -> Result<(), String> {
        let pressed = std::mem::take(&mut input.pressed);
        if self.in_past() || self.game().screen().is_some() {
            self.timeline.step();
            return Ok(());
        }
        self.is_replay = false;
        let player = self.game().player();
        if player != self.player {
            (self.player, self.held, self.aimed) = (player, Some(Vec2::ZERO), Some(None));
        }
        let controlled = player.map_or(Ok(()), |thing| self.control(thing, input, &pressed));
        let before = self.game().tick();
        self.timeline.step();
        if self.game().tick() > before && self.level_began() {
            // A persistent player comes to a new level with the id that it had.
            (self.player, self.held, self.aimed) = (self.game().player(), None, None);
            self.repeat_changes()?;
        }
        controlled.map_err(|error| error.to_string())
    }

    fn control(&mut self, thing: ThingId, input: &Input, pressed: &[Name]) -> Result<(), Error> {
        let Some(player) = self.game().thing(thing) else { return Ok(()) };
        let (direction, at, aim, mut actions) = (input.direction, input.aim, player.aim(), player.actions());
        if self.held.replace(direction) != Some(direction) {
            self.timeline.act(Action::Steer { thing, direction })?;
        }
        // While the mouse rests, an aim that a script has set stays.
        if self.aimed.replace(at) != Some(at) && aim != at {
            self.timeline.act(Action::Aim { thing, at })?;
        }
        actions.retain(|it| {
            pressed.contains(&it.name)
                || (it.while_held && it.refusal.is_none() && input.held.contains(&it.name))
        });
        actions.into_iter().try_for_each(|action| self.timeline.act(Action::Act { thing, name: action.name }))
    }

    fn level_began(&self) -> bool {
        let newest = self.timeline.events().iter().rev();
        newest
            .take_while(|event| event.tick == self.game().tick())
            .any(|event| matches!(event.kind, EventKind::LevelLoaded { .. }))
    }

    /// A refused reload costs nothing, not even the future.
    pub fn reload(&mut self, files: Files) -> Result<(), Problems> {
        let twins = self.in_past().then(|| self.saved_later());
        self.timeline.reload(files)?;
        if let Some(twins) = twins {
            self.forget_future(&twins);
        }
        Ok(())
    }

    /// The first tick that a redo would play again.
    pub fn redo_start(&self) -> u64 {
        let (start, end) = self.timeline.span().into_inner();
        // From before a "Save to level", what was placed would come twice: by hand and from the file.
        let earliest = self.saved.last().map_or(0, |(tick, _)| tick + 1);
        // A tester plays on after what they report, so in a recording the tick that shows is what matters.
        let subject = if self.is_replay { self.game().tick() } else { end };
        let again =
            self.redo.as_ref().map(|redo| redo.from).filter(|&from| self.is_replay && from <= subject);
        let usual = subject.saturating_sub(ticks(REDO_SECONDS));
        self.mark.or(again).unwrap_or(usual).max(earliest).clamp(start, end)
    }

    /// Plays the last stretch again with `files`, and ends at its last tick.
    pub fn redo(&mut self, files: Files) -> Result<(), Problems> {
        self.redo = Some(self.timeline.redo(files, self.redo_start())?);
        // In the new run the player may have died or come back, which ends a walk.
        (self.player, self.held, self.aimed) = (self.game().player(), None, None);
        self.revision += 1;
        Ok(())
    }

    /// The player at this tick of the run before the redo.
    pub fn ghost(&self) -> Option<&Sample> {
        let old = &self.redo.as_ref()?.old;
        old.binary_search_by_key(&self.game().tick(), |sample| sample.tick).ok().map(|index| &old[index])
    }
}
