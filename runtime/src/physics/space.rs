use super::grid::Grid;
use crate::base::{Rect, ThingId};

/// Which index a thing is in. They are apart so that a search can skip a whole crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Fixed,
    Moving,
    Projectile,
}

impl Group {
    pub const ALL: &[Self] = &[Self::Fixed, Self::Moving, Self::Projectile];
    pub const MOVERS: &[Self] = &[Self::Moving, Self::Projectile];
    pub const GROUNDED: &[Self] = &[Self::Fixed, Self::Moving];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Roles {
    pub solid: bool,
    pub sensor: bool,
}

/// A thing's entry in the index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Slot {
    /// Holds its body and its zone; a mover's has room to move in.
    pub bounds: Rect,
    pub group: Group,
    pub roles: Roles,
}

/// Boxes round what reaches into a mover's slot. A step that meets none of them needs no search.
/// A box that is too large only costs time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Near {
    pub solids: Rect,
    pub sensors: Rect,
    /// Everything, for a mover that senses.
    pub visitors: Rect,
}

impl Default for Near {
    fn default() -> Self {
        Self { solids: Rect::NOWHERE, sensors: Rect::NOWHERE, visitors: Rect::NOWHERE }
    }
}

impl Near {
    /// Whether a mover with these roles may meet or leave anyone on a step that covers `swept`.
    pub fn may_touch(&self, roles: Roles, swept: Rect) -> bool {
        self.sensors.meets(swept) || (roles.sensor && self.visitors.meets(swept))
    }

    pub fn add(&mut self, roles: Roles, bounds: Rect) {
        self.visitors = self.visitors.union(bounds);
        if roles.solid {
            self.solids = self.solids.union(bounds);
        }
        if roles.sensor {
            self.sensors = self.sensors.union(bounds);
        }
    }
}

/// The index in front of the geometry: which things may be where.
#[derive(Default)]
pub(crate) struct Space {
    grids: [Grid; 3],
    solids: [usize; 3],
    sensors: [usize; 3],
}

impl Space {
    pub fn insert(&mut self, id: ThingId, slot: Slot) {
        let group = slot.group as usize;
        self.grids[group].insert(id, slot.bounds, slot.roles);
        self.solids[group] += usize::from(slot.roles.solid);
        self.sensors[group] += usize::from(slot.roles.sensor);
    }

    pub fn remove(&mut self, id: ThingId, slot: Slot) {
        let group = slot.group as usize;
        self.grids[group].remove(id, slot.bounds);
        self.solids[group] -= usize::from(slot.roles.solid);
        self.sensors[group] -= usize::from(slot.roles.sensor);
    }

    /// Visits the things that may meet `rect`. The order must not reach the simulation.
    pub fn things(&self, groups: &[Group], rect: Rect, mut visit: impl FnMut(ThingId)) {
        groups.iter().for_each(|&group| self.grids[group as usize].visit(rect, &mut |id, _, _| visit(id)));
    }

    /// What reaches into a slot that has yet to be inserted. Projectiles do not sense each other.
    pub fn survey(&self, slot: Slot) -> Near {
        let mut near = Near::default();
        for &group in Group::ALL {
            let sensed = group != Group::Projectile || slot.group != group;
            if self.solids[group as usize] > 0
                || (sensed && (slot.roles.sensor || self.sensors[group as usize] > 0))
            {
                self.grids[group as usize]
                    .visit(slot.bounds, &mut |_, roles, bounds| near.add(roles, bounds));
            }
        }
        near
    }

    pub fn solids(&self, rect: Rect, visit: impl FnMut(ThingId)) {
        self.having(&self.solids, |roles| roles.solid, Group::ALL, rect, visit);
    }

    pub fn sensors(&self, groups: &[Group], rect: Rect, visit: impl FnMut(ThingId)) {
        self.having(&self.sensors, |roles| roles.sensor, groups, rect, visit);
    }

    fn having(
        &self,
        counts: &[usize; 3],
        has: impl Fn(Roles) -> bool,
        groups: &[Group],
        rect: Rect,
        mut visit: impl FnMut(ThingId),
    ) {
        for group in groups.iter().map(|&group| group as usize).filter(|&group| counts[group] > 0) {
            self.grids[group].visit(rect, &mut |id, roles, _| {
                if has(roles) {
                    visit(id);
                }
            });
        }
    }
}
