use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Difference, Timeline};
use crate::api::{Format, StoredFiles};
use crate::{Action, Error, Event, Files, Game, Name, Project, Setup};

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
pub struct Recording {
    pub(super) files: Files,
    pub(super) start: Start,
    /// Each with the tick that it followed.
    pub(super) inputs: Vec<(u64, Input)>,
    pub(super) last_tick: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Start {
    Fresh { level: Option<Name>, seed: u64 },
    Saved(ByteBuf),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Input<F = Files> {
    Act(Action),
    Reload(F),
    /// A reload that failed, with its message.
    Refused(String),
}

impl<F> Input<F> {
    fn with_files<G>(&self, convert: impl FnOnce(&F) -> G) -> Input<G> {
        match self {
            Self::Act(action) => Input::Act(action.clone()),
            Self::Reload(files) => Input::Reload(convert(files)),
            Self::Refused(message) => Input::Refused(message.clone()),
        }
    }
}

impl Input {
    /// Under other content an input may fail, which is one more way for a run to differ.
    pub fn apply(&self, game: &mut Game) {
        match self {
            Self::Act(action) => _ = game.act(action.clone()),
            Self::Reload(files) => _ = game.reload(files.clone()),
            Self::Refused(message) => game.refuse_reload(message.clone()),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct RecordingFile {
    files: StoredFiles,
    start: Start,
    inputs: Vec<(u64, Input<StoredFiles>)>,
    last_tick: u64,
}

impl Recording {
    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let RecordingFile { files: first, start, inputs, last_tick } = Format::RECORDING.decode(bytes)?;
        let mut latest = Files::new();
        let mut next = |changes: &StoredFiles| {
            changes.apply(&mut latest);
            latest.clone()
        };
        let files = next(&first);
        let inputs = inputs.iter().map(|(tick, input)| (*tick, input.with_files(&mut next))).collect();
        Ok(Self { files, start, inputs, last_tick })
    }

    /// [`from_bytes`](Self::from_bytes) from a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_bytes(&Format::read(path.as_ref())?)
    }

    /// It holds its content whole once, and after that only the files that changed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut latest = Files::new();
        let mut next =
            |files: &Files| StoredFiles::between(&std::mem::replace(&mut latest, files.clone()), files);
        let files = next(&self.files);
        let inputs = self.inputs.iter().map(|(tick, input)| (*tick, input.with_files(&mut next))).collect();
        Format::RECORDING.encode(&RecordingFile {
            files,
            start: self.start.clone(),
            inputs,
            last_tick: self.last_tick,
        })
    }

    /// Writes [`to_bytes`](Self::to_bytes) to a file, which is never left half written.
    pub fn save_to(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Format::write(path.as_ref(), &self.to_bytes())
    }

    /// The tick on which it ends.
    pub fn last_tick(&self) -> u64 {
        self.last_tick
    }

    /// The content that it ends with. It fails if that uses a host's verbs.
    pub fn project(&self) -> Result<Project, Error> {
        Ok(Project::load(Self::last_files(&self.inputs).unwrap_or(&self.files).clone())?)
    }

    pub(super) fn last_files(inputs: &[(u64, Input)]) -> Option<&Files> {
        inputs
            .iter()
            .rev()
            .find_map(|(_, input)| if let Input::Reload(files) = input { Some(files) } else { None })
    }

    /// A timeline at its start, with the content stored in it. Step it up to [`last_tick`](Self::last_tick).
    pub fn replay(&self) -> Result<Timeline, Error> {
        Ok(Timeline::replaying(self.begin(&Project::load(self.files.clone())?)?, self.clone()))
    }

    /// [`replay`](Self::replay) for content that needs the extensions that `project` was loaded with.
    pub fn replay_with(&self, project: &Project) -> Result<Timeline, Error> {
        Ok(Timeline::replaying(self.begin(&project.reloaded(self.files.clone())?)?, self.clone()))
    }

    /// Plays it as recorded and with `project` throughout, and gives the first event that differs.
    pub fn diff(&self, project: &Project) -> Result<Option<Difference>, Error> {
        let old = self.play(self.begin(&project.reloaded(self.files.clone())?)?, Input::apply);
        let new = self.play(self.begin(project)?, |input, game| match input {
            // The reload still happens, for its `on_reload` hooks and its fresh file-level variables.
            Input::Reload(_) => game.0.reload(project.0.clone()),
            other => other.apply(game),
        });
        Ok(Difference::first(old, new))
    }

    pub(super) fn begin(&self, project: &Project) -> Result<Game, Error> {
        match &self.start {
            Start::Fresh { level: Some(level), seed } => {
                Game::new(project, Setup::new().level(level).seed(*seed))
            }
            Start::Fresh { level: None, seed } => Game::new(project, Setup::empty().seed(*seed)),
            Start::Saved(bytes) => Game::load(project, bytes),
        }
    }

    /// The events of a whole run, made as they are asked for.
    fn play(&self, mut game: Game, apply: impl Fn(&Input, &mut Game)) -> impl Iterator<Item = Event> {
        let (mut inputs, first) = (self.inputs.iter().peekable(), game.tick());
        (first..=self.last_tick).flat_map(move |tick| {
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
