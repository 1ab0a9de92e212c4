use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use crate::save::{Format, Save};
use crate::sim::rules::levels;
use crate::{Error, Game, Project, Setup, sim};

/// A whole world at one tick, in memory. It shares its content with the game.
#[derive(Clone)]
pub struct Snapshot(pub(crate) sim::Snapshot);

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("tick", &self.0.tick()).finish_non_exhaustive()
    }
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
        self.assert_between_ticks("save");
        self.0.save().to_bytes()
    }

    /// Writes [`save`](Self::save) to a file, which is never left half written. It replaces only a save or an
    /// empty file, and fails with [`Error::Io`] at any other.
    pub fn save_to(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        write_file(path.as_ref(), Format::SAVE, &self.save())
    }

    /// Goes on from a save. Where `project` has been edited since, the rules of a reload apply.
    pub fn load(project: &Project, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_save(project, &Save::from_bytes(bytes).map_err(Error::Unreadable)?)
    }

    /// [`load`](Self::load) from a file.
    pub fn load_from(project: &Project, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(project, &read_file(path.as_ref())?)
    }

    pub(crate) fn from_save(project: &Project, save: &Save) -> Result<Self, Error> {
        let mut game = Self::new(project, Setup::empty())?;
        game.0.events.clear();
        game.load_save(save)?;
        Ok(game)
    }

    /// What Lua remembers goes through a Lua state that never saw this run, as it would for a player.
    pub(crate) fn save_and_load(&mut self) -> Result<(), String> {
        let mut save = Save::from_bytes(&self.save())?;
        let states = &mut Arc::make_mut(&mut save.world).states;
        if *states != Default::default() {
            let fresh = Self::scripts_for(self.project());
            fresh.import(&self.0.world, states);
            *states = fresh.export(&self.0.world).0;
        }
        self.load_save(&save).map_err(|error| error.to_string())
    }

    fn load_save(&mut self, save: &Save) -> Result<(), Error> {
        let project = self.project().clone();
        let contents = save.contents.iter().map(|(version, files)| {
            let files = &files.with_audio_of(project.files());
            if *files == project.0.used {
                return (*version, project.0.clone());
            }
            let (mut then, refusal) = Project::draft(files, Some(&project));
            if refusal.is_some() {
                then.fill_from(&project.0);
            }
            (*version, Arc::new(then))
        });
        self.0
            .load(save, contents.collect())
            .map_err(|cause| Error::Unreadable(Format::SAVE.damaged(cause)))?;
        let read_today = self.0.world.level().map(|(level, _)| Vec::from_iter(levels::spots(level)));
        if self.project().0.used != project.0.used
            || (save.placements.is_some() && save.placements != read_today)
        {
            levels::reload(&mut self.0, project.0, save.placements.clone());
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

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(path).map_err(|cause| Error::Io { path: path.into(), cause })
}

/// Replaces only a file of the same format, so that a slip in a path costs nobody their work.
pub(crate) fn write_file(path: &Path, format: Format, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let mut head = Vec::new();
        if path.is_file() {
            File::open(path)?.take(Format::MAGIC_BYTES as u64).read_to_end(&mut head)?;
        }
        format.may_replace(&head).map_err(|cause| io::Error::new(ErrorKind::AlreadyExists, cause))?;
        crate::write_file(path, bytes)
    };
    write().map_err(|cause| Error::Io { path: path.into(), cause })
}
