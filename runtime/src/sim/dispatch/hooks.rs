//! The one way in which the simulation calls scripts.

use crate::base::{Name, Origin, ThingId, Ticks, Value};
use crate::content::{Content, Script};
use crate::save::current::States;
use crate::sim::{Owner, Sim, StatusRef, Version};
use crate::vocabulary::Hook;

/// Runs hooks and keeps the `state` tables.
pub(crate) trait Scripts {
    /// Runs one function, which may change `sim` in any way. `Ok(false)` means that it returned `false`.
    fn call(&self, sim: &mut Sim, call: Call<'_>) -> Result<bool, Failure>;

    /// Runs a TOML verb that the host game added.
    fn host_verb(
        &self,
        sim: &mut Sim,
        name: &str,
        arguments: &Value,
        source: Option<ThingId>,
        target: Option<ThingId>,
    ) -> Result<(), String>;

    /// The Lua instructions of all the hooks that have finished.
    fn instructions_spent(&self) -> u64;

    /// Drops the `state`, and any handle that it caches, of something that is gone.
    fn forget(&self, owner: Owner);

    /// Drops every loaded script and module, so that file-level variables start afresh.
    fn restart(&self);

    /// Every `state` as plain data, the same for the same contents.
    fn export(&self) -> States;

    /// Replaces every `state`.
    fn import(&self, states: &States);

    /// One `state`, for people to read: cut short where it is very large or deep.
    fn inspect(&self, owner: Owner) -> Value;

    /// The things to which Lua still holds a handle. It may collect garbage first.
    fn things_held(&self) -> Vec<ThingId>;
}

pub(crate) struct Call<'a> {
    /// The version of the project that the script belongs to, and its number in this run.
    pub content: &'a Content,
    pub version: Version,
    pub script: &'a Script,
    pub function: Function<'a>,
    pub this: This<'a>,
    pub arguments: Arguments<'a>,
    /// Lua instructions, if no other hook is running. A nested call spends its caller's.
    pub budget: u64,
}

#[derive(Clone, Copy)]
pub(crate) enum Function<'a> {
    Hook(Hook),
    /// What `after` named. The script may no longer have it, which is a failure.
    Timer(&'a Name),
}

/// A hook's `self`.
#[derive(Clone, Copy)]
pub(crate) enum This<'a> {
    Thing(ThingId),
    Status(StatusRef),
    Effect { name: &'a Name, params: &'a Value, source: Option<ThingId> },
}

/// What a hook gets after `self`.
pub(crate) enum Arguments<'a> {
    None,
    Thing(Option<ThingId>),
    Reason(&'static str),
    Data(&'a Value),
    Signal {
        name: &'a Name,
        from: Option<ThingId>,
        data: &'a Value,
    },
    /// The hook's edits are written back, even if it then fails.
    Hit(&'a mut Hit),
    Incoming(&'a mut Incoming),
}

#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub amount: f64,
    pub damage_type: Name,
    pub source: Option<ThingId>,
    pub target: ThingId,
    pub secondary: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Incoming {
    pub name: Name,
    pub tags: Vec<Name>,
    pub duration: Option<Ticks>,
    pub power: f64,
    pub source: Option<ThingId>,
    /// In `on_apply`: whether this made a new instance.
    pub first: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    /// The innermost line in one of the project's files.
    pub origin: Origin,
    pub message: String,
    /// It was stopped for its instructions, time or memory.
    pub ran_away: bool,
}
