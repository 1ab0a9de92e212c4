//! Trapline.

mod api;
mod base;
mod content;
mod physics;
mod scenario;
mod scene;
mod script;
mod sim;
mod timeline;
mod watch;

pub use api::{
    Action, Definition, Error, Game, ModifierInfo, Placed, Project, Setup, Snapshot, StatInfo, StatusInfo,
    Thing,
};
pub use api::{Extensions, VerbCall};
pub use base::{Name, Origin, Rect, Shape, TICKS_PER_SECOND, ThingId, Value, Vec2, limits, printable};
pub use content::{Color, Diagnostic, Files, Image, Kind, Problems, Severity, Written, toml_schema};
pub use scenario::{Outcome, RunOptions, Scenario, Suite};
pub use scene::{Draw, Scene};
pub use script::lua_stubs;
pub use sim::{Event, EventKind, Skip};
pub use timeline::{Difference, Recording, Redo, Sample, Timeline};
pub use watch::{WatchError, Watcher};
