use serde::{Deserialize, Serialize};

use crate::base::{Name, ThingId, Value, Vec2};

/// Something that a player, a designer or the host does to the world. Recordings are made of these.
///
/// One on a thing that is gone does nothing.
// Its serde form is part of every version of the recording's format: add variants, and change none.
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
    /// Changes one tile of the map.
    SetTile {
        /// Counted from 0.
        column: i64,
        /// Counted from 0.
        row: i64,
        /// `floor`, `wall`, `water` or a `[tile.NAME]`.
        name: Name,
    },
    /// Does an `[action.NAME]`, as its key would. A refusal is no error, but an `action_refused` event.
    Act {
        /// Who does it.
        thing: ThingId,
        /// The action.
        name: Name,
    },
    /// Sets a thing's `aim`, until the next.
    Aim {
        /// Who aims.
        thing: ThingId,
        /// A point in the world, or none.
        at: Option<Vec2>,
    },
    /// Answers the [screen](crate::Game::screen) that shows, which sends the choice as a signal.
    Choose {
        /// One of its choices.
        name: Name,
    },
}
