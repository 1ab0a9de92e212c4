//! Lua: the only place that names mlua.
//!
//! | Part | Job |
//! |---|---|
//! | `vm` | Runs hooks for the simulation |
//! | `reader` | Looks into Lua files for `content` |
//! | `scenario` | Runs scenarios |
//! | `api` | What scripts can call, as an index |
//! | `sandbox` | What those share: `guard`, `library`, `package`, `state` and `handles` |

mod api;
mod data;
mod describe;
mod fault;
mod globals;
mod guard;
mod handles;
mod host;
mod lent;
mod library;
mod package;
mod proxy;
mod reader;
mod sandbox;
pub(crate) mod scenario;
mod state;
#[cfg(test)]
mod tests;
mod vm;

pub(crate) use host::Host;
pub(crate) use reader::{Reader, Readings};
pub(crate) use vm::Vm;
