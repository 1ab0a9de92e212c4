use std::fmt;

/// Why the window could not open, or could not finish its work.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The project, the level, the save or the recording is at fault.
    Project(String),
    /// There is no display, or it has no OpenGL.
    Display(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Project(message) => f.write_str(message),
            Self::Display(cause) => {
                write!(
                    f,
                    "cannot open a window: {cause}\n`trapline run` and `trapline render` need no display"
                )
            }
        }
    }
}

impl std::error::Error for Error {}
