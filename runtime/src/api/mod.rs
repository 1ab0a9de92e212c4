//! What a host game holds: a [`Project`], and a [`Game`] that plays it.

mod action;
mod container;
mod error;
mod extensions;
mod game;
mod project;
mod save;
mod thing;

pub use action::Action;
pub(crate) use container::{Format, StoredFiles};
pub use error::Error;
pub use extensions::{Extensions, VerbCall};
pub use game::{Game, Setup};
pub use project::{Definition, Project};
pub use save::Snapshot;
pub use thing::{ModifierInfo, Placed, StatInfo, StatusInfo, Thing};
