//! All that the window does, with none of its drawing.

mod arrange;
mod carry;
pub mod clock;
pub mod edits;
pub mod emits;
pub mod folder;
mod input;
pub mod journal;
pub mod keep;
pub mod level_file;
mod loading;
pub mod notices;
mod paint_list;
mod place_list;
mod replay;
pub mod run;
pub mod showing;
pub mod stage;
mod text_map;
pub mod trouble;

use trapline::{Action, Event, EventKind, Name, Project, Screen, Thing, ThingId, Vec2, Watcher};

use self::clock::{Clock, Pace};
use self::folder::Folder;
use self::input::Input;
use self::journal::Journal;
use self::notices::Notices;
use self::run::Run;
use self::stage::Stage;
use self::trouble::Trouble;
use crate::Options;

pub struct Session {
    pub stage: Stage,
    pub clock: Clock,
    pub journal: Journal,
    pub notices: Notices,
    pub trouble: Trouble,
    pub redo_on_save: bool,
    pub input: Input,
    /// The `sound` events that have come while the clock ran, until they are played.
    pub heard: Vec<Event>,
    /// Counts the games that have been started, as each has ids of its own.
    pub games: u64,
    /// Counts the versions of the content.
    pub versions: u64,
    /// None for the built-in project.
    pub folder: Option<Folder>,
    /// The newest content that loaded. A tick in the past may have an older one.
    project: Option<Project>,
    /// Whether the game is a recording of older content than that.
    is_behind: bool,
    uses_aim: bool,
    /// The last player, living or not.
    hero: Option<ThingId>,
    options: Options,
    watcher: Option<Watcher>,
    /// Real seconds since `--record` was last written.
    unrecorded: f64,
}

pub struct Death {
    pub thing: ThingId,
    pub tick: u64,
    pub killer: Option<ThingId>,
}

impl Session {
    /// Lets `seconds` of real time pass.
    pub fn advance(&mut self, seconds: f64) {
        self.notices.age(seconds);
        for _ in 0..self.clock.advance(seconds) {
            if self.input.direction != Vec2::ZERO
                && let Stage::Play(run) = &mut self.stage
            {
                run.take_over();
            }
            let replaying = !self.stage.at_end() || self.stage.run().is_none();
            self.tick();
            if replaying && self.stage.at_end() {
                self.clock.pace = Pace::Waiting;
                break;
            }
        }
        self.keep_recording(seconds);
        self.catch_up();
    }

    fn tick(&mut self) {
        self.input.aim = self.input.aim.filter(|_| self.uses_aim);
        match &mut self.stage {
            Stage::Play(run) => run.step(&mut self.input).unwrap_or_else(|error| self.notices.bad(error)),
            stage => {
                stage.seek(stage.tick() + 1);
                self.heard
                    .extend(stage.recent(0).iter().filter(|event| is_heard(event, &self.clock)).cloned());
            }
        }
    }

    /// Takes in the events that have come since the last call.
    fn catch_up(&mut self) {
        if let Stage::Play(run) = &mut self.stage {
            let events = run.timeline.drain_events().inspect(|event| self.trouble.hear(event));
            self.heard.extend(events.filter(|event| is_heard(event, &self.clock)));
            run.news.drain(..).for_each(|news| self.notices.report(news));
        }
        self.hero = self.stage.game().and_then(|game| game.player()).or(self.hero);
        self.journal.update(&self.stage);
    }

    pub fn steer(&mut self, direction: Vec2) {
        let sets_off = direction != self.input.direction && direction != Vec2::ZERO;
        if sets_off && self.clock.pace == Pace::Waiting && self.stage.run().is_some() {
            self.clock.pace = Pace::Running;
        }
        self.input.direction = direction;
    }

    pub fn toggle_pause(&mut self) {
        self.clock.pace = if self.clock.running() { Pace::Paused } else { Pace::Running };
        if self.clock.running() && self.stage.run().is_none() && self.stage.at_end() {
            self.stage.seek(0);
        }
    }

    /// The designer has gone to another window. The seconds that a redo wants must not run out meanwhile.
    pub fn look_away(&mut self) {
        if self.redo_on_save && (self.stage.at_end() || self.stage.run().is_some_and(|run| run.is_replay)) {
            self.hold();
        }
    }

    /// Stops the clock until the player walks.
    pub fn hold(&mut self) {
        if self.clock.running() {
            self.clock.pace = Pace::Waiting;
        }
    }

    /// Pauses, and goes `ticks` on or back.
    pub fn step(&mut self, ticks: i64) {
        self.clock.pace = Pace::Paused;
        if ticks < 0 {
            self.stage.seek(self.stage.tick().saturating_add_signed(ticks));
        }
        (0..ticks).for_each(|_| self.tick());
        self.catch_up();
    }

    pub fn seek(&mut self, tick: u64) {
        self.clock.pace = Pace::Paused;
        self.stage.seek(tick);
        self.catch_up();
    }

    pub fn play_from_here(&mut self) {
        self.with_run(|run| {
            run.take_over();
            Ok(())
        });
        self.clock.pace = Pace::Running;
    }

    /// Plays on with the level as it was arranged at this tick.
    pub fn undo_later_changes(&mut self) {
        if let Stage::Play(run) = &mut self.stage {
            run.edits.forget_after(run.game().tick());
        }
        self.play_from_here();
    }

    pub fn toggle_mark(&mut self) {
        if let Stage::Play(run) = &mut self.stage {
            run.mark = run.mark.xor(Some(run.game().tick()));
        }
    }

    /// Changes the game in play, if there is one, and shows what went wrong.
    pub fn with_run(&mut self, change: impl FnOnce(&mut Run) -> Result<(), String>) {
        if let Stage::Play(run) = &mut self.stage {
            change(run).unwrap_or_else(|cause| self.notices.bad(cause));
            self.catch_up();
        }
    }

    pub fn act(&mut self, action: Action) {
        self.with_run(|run| run.act(action).map_err(|error| error.to_string()));
    }

    /// What the use key does.
    pub fn use_nearest(&mut self) {
        if let Some(thing) =
            self.stage.game().filter(|game| game.screen().is_none()).and_then(|game| game.player())
        {
            self.act(Action::Use { thing });
        }
    }

    /// The game's screen, if a choice can be made on it.
    pub fn screen(&self) -> Option<Screen> {
        self.stage.run().filter(|run| !run.in_past())?.game().screen()
    }

    pub fn choose(&mut self, name: Name) {
        self.clock.pace = Pace::Running;
        self.act(Action::Choose { name });
    }

    /// The player's death, if no player lives.
    pub fn death(&self) -> Option<Death> {
        let thing = self.hero.filter(|_| self.stage.game().is_some_and(|game| game.player().is_none()))?;
        let (tick, killer) = self.journal.death(thing, self.stage.tick())?;
        Some(Death { thing, tick, killer })
    }

    /// The player, or else its body.
    pub fn hero(&self) -> Option<Thing<'_>> {
        let game = self.stage.game()?;
        game.thing(game.player().or(self.death().map(|death| death.thing))?)
    }

    pub fn project(&self) -> Option<&Project> {
        self.project.as_ref()
    }
}

fn is_heard(event: &Event, clock: &Clock) -> bool {
    clock.pace != Pace::Paused && matches!(event.kind, EventKind::Sound { .. })
}

/// Such as `1 change` or `3 changes`.
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// To a thousandth, with no zeros at the end.
pub fn number(n: f64) -> String {
    ((n * 1000.0).round() / 1000.0 + 0.0).to_string()
}
