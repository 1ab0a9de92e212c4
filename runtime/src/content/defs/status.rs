use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Entry, Script};
use crate::base::{Name, Origin, Ticks, Value};
use crate::vocabulary::{Color, Hook, Modifier};

/// `[status.NAME]`
#[derive(Clone, Debug, Default)]
pub(crate) struct StatusDef {
    pub name: Name,
    pub origin: Origin,
    pub duration: Option<Ticks>,
    /// At least one tick.
    pub every: Option<Ticks>,
    pub effects: Arc<[Entry]>,
    pub modifiers: BTreeMap<Name, Modifier>,
    pub stacking: Stacking,
    pub max_stacks: Option<u32>,
    pub max_duration: Option<Ticks>,
    pub power: f64,
    /// Its name and the names that it extends are among them.
    pub tags: Vec<Name>,
    pub grants: Vec<Name>,
    pub blocks: Vec<Name>,
    pub removes: Vec<Name>,
    pub script: Option<Arc<Script>>,
    /// Always a table.
    pub params: Value,
    pub tint: Option<Color>,
    pub sprite: Option<Name>,
    pub hidden: bool,
}

impl StatusDef {
    pub fn has_hook(&self, hook: Hook) -> bool {
        self.script.as_ref().is_some_and(|script| script.hooks.has(hook))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stacking {
    #[default]
    Refresh,
    Replace,
    Extend,
    Stack,
    Independent,
    Strongest,
    Ignore,
}
