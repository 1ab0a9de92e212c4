use std::path::PathBuf;

use crate::{Problems, WatchError};

/// Why a call failed. [`Problems`] and [`WatchError`] turn into it with `?`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The level does not exist, or none was named and there is no clear default.
    #[error("{0}")]
    Level(String),
    /// The project has no such definition.
    #[error("{0}")]
    Definition(String),
    /// An [`Action`](crate::Action) names what does not exist, or holds a number out of bounds.
    #[error("{0}")]
    Action(String),
    /// The bytes are not a whole save or recording that this release can read.
    #[error("{0}")]
    Unreadable(String),
    /// The recording cannot be written as a scenario.
    #[error("{0}")]
    Untestable(String),
    /// The content does not load.
    #[error(transparent)]
    Content(#[from] Problems),
    /// A folder cannot be watched.
    #[error(transparent)]
    Watch(#[from] WatchError),
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
}
