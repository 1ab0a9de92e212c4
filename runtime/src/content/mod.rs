//! Files to checked, immutable definitions. This layer knows no hecs, rapier or Lua.

mod defs;
mod diagnostic;
mod files;

pub(crate) use defs::*;
pub use defs::{Color, Image, Kind, Written};
pub use diagnostic::{Diagnostic, Severity};
pub use files::Files;
