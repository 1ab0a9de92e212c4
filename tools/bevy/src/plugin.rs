use std::path::Path;

use bevy::prelude::*;
use trapline::{Extensions, Files, ProjectDir, Setup};

use crate::components::Despawned;
use crate::session::{self, Source};
use crate::{
    GameAction, GameEvent, PlaySound, Teleported, Trapline, TraplineError, WorldScale, actions, mirror, step,
};

/// Loads a project and plays it. It needs Bevy's `TimePlugin`.
///
/// A project that does not load is a [`TraplineError`], and the game begins once the files are mended.
#[derive(Clone, Debug)]
pub struct TraplinePlugin {
    source: Source,
    setup: Setup,
    extensions: Extensions,
    watch: bool,
    scale: WorldScale,
}

/// The plugin's work in `FixedUpdate`, in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TraplineSystems {
    /// Takes in despawns, [`SpawnThing`](crate::SpawnThing)s and [`GameAction`]s.
    Act,
    /// Runs the ticks that are due, with [`Carried`](crate::Carried) things where their `Transform`s are.
    Step,
    /// Brings the entities up to date and writes the messages. It is in `PreUpdate` too, so that edits
    /// and loads show while time is paused.
    Mirror,
}

impl TraplinePlugin {
    /// Plays the project in a folder. A relative path is from the working directory.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self::from_dir(ProjectDir::new(folder))
    }

    /// As [`new`](Self::new), with a choice of packs and settings.
    pub fn from_dir(dir: ProjectDir) -> Self {
        Self::of(Source::Dir(dir))
    }

    /// Plays files that are in memory, such as those built into your program.
    pub fn from_files(files: Files) -> Self {
        Self::of(Source::Files(files))
    }

    fn of(source: Source) -> Self {
        Self {
            source,
            setup: Setup::new(),
            extensions: Extensions::new(),
            watch: true,
            scale: WorldScale(32.0),
        }
    }

    /// The first level, and the seed.
    #[must_use]
    pub fn with_setup(self, setup: Setup) -> Self {
        Self { setup, ..self }
    }

    /// Your own Lua functions and verbs.
    #[must_use]
    pub fn with_extensions(self, extensions: Extensions) -> Self {
        Self { extensions, ..self }
    }

    /// Whether edits in the folder reach the running game. By default they do.
    #[must_use]
    pub fn with_hot_reload(self, watch: bool) -> Self {
        Self { watch, ..self }
    }

    /// Bevy's units to one of the game's. The default, 32, makes a usual tile 16 across.
    ///
    /// # Panics
    /// Unless it is finite and above zero.
    #[must_use]
    pub fn with_scale(self, scale: f32) -> Self {
        assert!(scale.is_finite() && scale > 0.0, "the scale must be above zero, and is {scale}");
        Self { scale: WorldScale(scale), ..self }
    }
}

impl Plugin for TraplinePlugin {
    fn build(&self, app: &mut App) {
        use TraplineSystems::{Act, Mirror, Step};

        app.insert_non_send(Trapline::open(&self.source, &self.setup, &self.extensions, self.watch))
            .insert_resource(self.scale)
            .init_resource::<Despawned>()
            .add_message::<GameAction>()
            .add_message::<GameEvent>()
            .add_message::<PlaySound>()
            .add_message::<Teleported>()
            .add_message::<TraplineError>()
            .add_systems(PreUpdate, (session::take_edits, mirror::systems()).chain().in_set(Mirror))
            .configure_sets(FixedUpdate, (Act, Step, Mirror).chain())
            .add_systems(
                FixedUpdate,
                (
                    (actions::remove, step::release, actions::spawn, actions::act).chain().in_set(Act),
                    step::step.in_set(Step),
                    mirror::systems().in_set(Mirror),
                ),
            );
    }
}
