use serde::{Deserialize, Serialize};

use crate::content::{Content, Destination, Verb, scalar};
use crate::sim::{Command, Reply};
use crate::{Error, Game, Name, ThingId, Value, Vec2};

/// Something that a player, a designer or the host does to the world. Recordings are made of these.
///
/// One on a thing that is gone does nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Action {
    /// Holds a direction at full speed, until the next. Zero stops.
    Steer {
        /// Who walks.
        thing: ThingId,
        /// Of any length.
        direction: Vec2,
    },
    /// Walks straight to a point, and stops there.
    WalkTo {
        /// Who walks.
        thing: ThingId,
        /// The point.
        to: Vec2,
    },
    /// Puts a thing elsewhere, touching nothing on the way.
    Teleport {
        /// What is moved.
        thing: ThingId,
        /// Where to.
        to: Vec2,
    },
    /// For a host that owns a thing's position: it is there after the next tick, and sets off what
    /// lies on the way. Until it is steered again, no wall, solid, knockback or drift moves it;
    /// read [`Thing::speed`](crate::Thing::speed) and [`Thing::push`](crate::Thing::push) instead.
    Carry {
        /// What is moved.
        thing: ThingId,
        /// Where to.
        to: Vec2,
    },
    /// The use key: interacts with the nearest thing within 1 unit, or else harvests the nearest.
    Use {
        /// Who uses.
        thing: ThingId,
    },
    /// Spawns a thing.
    Spawn {
        /// Its definition.
        name: Name,
        /// Where.
        at: Vec2,
        /// A table of a placement's keys, or nil.
        options: Value,
    },
    /// Removes a thing.
    Remove {
        /// What goes.
        thing: ThingId,
    },
    /// Brings a dead thing back at full health.
    Revive {
        /// Who comes back.
        thing: ThingId,
    },
    /// Runs any line of `effects`.
    ///
    /// ```
    /// # use trapline::*;
    /// # let project = Project::load(Files::from_iter([("content/a.toml", "[actor.player]")]))?;
    /// # let mut game = Game::new(&project, Setup::empty())?;
    /// let player = game.spawn("player", [0.0, 0.0])?;
    /// game.act(Action::Verb { target: Some(player), entry: Value::table([("damage", 5)]) })?;
    /// assert_eq!(game.thing(player).and_then(|player| player.health()), Some(95.0));
    /// # Ok::<(), Error>(())
    /// ```
    Verb {
        /// The victim; `signal`, `emit` and `spawn` need none.
        target: Option<ThingId>,
        /// The line, as a table.
        entry: Value,
    },
    /// Rearms everything, and brings back what the level placed and has been used up.
    RearmAll,
    /// Goes to a level at the end of the next tick.
    LoadLevel {
        /// The level.
        name: Name,
    },
}

impl Game {
    /// Does one thing to the world, at once.
    pub fn act(&mut self, action: Action) -> Result<(), Error> {
        self.perform(action).map(drop)
    }

    /// Spawns a thing as it is defined: [`Action::Spawn`], with its id.
    ///
    /// From within a `before_*` hook a spawn has to wait, so this fails there; use [`act`](Self::act).
    pub fn spawn(&mut self, name: &str, at: impl Into<Vec2>) -> Result<ThingId, Error> {
        if self.0.commands_wait() {
            return Err(Error::Action("a spawn from a `before_*` hook waits, and has no id yet".into()));
        }
        let reply = self.perform(Action::Spawn { name: name.into(), at: at.into(), options: Value::Nil })?;
        let id = if let Reply::Value(spawned) = reply { spawned.as_thing() } else { None };
        id.ok_or_else(|| Error::Action(format!("`{name}` was not spawned")))
    }

    /// [`Action::Steer`]. A direction that is not finite stops the thing.
    pub fn steer(&mut self, thing: ThingId, direction: impl Into<Vec2>) {
        let direction =
            Some(direction.into()).filter(|to| to.x.is_finite() && to.y.is_finite()).unwrap_or_default();
        // Steering cannot fail, short of being part of a chain that was cut.
        self.0.perform(Command::Move { thing, direction }, None, None).ok();
    }

    fn perform(&mut self, action: Action) -> Result<Reply, Error> {
        let command = action.into_command(self.0.content()).map_err(Error::Action)?;
        self.0.perform(command, None, None).map_err(Error::Action)
    }
}

impl Action {
    pub(crate) fn into_command(self, content: &Content) -> Result<Command, String> {
        let point = |at: Vec2| scalar::point(&at.into());
        Ok(match self {
            Self::Steer { thing, direction } => Command::Move { thing, direction: point(direction)? },
            Self::WalkTo { thing, to } => Command::WalkTo { thing, to: point(to)? },
            Self::Teleport { thing, to } => Command::Verb {
                verb: Verb::Teleport { to: Destination::Point(point(to)?) },
                target: Some(thing),
            },
            Self::Carry { thing, to } => Command::Carry { thing, to: point(to)? },
            Self::Use { thing } => Command::Use { thing },
            Self::Spawn { name, at, options } => {
                Command::Verb { verb: Verb::Spawn { name, at: Some(point(at)?), options }, target: None }
            }
            Self::Remove { thing } => Command::Remove { thing },
            Self::Revive { thing } => Command::Revive { thing },
            Self::Verb { target, entry } => Command::Entry { entry: content.entry(&entry)?, target },
            Self::RearmAll => Command::RearmAll,
            Self::LoadLevel { name } => Command::LoadLevel { name },
        })
    }
}
