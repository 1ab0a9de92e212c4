//! What a host game holds: a [`Project`], and a [`Game`] that plays it.

mod action;
mod error;
mod extensions;
mod game;
mod project;
mod save;
mod sound;
mod thing;

pub(crate) use action::command_for;
pub use error::Error;
pub use extensions::{Extensions, VerbCall};
pub use game::{Game, Setup};
pub use project::{Definition, Project};
pub use save::Snapshot;
pub(crate) use save::{read_file, write_file};
pub use sound::Sound;
pub use thing::{ActionInfo, ModifierInfo, Placed, SequenceInfo, StatInfo, StatusInfo, Thing};
