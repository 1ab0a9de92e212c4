//! The one road for change: Lua, scenarios and the host all come through here.

use super::chain::{Acting, Job};
use super::steering::Intent;
use super::{Arguments, Owner, Sim, StatusRef};
use crate::base::{Name, Origin, ThingId, Value, Vec2};
use crate::content::{Entry, Hook, Verb};

pub(super) const CUT: &str = "the chain that this call belongs to was cut";

/// A call that changes the world. Its numbers have been checked by `content::scalar`.
#[derive(Clone, Debug)]
pub(crate) enum Command {
    /// `target` is what the verb is called on: the victim, or for `shoot` the shooter.
    Verb {
        verb: Verb,
        target: Option<ThingId>,
    },
    /// A line of `effects`, conditions and all.
    Entry {
        entry: Entry,
        target: Option<ThingId>,
    },
    Move {
        thing: ThingId,
        direction: Vec2,
    },
    WalkTo {
        thing: ThingId,
        to: Vec2,
    },
    MoveTo {
        thing: ThingId,
        to: Vec2,
    },
    /// The host owns the thing's position from now on, and this is the next.
    Carry {
        thing: ThingId,
        to: Vec2,
    },
    SetHealth {
        thing: ThingId,
        health: f64,
    },
    Revive {
        thing: ThingId,
    },
    Trigger {
        thing: ThingId,
        who: Option<ThingId>,
    },
    Arm {
        thing: ThingId,
    },
    Disarm {
        thing: ThingId,
    },
    Interact {
        thing: ThingId,
        who: Option<ThingId>,
    },
    /// The use key.
    Use {
        thing: ThingId,
    },
    Harvest {
        thing: ThingId,
        by: Option<ThingId>,
    },
    HarvestTile {
        column: i64,
        row: i64,
        by: Option<ThingId>,
    },
    Remove {
        thing: ThingId,
    },
    EndStatus {
        status: StatusRef,
    },
    LoadLevel {
        name: Name,
    },
    /// Rearms everything, and brings back what the level placed and has been used up.
    RearmAll,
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
}

impl Reply {
    pub(super) fn of(value: impl Into<Value>) -> Self {
        Self::Value(value.into())
    }
}

impl Command {
    /// The thing that it is called on.
    fn subject(&self) -> Option<ThingId> {
        match *self {
            Self::Verb { target, .. } | Self::Entry { target, .. } => target,
            Self::Move { thing, .. }
            | Self::WalkTo { thing, .. }
            | Self::MoveTo { thing, .. }
            | Self::Carry { thing, .. }
            | Self::SetHealth { thing, .. }
            | Self::Revive { thing }
            | Self::Trigger { thing, .. }
            | Self::Arm { thing }
            | Self::Disarm { thing }
            | Self::Interact { thing, .. }
            | Self::Use { thing }
            | Self::Harvest { thing, .. }
            | Self::Remove { thing } => Some(thing),
            Self::HarvestTile { .. } | Self::EndStatus { .. } | Self::LoadLevel { .. } | Self::RearmAll => {
                None
            }
        }
    }

    /// What it gives back when it does nothing.
    fn idle_reply(&self) -> Reply {
        match self {
            Self::Verb { verb: Verb::Damage { .. } | Verb::Heal { .. }, .. } => Reply::of(0),
            Self::Verb { verb: Verb::Take { .. }, .. } | Self::Trigger { .. } => Reply::of(false),
            Self::Verb { verb: Verb::ApplyStatus { .. }, .. } => Reply::Refused("dead"),
            _ => Reply::Nil,
        }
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
        let acting = Acting { source: source.or(self.chain.acting.source), ..self.chain.acting };
        self.scope(|sim| {
            if !sim.count_work(|| origin.clone()) {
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

    /// Whether a command would have to wait for the outermost verb.
    pub fn commands_wait(&self) -> bool {
        self.chain.acting.waits
    }

    pub(super) fn obey(&mut self, command: Command, origin: Option<&Origin>) -> Result<Reply, String> {
        if command.subject().is_some_and(|id| !self.exists(id)) {
            return Ok(command.idle_reply());
        }
        match command {
            Command::Verb { verb, target } => return self.run_verb(&verb, target, 1.0, origin),
            Command::Entry { entry, target } => {
                let acting = Acting { thing: self.chain.acting.thing.or(target), ..self.chain.acting };
                return self.acting_as(acting, |sim| sim.run_entry(&entry, target, None, 1.0, origin));
            }
            Command::Move { thing, direction } => {
                self.steer(thing, direction.unit().map_or(Intent::Still, Intent::Along), origin)
            }
            Command::WalkTo { thing, to } => self.steer(thing, Intent::To(to), origin),
            Command::MoveTo { thing, to } => self.leap(thing, to),
            Command::Carry { thing, to } => self.carry(thing, to),
            Command::SetHealth { thing, health } => self.set_health(thing, health, origin),
            Command::Revive { thing } => self.revive(thing),
            Command::Trigger { thing, who } => return Ok(Reply::of(self.set_off(thing, who))),
            Command::Arm { thing } => self.arm(thing),
            Command::Disarm { thing } => self.disarm(thing),
            Command::Interact { thing, who } => self.interact(thing, who),
            Command::Use { thing } => self.use_nearest(thing),
            Command::Harvest { thing, by } => return Ok(Reply::Value(self.harvest(thing, by))),
            Command::HarvestTile { column, row, by } => {
                return Ok(Reply::Value(self.harvest_tile(column, row, by)));
            }
            Command::Remove { thing } => self.remove(thing, "removed"),
            Command::EndStatus { status } => self.end_status(status, "removed"),
            Command::LoadLevel { name } => {
                self.definition("level", &name, |content| &content.levels)?;
                self.run.next_level = Some(name);
            }
            Command::RearmAll => self.rearm_all(),
        }
        Ok(Reply::Nil)
    }

    pub(super) fn interact(&mut self, thing: ThingId, who: Option<ThingId>) {
        self.call(Owner::Thing(thing), Hook::OnInteract, Arguments::Thing(who));
    }
}
