use super::grid::Grid;
use crate::base::{Rect, ThingId};

/// How a thing gets about.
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

impl Roles {
    const ALL: [Self; 4] = [
        Self { solid: false, sensor: false },
        Self { solid: false, sensor: true },
        Self { solid: true, sensor: false },
        Self { solid: true, sensor: true },
    ];

    /// Its place in [`Self::ALL`].
    fn place(self) -> usize {
        2 * usize::from(self.solid) + usize::from(self.sensor)
    }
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

/// The index in front of the geometry: which things may be where. Each group and set of roles has a grid of
/// its own, so that a search never goes through a crowd that it has no use for.
#[derive(Default)]
pub(crate) struct Space {
    grids: [[Grid; 4]; 3],
    counts: [[u32; 4]; 3],
}

impl Space {
    pub fn insert(&mut self, id: ThingId, slot: Slot) {
        let (group, roles) = (slot.group as usize, slot.roles.place());
        self.grids[group][roles].insert(id, slot.bounds);
        self.counts[group][roles] += 1;
    }

    pub fn remove(&mut self, id: ThingId, slot: Slot) {
        let (group, roles) = (slot.group as usize, slot.roles.place());
        self.grids[group][roles].remove(id, slot.bounds);
        self.counts[group][roles] -= 1;
    }

    /// Visits the things that may meet `rect`. The order must not reach the simulation.
    pub fn things(&self, groups: &[Group], rect: Rect, visit: impl FnMut(ThingId)) {
        self.having(|_| true, groups, rect, visit);
    }

    pub fn solids(&self, rect: Rect, visit: impl FnMut(ThingId)) {
        self.having(|roles| roles.solid, Group::ALL, rect, visit);
    }

    pub fn sensors(&self, groups: &[Group], rect: Rect, visit: impl FnMut(ThingId)) {
        self.having(|roles| roles.sensor, groups, rect, visit);
    }

    /// Whether visiting all the things in `rect` takes no more steps than `budget`.
    pub fn is_within(&self, budget: usize, rect: Rect) -> bool {
        let mut left = Some(budget);
        self.each_grid(Group::ALL, |_, _, grid| left = left.and_then(|left| grid.budget_left(rect, left)));
        left.is_some()
    }

    /// What reaches into a slot that has yet to be inserted. Projectiles do not sense each other.
    pub fn survey(&self, slot: Slot) -> Near {
        let mut near = Near::default();
        self.each_grid(Group::ALL, |group, roles, grid| {
            let sensed = group != Group::Projectile || slot.group != group;
            if roles.solid || (sensed && (slot.roles.sensor || roles.sensor)) {
                grid.visit(slot.bounds, &mut |_, bounds| near.add(roles, bounds));
            }
        });
        near
    }

    fn having(
        &self,
        has: impl Fn(Roles) -> bool,
        groups: &[Group],
        rect: Rect,
        mut visit: impl FnMut(ThingId),
    ) {
        self.each_grid(groups, |_, roles, grid| {
            if has(roles) {
                grid.visit(rect, &mut |id, _| visit(id));
            }
        });
    }

    /// Those that hold something.
    fn each_grid(&self, groups: &[Group], mut visit: impl FnMut(Group, Roles, &Grid)) {
        for &group in groups {
            for roles in Roles::ALL {
                if self.counts[group as usize][roles.place()] > 0 {
                    visit(group, roles, &self.grids[group as usize][roles.place()]);
                }
            }
        }
    }
}
