use std::path::Path;

use super::{Difference, Timeline};
use crate::api::{read_file, write_file};
use crate::save::{self, Format, Input, Start};
use crate::{Error, Event, Files, Game, Project, Setup};

/// A run that can be played again: its start, every action, and each version of its content.
///
/// ```
/// # use trapline::*;
/// let project = |toml| Project::load(Files::from_iter([("content/a.toml", toml)]));
/// let mut timeline = Timeline::new(Game::new(&project("[actor.player]")?, Setup::empty())?);
/// timeline.act(Action::Spawn { name: "player".into(), at: Vec2::ZERO, options: Value::Nil })?;
/// timeline.act(Action::Verb { target: timeline.game().player(), entry: Value::table([("damage", 5)]) })?;
///
/// let recording = Recording::from_bytes(&timeline.recording().to_bytes())?;
/// assert_eq!(recording.diff(&project("[actor.player]\nspeed = 9")?)?, None);
/// assert!(recording.diff(&project("[actor.player]\nhealth = 9")?)?.is_some());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recording(pub(super) save::Recording);

/// Under other content an input may fail, which is one more way for a run to differ.
pub(super) fn apply(input: &Input, game: &mut Game) {
    match input {
        Input::Act(action) => _ = game.act(action.clone()),
        Input::Reload(files) => game.take_up(&Project(Project::draft(files, Some(game.project())).0.into())),
        Input::Refused { files, message } => {
            let again = || Some(game.project().reloaded(files.clone()).err()?.to_string());
            let message = message.clone().or_else(again);
            game.refuse_reload(
                message.unwrap_or_else(|| "the edit did not load when it was recorded".into()),
            );
        }
    }
}

/// Stored content fails only for want of its host's verbs.
fn stored(files: &Files, like: Option<&Project>) -> Result<Project, Error> {
    match Project::draft(files, like) {
        (_, Some(refusal)) if refusal.lacks_verb => Err(refusal.problems.into()),
        (content, _) => Ok(Project(content.into())),
    }
}

impl Recording {
    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        save::Recording::from_bytes(bytes).map(Self).map_err(Error::Unreadable)
    }

    /// [`from_bytes`](Self::from_bytes) from a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_bytes(&read_file(path.as_ref())?)
    }

    /// It holds the files that its content uses, each once, but of sounds only the names.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// Writes [`to_bytes`](Self::to_bytes) to a file, which is never left half written. It replaces only a
    /// recording or an empty file.
    pub fn save_to(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        write_file(path.as_ref(), Format::RECORDING, &self.to_bytes())
    }

    /// The tick on which it ends.
    pub fn last_tick(&self) -> u64 {
        self.0.last_tick
    }

    /// The content that it ends with. It fails if that uses a host's verbs.
    pub fn project(&self) -> Result<Project, Error> {
        stored(Self::last_files(&self.0.inputs).unwrap_or(&self.0.files), None)
    }

    pub(super) fn last_files(inputs: &[(u64, Input)]) -> Option<&Files> {
        inputs
            .iter()
            .rev()
            .find_map(|(_, input)| if let Input::Reload(files) = input { Some(files) } else { None })
    }

    /// A timeline at its start, with the content stored in it. Step it up to [`last_tick`](Self::last_tick);
    /// [`Timeline::fidelity`] then says whether it went as recorded.
    pub fn replay(&self) -> Result<Timeline, Error> {
        Ok(Timeline::replaying(self.begin(&stored(&self.0.files, None)?)?, self.0.clone()))
    }

    /// [`replay`](Self::replay) for content that needs the extensions that `project` was loaded with.
    /// A recording holds no audio, and this takes that from `project` too.
    pub fn replay_with(&self, project: &Project) -> Result<Timeline, Error> {
        let heard = Self(self.0.with_files(&mut |files| files.with_audio_of(project.files())));
        Ok(Timeline::replaying(heard.begin(&stored(&heard.0.files, Some(project))?)?, heard.0))
    }

    /// Plays it as recorded and with `project` throughout, and gives the first event that differs.
    pub fn diff(&self, project: &Project) -> Result<Option<Difference>, Error> {
        let old = self.play(self.begin(&stored(&self.0.files, Some(project))?)?, apply);
        let new = self.play(self.begin(project)?, |input, game| match input {
            // The reload still happens, for its `on_reload` hooks and its fresh file-level variables.
            Input::Reload(_) => game.take_up(project),
            other => apply(other, game),
        });
        Ok(Difference::first(old, new))
    }

    pub(super) fn begin(&self, project: &Project) -> Result<Game, Error> {
        match &self.0.start {
            Start::Fresh { level: Some(level), seed } => {
                Game::new(project, Setup::new().level(level).seed(*seed))
            }
            Start::Fresh { level: None, seed } => Game::new(project, Setup::empty().seed(*seed)),
            Start::Saved(save) => Game::from_save(project, save),
        }
    }

    /// The events of a whole run, made as they are asked for.
    fn play(&self, mut game: Game, apply: impl Fn(&Input, &mut Game)) -> impl Iterator<Item = Event> {
        let (mut inputs, first) = (self.0.inputs.iter().peekable(), game.tick());
        (first..=self.0.last_tick).flat_map(move |tick| {
            if tick > first {
                game.step();
            }
            while let Some((_, input)) = inputs.next_if(|(at, _)| *at <= tick) {
                apply(input, &mut game);
            }
            game.drain_events()
        })
    }
}
