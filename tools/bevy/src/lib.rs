//! Trapline in a Bevy app. The manual's page, `docs/bevy.md`, is the guide.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_trapline::prelude::*;
//!
//! App::new().add_plugins((DefaultPlugins, TraplinePlugin::new("my-game"), TraplineControlsPlugin)).run();
//! ```
//!
//! | To | Use |
//! |---|---|
//! | See what is in the world | Entities with a [`Thing`] |
//! | Hear what happens | [`GameEvent`], [`PlaySound`] and [`TraplineError`] |
//! | Change it | [`GameAction`] and [`SpawnThing`]; despawn an entity to remove its thing |
//! | Move a thing by your own physics | [`Carried`], [`Motion`] and [`Teleported`] |
//! | Save, load, and read all else | [`Trapline`] |
//! | Order your systems | [`TraplineSystems`] |

#![warn(missing_docs, missing_debug_implementations)]

mod actions;
mod components;
mod controls;
#[cfg(feature = "draw")]
mod draw;
mod keys;
mod messages;
mod mirror;
mod plugin;
mod scale;
mod session;
mod step;

pub use actions::{GameAction, Holding, SpawnThing};
pub use components::{Dead, Facing, Health, Hidden, Inventory, Motion, Player, Statuses, Thing};
pub use controls::{SelectedChoice, TraplineControlsPlugin};
#[cfg(feature = "draw")]
pub use draw::{TraplineCamera, TraplineDrawPlugin};
pub use keys::Key;
pub use messages::{GameEvent, PlaySound, Teleported, TraplineError};
pub use plugin::{TraplinePlugin, TraplineSystems};
pub use scale::WorldScale;
pub use session::Trapline;
pub use step::Carried;
pub use trapline;

/// What most apps use.
pub mod prelude {
    pub use trapline::{EventKind, Setup};

    pub use crate::{
        Carried, Dead, Facing, GameAction, GameEvent, Health, Hidden, Holding, Inventory, Motion, PlaySound,
        Player, SpawnThing, Statuses, Teleported, Thing, Trapline, TraplineControlsPlugin, TraplineError,
        TraplinePlugin, TraplineSystems, WorldScale,
    };
    #[cfg(feature = "draw")]
    pub use crate::{TraplineCamera, TraplineDrawPlugin};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct ManualPage;
