//! What zones hold on a thing.

use super::StatusRef;
use crate::base::{Name, ThingId, Vec2};
use crate::save::current as stored;
use crate::sim::world::World;
use crate::vocabulary::Hold;

#[derive(Default)]
pub(in crate::sim) struct Holds(pub Vec<ActiveHold>);

/// One line of a `while_inside`, on one thing. It is known by its zone's name rather than its
/// zone, so that a walk over a field of them is one unbroken hold.
#[derive(Clone)]
pub(in crate::sim) struct ActiveHold {
    pub zone: Name,
    pub line: usize,
    pub hold: Hold,
    /// False if its `chance` failed.
    pub took: bool,
    /// Another status or a hook kept it off, which may not last.
    pub opposed: bool,
    pub status: Option<StatusRef>,
}

stored_as!(ActiveHold => stored::ActiveHold { zone, line, hold, took, opposed, status });
stored_as!(enum Hold => stored::Hold { Status { name, power }, ScaleSpeed { factor, key }, Drift { velocity } });

impl ActiveHold {
    pub fn is(&self, other: &Self) -> bool {
        (&self.zone, self.line, &self.hold) == (&other.zone, other.line, &other.hold)
    }
}

impl Holds {
    /// Units a second, before `push_taken`.
    pub(super) fn drift(&self) -> Vec2 {
        self.0.iter().fold(Vec2::ZERO, |sum, active| match active.hold {
            Hold::Drift { velocity } if active.took => sum + velocity,
            _ => sum,
        })
    }
}

impl World {
    pub(in crate::sim) fn edit_holds<T>(
        &mut self,
        id: ThingId,
        edit: impl FnOnce(&mut Vec<ActiveHold>) -> T,
    ) -> Option<T> {
        let result = edit(&mut self.things.get_or_default::<Holds>(id)?.0);
        self.refresh_pace(id);
        Some(result)
    }

    /// A status has ended. The next contact step takes it up again if a zone held it, and tries
    /// those that it may have kept off.
    pub(super) fn loosen_holds(&mut self, ended: StatusRef) {
        let Some(Holds(holds)) = self.things.get_mut(ended.owner) else { return };
        if holds.extract_if(.., |active| active.opposed || active.status == Some(ended)).count() > 0 {
            self.space.disturb(ended.owner);
        }
    }
}
