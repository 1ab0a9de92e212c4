//! What a thing aims at, and when it may do each action again.

use std::collections::BTreeMap;

use super::{Plain, World};
use crate::base::{Name, ThingId, Ticks, Vec2};
use crate::content::ActionDef;
use crate::save::current as stored;

/// Only a thing that has aimed or acted has one.
#[derive(Default)]
pub(in crate::sim) struct ActionState {
    pub aim: Option<Vec2>,
    /// The tick on which each cooldown ends.
    pub ready: BTreeMap<Name, Ticks>,
}

impl Plain for ActionState {}

stored_as!(ActionState => stored::ActionState { aim, ready });

impl World {
    pub fn aim(&self, id: ThingId) -> Option<Vec2> {
        self.get::<ActionState>(id)?.aim
    }

    /// Whether it has actions, or has aimed or acted.
    pub(in crate::sim) fn is_doer(&self, id: ThingId) -> bool {
        self.things.has::<ActionState>(id) || self.def(id).is_some_and(|def| !def.actions.is_empty())
    }

    /// The direction of its aim, unless it has none or stands on it.
    pub(in crate::sim) fn towards_aim(&self, id: ThingId) -> Option<Vec2> {
        (self.aim(id)? - self.position(id)?).unit()
    }

    /// Where its bare shots go.
    pub(in crate::sim) fn line_of_fire(&self, id: ThingId) -> Vec2 {
        self.towards_aim(id).unwrap_or_else(|| Vec2::from_degrees(self.facing(id)))
    }

    /// The ticks until it may do that again.
    pub fn cooldown_left(&self, id: ThingId, action: &str) -> Ticks {
        let ready = self.get::<ActionState>(id).and_then(|doer| doer.ready.get(action).copied());
        ready.map_or(0, |ready| ready.saturating_sub(self.now()))
    }

    /// An action as this thing knows it.
    pub fn action_def(&self, id: ThingId, name: &str) -> Option<&ActionDef> {
        Some(self.find_in(self.version_of(id), name, |content| &content.actions)?.0)
    }
}
