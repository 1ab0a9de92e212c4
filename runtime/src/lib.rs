//! Trapline.

mod base;
mod content;
mod watch;
mod physics;
mod sim;

pub use base::{Name, Origin, Rect, Shape, TICKS_PER_SECOND, ThingId, Value, Vec2, limits, printable};
pub use content::{Color, Diagnostic, Files, Image, Kind, Problems, Severity, Written, toml_schema};
pub use watch::{WatchError, Watcher};
