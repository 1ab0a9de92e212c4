//! The one way in which the simulation calls scripts.

use crate::base::{Name, Origin, Profile, ThingId, Ticks, Value};
use crate::content::Script;
use crate::save::current::{self as stored, States};
use crate::sim::{Owner, Sim, StatusRef, Version, World};
use crate::vocabulary::Hook;

/// Runs hooks and keeps the `state` tables.
pub(crate) trait Scripts {
    /// Runs one function, which may change `sim` in any way.
    fn call(&self, sim: &mut Sim, call: Call<'_>) -> Result<CallEnd, Box<Failure>>;

    /// Runs a TOML verb that the host game added.
    fn host_verb(
        &self,
        sim: &mut Sim,
        name: &str,
        arguments: &Value,
        source: Option<ThingId>,
        target: Option<ThingId>,
    ) -> Result<(), String>;

    /// Drops the `state`, and any handle that it caches, of something that is gone.
    fn forget(&self, owner: Owner);

    fn set_profiling(&self, on: bool);
    fn profile(&self) -> Profile;

    /// Does what has to happen on the same tick in every run.
    fn end_tick(&self, world: &World);

    /// All that Lua remembers as plain data, the same for the same contents; and what that leaves out.
    fn export(&self, world: &World) -> (States, Vec<Loss>);

    /// Replaces it all, with every top level run afresh.
    fn import(&self, world: &World, states: &States);

    /// Runs every top level afresh, and moves what the version `from` made to the current one.
    /// It also gives the sequences that have to start again, each with the reason.
    fn reload(&self, world: &World, from: Option<Version>) -> (Vec<Loss>, Vec<(u64, String)>);

    /// Has a sequence start again from the top when it is next resumed.
    fn drop_frames(&self, number: u64);

    /// One `state`, for people to read: cut short where it is very large or deep.
    fn inspect(&self, owner: Owner) -> Value;

    /// The calls that a sequence is in, from the innermost out: each one's line and locals.
    fn inspect_sequence(&self, number: u64) -> Vec<(Origin, Value)>;

    /// The things to which Lua still holds a handle. It may collect garbage first.
    fn things_held(&self, world: &World) -> Vec<ThingId>;
}

pub(crate) struct Call<'a> {
    /// Of the project that the script belongs to.
    pub version: Version,
    pub script: &'a Script,
    pub function: Function<'a>,
    pub this: This<'a>,
    pub arguments: Arguments<'a>,
    /// Whether a hook that set it off pays for it too.
    pub is_charged: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Function<'a> {
    Hook(Hook),
    /// What `after` named. The script may no longer have it, which is a failure.
    Timer(&'a Name),
    /// The sequence of this number, which began in this function.
    Resume(&'a Name, u64),
}

impl<'a> Function<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Hook(hook) => hook.name(),
            Self::Timer(name) | Self::Resume(name, _) => name,
        }
    }
}

pub(crate) enum CallEnd {
    /// `false` if it returned just that.
    Returned(bool),
    /// It is now the sequence of this number.
    Waits(u64, Until),
}

/// A wait ends with whichever comes first.
pub(crate) struct Until {
    pub delay: Option<Ticks>,
    pub signal: Option<Name>,
}

/// A hook's `self`.
#[derive(Clone, Copy)]
pub(crate) enum This<'a> {
    /// A sequence has its own.
    Resumed,
    Thing(ThingId),
    Status(StatusRef),
    Effect(&'a Effect),
}

impl This<'_> {
    pub fn owner(self) -> Owner {
        match self {
            Self::Thing(id) => Owner::Thing(id),
            Self::Status(status) => Owner::Status(status),
            Self::Effect(_) | Self::Resumed => Owner::World,
        }
    }
}

/// What a hook gets after `self`.
pub(crate) enum Arguments<'a> {
    None,
    Thing(Option<ThingId>),
    Reason(&'static str),
    Data(&'a Value),
    /// What a wait returns: for `wait_for`, whether its signal came, and the data.
    Heard(Option<bool>, &'a Value),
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
pub(crate) struct Effect {
    pub name: Name,
    pub params: Value,
    pub source: Option<ThingId>,
    pub is_action: bool,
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

stored_as!(Effect => stored::Effect { name, params, source, is_action });
stored_as!(Hit => stored::Hit { amount, damage_type, source, target, secondary });
stored_as!(Incoming => stored::Incoming { name, tags, duration, power, source, first });

/// A warning about what did not come through a save or a reload.
#[derive(Clone, Debug)]
pub(crate) struct Loss {
    pub origin: Origin,
    pub topic: Name,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Failure {
    /// The innermost line in one of the project's files.
    pub origin: Origin,
    pub message: String,
    /// It was stopped for its instructions, its depth or its memory.
    pub ran_away: bool,
}
