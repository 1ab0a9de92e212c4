//! Every word that a designer can use, said once: the `verbs`, the `hooks`, and the `members` of Lua's values.
//!
//! The TOML reader, the Lua binding, the linter, the JSON Schema, the editor's stubs and the manual's tables
//! all go by these rows. A row's parameters are of the `types`, each of which says how it is written and read.

#[macro_use]
mod signature;

mod action;
mod form;
mod hooks;
mod keyboard;
mod labels;
mod members;
#[cfg(test)]
pub(crate) mod reference;
pub(crate) mod scalar;
mod stubs;
mod types;
mod values;
mod verbs;

pub use action::Action;
pub(crate) use form::{About, Form, Section};
pub(crate) use hooks::{Hook, HookSet};
pub use keyboard::KEY_NAMES;
pub(crate) use keyboard::key_name;
pub(crate) use labels::{Family, OWN_STATS, Use, default_stat};
pub(crate) use members::*;
pub(crate) use signature::{Arguments, Call, Class, Fields, Signature};
pub use stubs::lua_stubs;
pub use values::Color;
pub(crate) use values::{Amount, Corner, Destination, Modifier, Span, Spot};
pub(crate) use verbs::*;
