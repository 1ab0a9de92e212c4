use std::collections::BTreeMap;

use bevy::prelude::*;
use trapline::{Action, Error, Extensions, Files, Game, Project, ProjectDir, Setup, ThingId, Watcher};

use crate::Thing;

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Dir(ProjectDir),
    Files(Files),
}

/// The running game. It stays on the main thread, so ask for `NonSend<Trapline>` or `NonSendMut<Trapline>`.
#[derive(Debug)]
pub struct Trapline {
    pub(crate) game: Option<Game>,
    /// Content that loads, while there is no game for want of the level.
    unplayed: Option<Project>,
    setup: Setup,
    extensions: Extensions,
    watcher: Option<Watcher>,
    problem: Option<String>,
    pub(crate) links: BTreeMap<ThingId, Link>,
    /// The entities of games that have been replaced.
    pub(crate) outdated: Vec<Entity>,
    /// Whether the entities may be behind the game.
    pub(crate) changed: bool,
    /// The actions that were asked for since the last tick.
    pub(crate) acted: Vec<(ThingId, trapline::Name)>,
    pub(crate) errors: Vec<Error>,
}

/// What ties a thing to its entity.
#[derive(Debug)]
pub(crate) struct Link {
    pub entity: Entity,
    /// Where the entity last had it. A carried thing that is elsewhere has been moved by the game.
    pub at: trapline::Vec2,
    pub was_carried: bool,
}

impl Link {
    pub fn new(entity: Entity, at: trapline::Vec2) -> Self {
        Self { entity, at, was_carried: false }
    }

    pub fn is_at(&self, position: trapline::Vec2) -> bool {
        (position - self.at).length() < 1e-6
    }
}

impl Trapline {
    pub(crate) fn open(source: &Source, setup: &Setup, extensions: &Extensions, watch: bool) -> Self {
        // The watcher comes first, so that it misses no save.
        let (watcher, files) = match source {
            Source::Dir(dir) => (watch.then(|| Watcher::of(dir)), dir.read()),
            Source::Files(files) => (None, files.clone()),
        };
        let (watcher, errors) = match watcher.transpose() {
            Ok(watcher) => (watcher, Vec::new()),
            Err(error) => (None, vec![error.into()]),
        };
        let mut trapline = Self {
            game: None,
            unplayed: None,
            setup: setup.clone(),
            extensions: extensions.clone(),
            watcher,
            problem: None,
            links: BTreeMap::new(),
            outdated: Vec::new(),
            changed: false,
            acted: Vec::new(),
            errors,
        };
        trapline.reload(files);
        trapline
    }

    /// The game, to read or to save. There is none until the project has loaded.
    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    /// The content in force.
    pub fn project(&self) -> Option<&Project> {
        self.game().map(Game::project).or(self.unplayed.as_ref())
    }

    /// Why the newest files are not in play, until they are mended.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }

    /// Whether the game is going on: there is one, and no screen holds it.
    pub fn is_playing(&self) -> bool {
        self.game().is_some_and(|game| game.screen().is_none())
    }

    /// The entity of a thing.
    pub fn entity(&self, id: ThingId) -> Option<Entity> {
        self.links.get(&id).map(|link| link.entity)
    }

    /// Goes on from what [`Game::save`] gave. On an error the game in progress plays on.
    pub fn load(&mut self, save: &[u8]) -> Result<(), Error> {
        self.replace(Game::load(self.loaded()?, save)?);
        Ok(())
    }

    /// Begins a new run. On an error the game in progress plays on.
    pub fn restart(&mut self, setup: Setup) -> Result<(), Error> {
        self.replace(Game::new(self.loaded()?, setup)?);
        Ok(())
    }

    /// Plays this game from now on. By the next [`Mirror`](crate::TraplineSystems::Mirror), every thing's
    /// entity has been despawned, and those of the new game have been spawned.
    pub fn replace(&mut self, game: Game) {
        self.outdated.extend(std::mem::take(&mut self.links).into_values().map(|link| link.entity));
        self.acted.clear();
        if self.unplayed.take().is_some() {
            self.problem = None;
        }
        (self.game, self.changed) = (Some(game), true);
    }

    /// Takes up new files, as a hot reload does. If they do not load, a [`TraplineError`](crate::TraplineError)
    /// says why and the last good content plays on.
    pub fn reload(&mut self, files: Files) {
        let outcome = match &mut self.game {
            Some(game) => game.reload(files).map_err(Error::from),
            None => self.begin(files),
        };
        self.changed = true;
        self.problem = outcome.as_ref().err().map(without_warnings);
        match outcome {
            Ok(()) => {
                self.project().into_iter().flat_map(Project::warnings).for_each(|it| log::warn!("{it}"))
            }
            Err(error) => self.errors.push(error),
        }
    }

    fn begin(&mut self, files: Files) -> Result<(), Error> {
        self.unplayed = None;
        self.unplayed = Some(Project::load_with(files, self.extensions.clone())?);
        self.restart(self.setup.clone())
    }

    fn loaded(&self) -> Result<&Project, Error> {
        self.project().ok_or_else(|| Error::Level("there is no game, as the project has not loaded".into()))
    }

    /// The id of an entity's thing, unless that belongs to a game that has been replaced.
    pub(crate) fn id_of(&self, entity: Entity, thing: &Thing) -> Option<ThingId> {
        Some(thing.id()).filter(|&id| self.entity(id) == Some(entity))
    }

    pub(crate) fn act(&mut self, action: Action) {
        let Some(game) = &mut self.game else { return };
        if let Action::Act { thing, name } = &action {
            self.acted.push((*thing, name.clone()));
        }
        self.changed = true;
        self.errors.extend(game.act(action).err());
    }
}

/// On a screen, warnings could crowd out the error.
fn without_warnings(error: &Error) -> String {
    let Error::Content(problems) = error else { return error.to_string() };
    let errors = problems.iter().filter(|problem| problem.severity == trapline::Severity::Error);
    Vec::from_iter(errors.map(ToString::to_string)).join("\n\n")
}

pub(crate) fn take_edits(mut trapline: NonSendMut<Trapline>) {
    if let Some(files) = trapline.watcher.as_ref().and_then(Watcher::poll) {
        trapline.reload(files);
    }
}
