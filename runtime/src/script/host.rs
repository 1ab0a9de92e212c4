//! What a host game adds to Lua and TOML.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::{Name, ThingId, Value};
use crate::sim::Sim;

type Function = dyn Fn(&mut Sim, &[Value]) -> Result<Value, String> + Send + Sync;
/// It gets the entry, its source and its target.
type Verb = dyn Fn(&mut Sim, &Value, Option<ThingId>, Option<ThingId>) -> Result<(), String> + Send + Sync;

#[derive(Clone, Default)]
pub(crate) struct Host {
    pub functions: BTreeMap<Name, Arc<Function>>,
    pub verbs: BTreeMap<Name, Arc<Verb>>,
}
