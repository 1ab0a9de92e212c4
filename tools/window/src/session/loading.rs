//! Opening a project, starting games of it, and taking in its files as they are saved.

use std::collections::BTreeSet;

use trapline::{Files, Game, Project, ProjectDir, Setup, Watcher};

use super::Session;
use super::clock::{Clock, Pace};
use super::edits::Edits;
use super::folder::Folder;
use super::input::uses_aim;
use super::run::Run;
use super::showing::Showing;
use super::stage::Stage;
use super::trouble::Refusal;

use crate::{Error, Options};

impl Session {
    /// Errors in the content do not stop it: it waits for them to be mended.
    pub fn open(options: Options) -> Result<Self, Error> {
        let mut session = Self {
            stage: Stage::Empty,
            clock: Clock::default(),
            journal: Default::default(),
            notices: Default::default(),
            trouble: Default::default(),
            redo_on_save: false,
            input: Default::default(),
            heard: Vec::new(),
            games: 0,
            versions: 0,
            folder: options.root.clone().map(Folder),
            project: None,
            is_behind: false,
            uses_aim: false,
            hero: None,
            watcher: None,
            // The first frame writes it.
            unrecorded: f64::INFINITY,
            options,
        };
        if let Some(dir) = session.dir() {
            match Watcher::of(&dir) {
                Ok(watcher) => session.watcher = Some(watcher),
                Err(error) => session.notices.bad(format!("Saved files are reloaded only by F8: {error}")),
            }
        }
        // Read again now that the watcher runs, or a save just before would be missed.
        match session.begin(session.files()) {
            Ok(()) => {}
            Err(refusal @ Refusal::Content(_)) => session.trouble.refuse(&refusal),
            Err(Refusal::Other(cause)) => return Err(Error::Project(cause)),
        }
        Ok(session)
    }

    pub(super) fn files(&self) -> Files {
        self.dir().map_or_else(|| self.options.files.clone(), |dir| dir.read())
    }

    fn dir(&self) -> Option<ProjectDir> {
        let dir = self.options.root.clone()?;
        Some(if self.options.test.is_some() { dir.with_tests() } else { dir })
    }

    /// `wake` is called, on another thread, when `poll` has something to do.
    pub fn on_change(&self, wake: impl Fn() + Send + 'static) {
        if let Some(watcher) = &self.watcher {
            watcher.on_change(wake);
        }
    }

    pub fn poll(&mut self) {
        if let Some(files) = self.watcher.as_ref().and_then(Watcher::poll) {
            self.take_in(files);
        }
    }

    /// Reads the files now, whatever the watcher has seen.
    pub fn reload(&mut self) {
        let files = self.files();
        if self.has(&files) && self.stage.run().is_some() {
            self.notices.good("The game has the newest files already");
        }
        self.take_in(files);
    }

    fn has(&self, files: &Files) -> bool {
        !self.is_behind && self.project.as_ref().is_some_and(|project| project.files() == files)
    }

    /// Goes over to `files`, or plays on and shows why not.
    pub fn take_in(&mut self, files: Files) {
        let changed =
            self.project.as_ref().map(|project| changed(project.files(), &files)).unwrap_or_default();
        let is_same = self.has(&files);
        let (taken, notice) = match &mut self.stage {
            // "Save to level" has reloaded already.
            Stage::Play(_) if is_same && self.trouble.refused.is_empty() => return,
            Stage::Play(run) if self.redo_on_save && run.redo_start() < *run.timeline.span().end() => {
                let from = run.redo_start();
                let taken = run.redo(files).map_err(Refusal::from).map(|()| {
                    self.adopt();
                    self.seek(from);
                    self.clock.pace = Pace::Running;
                });
                (taken, format!("Reloaded{changed} and redid the last stretch"))
            }
            Stage::Play(run) => (
                run.reload(files).map_err(Refusal::from).map(|()| self.adopt()),
                format!("Reloaded{changed}"),
            ),
            Stage::Test(_) => (self.begin(files), "Ran the scenario again".into()),
            Stage::Empty => (self.begin(files), "The errors are mended".into()),
        };
        match taken {
            Ok(()) => self.notices.good(notice),
            Err(refusal) => self.trouble.refuse(&refusal),
        }
        self.catch_up();
    }

    /// Takes the game's content as the newest.
    pub(super) fn adopt(&mut self) {
        self.project = self.stage.game().map(|game| game.project().clone());
        self.trouble.accept(self.project.as_ref().map_or(&[], Project::warnings));
        self.uses_aim = self.project.as_ref().is_some_and(uses_aim);
        self.is_behind = false;
        self.versions += 1;
    }

    fn begin(&mut self, files: Files) -> Result<(), Refusal> {
        if let Some(path) = self.options.replay.clone() {
            return self.open_replay(&path, files);
        }
        let Options { level, seed, load, test, .. } = &self.options;
        let stage = if let Some(filter) = test {
            let like = if let Stage::Test(showing) = &self.stage { Some(showing.scenario()) } else { None };
            Stage::Test(Showing::new(files, filter, *seed, like)?.into())
        } else {
            let project = Project::load(files)?;
            let game = match load {
                Some(path) => Game::load_from(&project, path)?,
                None => Game::new(&project, setup(level.as_deref(), seed.unwrap_or(1)))?,
            };
            Stage::Play(Run::new(game).into())
        };
        self.stage = stage;
        self.adopt();
        self.started();
        Ok(())
    }

    pub(super) fn started(&mut self) {
        self.games += 1;
        self.hero = None;
        self.clock.pace = Pace::Running;
        self.journal.reset();
        self.trouble.running.retain(|report| !report.is_error);
        self.catch_up();
    }

    /// Puts `game` in place of the one in play. It takes over the unsaved changes, and `arrange` finds them their things.
    pub fn replace_game(&mut self, game: Game, arrange: impl FnOnce(&mut Run) -> Result<(), String>) {
        let mut run = Run::new(game);
        run.edits = Edits::inherit(self.unsaved());
        self.stage = Stage::Play(run.into());
        self.started();
        self.with_run(arrange);
    }

    /// Starts the level afresh, as its file has it.
    pub fn discard_changes(&mut self) {
        if let Stage::Play(run) = &mut self.stage {
            run.edits.forget_level(run.timeline.game().level());
            self.restart();
        }
    }

    /// Starts the level or the scenario afresh.
    pub fn restart(&mut self) {
        match &self.stage {
            Stage::Play(run) => self.start(run.game().level().map(str::to_owned).as_deref()),
            _ => {
                self.seek(0);
                self.clock.pace = Pace::Running;
            }
        }
    }

    /// Starts on the level that the window opened on.
    pub fn start_over(&mut self) {
        self.start(self.options.level.clone().as_deref());
    }

    pub fn start(&mut self, level: Option<&str>) {
        let (Some(project), Some(run)) = (&self.project, self.stage.run()) else { return };
        match Game::new(project, setup(level, run.game().seed())) {
            Ok(game) => self.replace_game(game, Run::repeat_changes),
            Err(error) => self.notices.bad(error),
        }
    }

    pub fn show_scenario(&mut self, index: usize) {
        if let Stage::Test(showing) = &mut self.stage {
            showing.choose(index);
            self.started();
        }
    }
}

fn setup(level: Option<&str>, seed: u64) -> Setup {
    level.map_or(Setup::new(), |level| Setup::new().level(level)).seed(seed)
}

/// Names what differs, after a space; empty if nothing does.
fn changed(old: &Files, new: &Files) -> String {
    let paths = old.iter().chain(new.iter()).map(|(path, _)| path);
    let paths: BTreeSet<&str> = paths.filter(|path| old.get(path) != new.get(path)).collect();
    match Vec::from_iter(paths)[..] {
        [] => String::new(),
        [one] => format!(" {one}"),
        [one, other] => format!(" {one} and {other}"),
        ref many => format!(" {} files", many.len()),
    }
}
