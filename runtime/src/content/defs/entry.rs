use std::sync::Arc;

use super::Script;
use crate::base::{Name, Origin, Value};
use crate::vocabulary::{Hold, Verb};

/// One line of `effects`.
#[derive(Clone, Debug)]
pub(crate) struct Entry<V = Verb> {
    pub verb: V,
    pub chance: Option<f64>,
    /// Any one of them will do; empty asks nothing.
    pub if_tag: Vec<Name>,
    pub unless_tag: Vec<Name>,
    pub origin: Origin,
}

/// One line of `while_inside`.
pub(crate) type Held = Entry<Hold>;

/// `[effect.NAME]`
#[derive(Clone, Debug)]
pub(crate) struct EffectDef {
    pub origin: Origin,
    pub effects: Arc<[Entry]>,
    pub script: Option<Arc<Script>>,
    /// Always a table.
    pub params: Value,
}
