//! Files to checked, immutable definitions. This layer knows no hecs, rapier or Lua.
//!
//! `scan` reads a folder into `Files`. `build` parses each `document`, gathers the names in an `index`,
//! applies each `patch` in the order of the `packs`, has the `reader` lay each definition's `keys` on the one
//! that it `extends`, and checks the `scripts` and `labels` against the result. What comes out is in `defs`.

mod assets;
mod audio;
mod build;
mod defs;
mod diagnostic;
mod dir;
mod document;
mod extends;
mod files;
mod index;
mod keys;
mod labels;
mod node;
mod overrides;
mod packs;
mod patch;
pub(crate) mod paths;
mod problems;
mod reader;
mod report;
pub(crate) mod scan;
mod schema;
mod scripts;
mod source;
mod syntax;
#[cfg(test)]
mod tests;
mod text_map;
mod tmx;

pub(crate) use build::Refusal;
pub(crate) use defs::*;
pub use defs::{Audio, Image, Kind, Tile, Written};
pub use diagnostic::{Diagnostic, Severity};
pub use dir::ProjectDir;
pub use files::Files;
pub(crate) use labels::Labels;
pub(crate) use packs::{MANIFEST, Packs};
pub use patch::KeyInfo;
pub(crate) use patch::Renames;
pub use problems::Problems;
pub use schema::{pack_schema, toml_schema};
