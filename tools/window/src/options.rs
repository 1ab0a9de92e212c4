use std::path::PathBuf;

use trapline::{Files, ProjectDir};

/// What the window opens on.
#[derive(Clone, Debug)]
pub struct Options {
    /// The project's folder, packs and settings. Without one, nothing is watched and nothing is written.
    pub root: Option<ProjectDir>,
    /// The project's files, its scenarios included.
    pub files: Files,
    /// Without one, `main` or the only level.
    pub level: Option<String>,
    /// The seed of every random stream. Without one it is 1, or a scenario's own.
    pub seed: Option<u64>,
    /// Where the recording is written when the window closes.
    pub record: Option<PathBuf>,
    /// A saved world to go on from.
    pub load: Option<PathBuf>,
    /// A recording to scrub and redo, in place of a level.
    pub replay: Option<PathBuf>,
    /// Shows the scenarios whose file or name contains this, in place of a level.
    pub test: Option<String>,
}
