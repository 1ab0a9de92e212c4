//! What the window writes into the project: saves, recordings, tests and the level.

use trapline::{Game, Project};

use super::Session;
use super::edits::Unsaved;
use super::folder::{Folder, RECORDINGS, SAVES, test_file};
use super::run::Run;
use super::stage::Stage;

/// Why the built-in project cannot be written to.
pub const BUILT_IN: &str =
    "The built-in project has no folder to write to. `trapline new DIR` makes one of your own.";

/// Real seconds between two writings of `--record`, so that a window that is killed loses little.
const RECORD_EVERY: f64 = 2.0;

impl Session {
    fn workshop(&mut self) -> Result<(&mut Run, &Folder, &Project), String> {
        match (&mut self.stage, &self.folder, &self.project) {
            (Stage::Play(run), Some(folder), Some(project)) => Ok((run, folder, project)),
            (_, None, _) => Err(BUILT_IN.into()),
            _ => Err("No level is being played".into()),
        }
    }

    pub fn save_world(&mut self) {
        let saved = self.workshop().and_then(|(run, folder, _)| {
            let file = folder.shelve(SAVES, run.game().level().unwrap_or("world"), &run.game().save())?;
            Ok(format!("Saved the world as {file}"))
        });
        self.notices.report(saved);
    }

    /// Goes on from `file`, or else from the newest save.
    pub fn load_world(&mut self, file: Option<String>) {
        let loaded = self.workshop().and_then(|(_, folder, project)| {
            let file = file
                .or_else(|| folder.list(SAVES).into_iter().next())
                .ok_or("There is no save in saves/ yet")?;
            Ok((Game::load_from(project, folder.path(&file)).map_err(|error| error.to_string())?, file))
        });
        let loaded = loaded.map(|(game, file)| {
            self.replace_game(game, |run| {
                run.recognise_changes();
                Ok(())
            });
            format!("Loaded {file}")
        });
        self.notices.report(loaded);
    }

    pub fn save_recording(&mut self) {
        let saved = self.workshop().and_then(|(run, folder, _)| {
            let bytes = run.timeline.recording().to_bytes();
            let file = folder.shelve(RECORDINGS, run.game().level().unwrap_or("world"), &bytes)?;
            Ok(format!("Saved the recording as {file}"))
        });
        self.notices.report(saved);
    }

    /// Writes this run as a scenario, unless a file of that name is there.
    pub fn save_as_test(&mut self, name: &str) -> Result<(), String> {
        let (run, folder, project) = self.workshop()?;
        let file = test_file(name);
        folder.create(
            &file,
            run.timeline.recording().to_test(project, name).map_err(|error| error.to_string())?,
        )?;
        self.notices.good(format!("Wrote the test. Run it with\ntrapline test {file}"));
        Ok(())
    }

    /// Saves every level that has changes. One that cannot be saved holds no other back, and keeps its changes.
    pub fn save_to_level(&mut self) -> Result<(), String> {
        // Changes that were made after the tick that shows are saved too.
        if let Stage::Play(run) = &mut self.stage
            && run.edits.has_later(run.game().tick())
        {
            run.take_over();
        }
        let levels = self.unsaved();
        if levels.is_empty() {
            let nothing = self.workshop().map(|_| "The level has no changes to save".into());
            self.notices.report(nothing);
        }
        let mut all_saved = Ok(());
        for (level, changes) in levels {
            let files = self.files();
            let saved = self.workshop().and_then(|(run, folder, project)| {
                run.save_to_level(&level, &changes, folder, &files, project)
            });
            match &saved {
                Ok(_) => self.adopt(),
                Err(cause) => all_saved = all_saved.and(Err(cause.clone())),
            }
            self.notices.report(saved);
        }
        self.catch_up();
        all_saved
    }

    /// What closing the window would lose, by level. Looking at the past takes nothing back.
    pub fn unsaved(&self) -> Unsaved {
        self.stage.run().map(|run| run.edits.by_level(u64::MAX)).unwrap_or_default()
    }

    /// Writes the file of `--record`.
    pub fn write_recording(&self) -> Result<(), String> {
        match (&self.options.record, self.stage.run()) {
            (Some(path), Some(run)) => {
                run.timeline.recording().save_to(path).map_err(|error| error.to_string())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn keep_recording(&mut self, seconds: f64) {
        self.unrecorded += seconds;
        if self.unrecorded >= RECORD_EVERY {
            self.unrecorded = 0.0;
            self.write_recording().unwrap_or_else(|cause| self.notices.bad(cause));
        }
    }
}
