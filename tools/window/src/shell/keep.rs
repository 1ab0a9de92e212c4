//! A player's saves and recordings, in a folder of the player's own.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use trapline::{EventKind, Game, Recording};

use crate::session::Session;
use crate::session::folder::{Folder, RECORDINGS, SAVES, stem};

const LATEST: &str = "recordings/latest.rec";
const PREVIOUS: &str = "recordings/previous.rec";
/// Ticks between two writings of the recording, which is what a crash loses.
const RECORD_EVERY: u64 = 600;

pub struct Keeper {
    pub home: Folder,
    /// Where "Try again" goes back to: a tick of this run, and a save of it.
    checkpoint: Option<(u64, Vec<u8>)>,
    /// The run before this one, which a tester who has already tried again means to report.
    before: Option<Recording>,
    /// The ticks up to which this run has been looked at, and saved.
    seen: u64,
    saved: u64,
    /// Whether the latest recording on the disk is of this run.
    is_recorded: bool,
    writing: Option<JoinHandle<Result<(), String>>>,
}

impl Keeper {
    pub fn new(home: PathBuf) -> Self {
        let home = Folder(trapline::ProjectDir::new(home));
        Self { home, checkpoint: None, before: None, seen: 0, saved: 0, is_recorded: false, writing: None }
    }

    /// Call it after each frame's ticks.
    pub fn follow(&mut self, session: &Session) -> Result<(), String> {
        let Some(game) = session.stage.game() else { return Ok(()) };
        let (now, death) = (game.tick(), session.death());
        if self.checkpoint.is_none() {
            (self.checkpoint, self.seen, self.saved) = (Some((now, game.save())), now, now);
        }
        let seen = std::mem::replace(&mut self.seen, now);
        let mut new = session.stage.recent(now.saturating_sub(seen)).iter().filter(|event| event.tick > seen);
        if death.is_none() && new.any(|event| matches!(event.kind, EventKind::LevelLoaded { .. })) {
            let (_, bytes) = self.checkpoint.insert((now, game.save()));
            self.home.replace(&format!("saves/{}-start.save", stem(level(game))), bytes)?;
            self.saved = now;
        }
        let is_due = now / RECORD_EVERY > seen / RECORD_EVERY || death.is_some_and(|death| death.tick > seen);
        if is_due { self.record(session) } else { Ok(()) }
    }

    /// Writes on another thread, as the disk may take longer than a frame. An error is the last writing's.
    fn record(&mut self, session: &Session) -> Result<(), String> {
        let Some(run) = session.stage.run().filter(|_| session.stage.has_begun()) else { return Ok(()) };
        let earlier = self.finish();
        let is_first = !std::mem::replace(&mut self.is_recorded, true);
        let (recording, home) = (run.timeline.recording(), Folder(self.home.0.clone()));
        self.writing = Some(thread::spawn(move || {
            if is_first {
                // There is none the first time.
                std::fs::rename(home.path(LATEST), home.path(PREVIOUS)).ok();
            }
            home.replace(LATEST, recording.to_bytes())
        }));
        earlier
    }

    pub fn finish(&mut self) -> Result<(), String> {
        self.writing.take().and_then(|writing| writing.join().ok()).unwrap_or(Ok(()))
    }

    /// Call it before the run is replaced or rewound, and before the window closes.
    pub fn end_run(&mut self, session: &Session) -> Result<(), String> {
        let written = self.record(session);
        if std::mem::take(&mut self.is_recorded) {
            self.before = session.stage.run().map(|run| run.timeline.recording());
        }
        self.checkpoint = None;
        written
    }

    pub fn save(&mut self, session: &Session) -> Result<(), String> {
        let game =
            session.stage.game().filter(|_| session.death().is_none()).ok_or("The dead cannot save")?;
        self.home.shelve(SAVES, level(game), &game.save())?;
        self.saved = game.tick();
        Ok(())
    }

    /// Saves, if the player lives and has played since the last time.
    pub fn save_progress(&mut self, session: &Session) -> Result<(), String> {
        let has_played = self.checkpoint.is_some() && session.stage.tick() > self.saved;
        if has_played && session.death().is_none() { self.save(session) } else { Ok(()) }
    }

    pub fn load(&mut self, session: &mut Session, file: &str) -> Result<(), String> {
        let project = session.project().ok_or("The game has errors")?;
        let game =
            Game::load_from(project, self.home.path(file)).map_err(|error| format!("{file}: {error}"))?;
        self.end_run(session).unwrap_or_else(|cause| session.notices.bad(cause));
        session.replace_game(game, |_| Ok(()));
        Ok(())
    }

    /// Goes back to where the level began. A rewind keeps the recording whole, so that it can become a test.
    pub fn try_again(&mut self, session: &mut Session) -> Result<(), String> {
        let (Some((tick, save)), Some(project)) = (self.checkpoint.clone(), session.project().cloned())
        else {
            return Ok(());
        };
        self.end_run(session).unwrap_or_else(|cause| session.notices.bad(cause));
        if session.stage.span().contains(&tick) {
            session.seek(tick);
            session.play_from_here();
        } else {
            session.replace_game(Game::load(&project, &save).map_err(|error| error.to_string())?, |_| Ok(()));
        }
        Ok(())
    }

    /// Writes the recording under a name of its own, and gives the files to send.
    pub fn report(&self, session: &Session) -> Result<Vec<PathBuf>, String> {
        let run = session.stage.run().ok_or("Nothing has been played")?;
        let mut files = vec![self.home.shelve(RECORDINGS, "report", &run.timeline.recording().to_bytes())?];
        if let Some(before) = &self.before {
            files.push(files[0].replace(".rec", "-before.rec"));
            self.home.replace(&files[1], before.to_bytes())?;
        }
        Ok(files.iter().map(|file| self.home.path(file)).collect())
    }
}

fn level(game: &Game) -> &str {
    game.level().unwrap_or("game")
}
