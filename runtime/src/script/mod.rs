//! Lua: the only place that names mlua.
//!
//! | Part | Job |
//! |---|---|
//! | `vm`, `program` | Run hooks for the simulation |
//! | `sequence` | `wait` |
//! | `reader` | Looks into Lua files for `content` |
//! | `scenario` | Runs scenarios |
//! | `api` | What scripts can call, as an index |
//! | `sandbox` | What those share: `library`, `package`, `state` and `handles` |
//! | `ffi` | All the unsafe code |

mod api;
mod data;
mod describe;
mod fault;
#[allow(unsafe_code)]
mod ffi;
mod globals;
mod handles;
mod host;
mod library;
mod package;
mod profile;
mod program;
mod reader;
mod sandbox;
pub(crate) mod scenario;
mod sequence;
mod state;
#[cfg(test)]
mod tests;
mod vm;

pub(crate) use host::Host;
pub(crate) use reader::{Reader, Readings};
pub(crate) use vm::Vm;
