//! The window of `trapline play`.

mod error;
mod options;

pub use error::Error;
pub use options::Options;

/// Opens the window and returns when it is closed. Call it from the main thread.
pub fn play(_options: Options) -> Result<(), Error> {
    Err(Error::Display("the window is not built yet".into()))
}
