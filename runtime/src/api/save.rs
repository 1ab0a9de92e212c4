use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Format, StoredFiles};
use crate::sim::{self, Saved, Version};
use crate::{Error, Files, Game, Project, Setup};

/// A whole world at one tick, in memory. It shares its content with the game.
#[derive(Clone)]
pub struct Snapshot(pub(crate) sim::Snapshot);

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("tick", &self.0.tick()).finish_non_exhaustive()
    }
}

/// A save holds its content, so that loading it against other content is one more reload.
#[derive(Serialize, Deserialize)]
struct SaveFile {
    contents: Vec<(Version, StoredFiles)>,
    world: Saved,
}

/// Saving and loading. All of these panic from within a host's Lua function or verb.
impl Game {
    /// The whole world and its content, as bytes that every later release reads.
    ///
    /// ```
    /// # use trapline::*;
    /// # let project = Project::load(Files::from_iter([("content/a.toml", "[actor.player]")]))?;
    /// let mut game = Game::new(&project, Setup::empty())?;
    /// game.step();
    /// assert_eq!(Game::load(&project, &game.save())?.tick(), 1);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn save(&self) -> Vec<u8> {
        let Snapshot(snapshot) = self.snapshot();
        let (mut contents, mut before) = (Vec::new(), &Files::new());
        for (&version, content) in &snapshot.contents {
            contents.push((version, StoredFiles::between(before, &content.files)));
            before = &content.files;
        }
        Format::SAVE.encode(&SaveFile { contents, world: snapshot.into_saved() })
    }

    /// Writes [`save`](Self::save) to a file, which is never left half written.
    pub fn save_to(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Format::write(path.as_ref(), &self.save())
    }

    /// Goes on from a save. Where `project` has been edited since, the rules of a reload apply.
    ///
    /// The content in the save is loaded too, so `project` needs every verb of the host's that it used.
    pub fn load(project: &Project, bytes: &[u8]) -> Result<Self, Error> {
        let mut game = Self::new(project, Setup::empty())?;
        game.0.events.clear();
        game.load_in_place(bytes)?;
        Ok(game)
    }

    /// [`load`](Self::load) from a file.
    pub fn load_from(project: &Project, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(project, &Format::read(path.as_ref())?)
    }

    pub(crate) fn load_in_place(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let SaveFile { contents: stored, world } = Format::SAVE.decode(bytes)?;
        let project = self.project().clone();
        let (mut contents, mut files) = (BTreeMap::new(), Files::new());
        for (version, changes) in stored {
            changes.apply(&mut files);
            let then =
                if files == *project.files() { project.clone() } else { project.reloaded(files.clone())? };
            contents.insert(version, then.0);
        }
        self.0.restore_saved(world, contents).map_err(|cause| Format::SAVE.damaged(cause))?;
        if files != *project.files() {
            self.0.reload(project.0);
        }
        Ok(())
    }

    /// The whole world, to come back to with [`restore`](Self::restore). It costs a copy of every thing.
    pub fn snapshot(&self) -> Snapshot {
        self.assert_between_ticks("snapshot");
        Snapshot(self.0.snapshot())
    }

    /// Goes back to a snapshot, and to the content that it had. Events not yet taken are dropped.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.assert_between_ticks("restore");
        self.0.events.clear();
        self.0.restore(&snapshot.0);
    }
}
