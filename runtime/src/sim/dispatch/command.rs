//! The one road for change: Lua, scenarios and the host all come through here.

use super::{Acting, Job};
use crate::base::{Origin, ThingId, Value, Vec2};
use crate::content::Entry;
use crate::sim::rules::{effects, statuses};
use crate::sim::world::Intent;
use crate::sim::{Sim, StatusRef};
use crate::vocabulary::Verb;

pub(super) const CUT: &str = "the chain that this call belongs to was cut";

/// A call that changes the world. `target` is what it is called on: the victim, or for `shoot` the shooter.
#[derive(Clone, Debug)]
pub(crate) enum Command {
    Verb {
        verb: Verb,
        target: Option<ThingId>,
    },
    /// A line of `effects`, conditions and all.
    Entry {
        entry: Entry,
        target: Option<ThingId>,
    },
    EndStatus(StatusRef),
}

impl Command {
    pub fn on(thing: ThingId, verb: Verb) -> Self {
        Self::Verb { verb, target: Some(thing) }
    }
}

/// What a command gives back to Lua.
#[derive(Clone, Debug, Default)]
pub(crate) enum Reply {
    #[default]
    Nil,
    /// A number, a boolean, a thing or a table of yields.
    Value(Value),
    Status(StatusRef),
    /// Nil and this reason.
    Refused(&'static str),
    /// An effect has failed, and has reported its own error.
    Failed,
}

impl Reply {
    pub fn of(value: impl Into<Value>) -> Self {
        Self::Value(value.into())
    }
}

impl Sim {
    /// Carries out a command now or, from a `before_*` hook, once the outermost verb has finished.
    ///
    /// `origin` is the line that asks, and `source` takes the place of the acting thing's.
    pub fn perform(
        &mut self,
        command: Command,
        origin: Option<Origin>,
        source: Option<ThingId>,
    ) -> Result<Reply, String> {
        self.is_fresh = false;
        self.check_command(&command, origin.as_ref());
        let acting = Acting { source: source.or(self.dispatch.acting.source), ..self.dispatch.acting };
        self.scope(|sim| {
            if !sim.count_work(|_| origin.clone()) {
                return Err(CUT.into());
            }
            sim.acting_as(acting, |sim| {
                if acting.waits {
                    sim.defer(Job::Command(Box::new(command), origin));
                    return Ok(Reply::Nil);
                }
                sim.obey(command, origin.as_ref())
            })
        })
    }

    /// All of `move` or `walk_to` for a plain walker, which no hook or event can follow from. Says whether it was one.
    #[inline]
    pub fn steer_at_once(&mut self, id: ThingId, vector: Vec2, is_goal: bool) -> bool {
        let intent =
            if is_goal { Intent::To(vector) } else { vector.unit().map_or(Intent::Still, Intent::Along) };
        self.is_fresh = false;
        !self.dispatch.acting.waits
            && self.dispatch.chain.cut.is_none()
            && self.world.steer_walker(id, intent)
    }

    pub(super) fn obey(&mut self, command: Command, origin: Option<&Origin>) -> Result<Reply, String> {
        let is_gone = |target: Option<ThingId>| target.is_some_and(|id| !self.world.exists(id));
        match command {
            // What has gone can still be heard where it was.
            Command::Verb { verb: verb @ Verb::Sound { .. }, target } => {
                effects::run_verb(self, &verb, target, 1.0, origin)
            }
            Command::Verb { verb, target } if is_gone(target) => Ok(effects::idle_reply(&verb)),
            Command::Verb { verb, target } => effects::run_verb(self, &verb, target, 1.0, origin),
            Command::Entry { target, .. } if is_gone(target) => Ok(Reply::Nil),
            Command::Entry { entry, target } => {
                let acting = Acting { thing: self.acting().thing.or(target), ..self.acting() };
                let pass = effects::Pass { victim: target, who: None, first: true, scale: 1.0 };
                self.acting_as(acting, |sim| effects::run_entry(sim, &entry, (pass, None), origin))
            }
            Command::EndStatus(status) => {
                statuses::end(self, status, "removed");
                Ok(Reply::Nil)
            }
        }
    }
}
