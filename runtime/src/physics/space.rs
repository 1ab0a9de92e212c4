//! The index of space: a grid for each group of things, so that a search skips those that it has no use for.

use rustc_hash::FxHashMap;

use super::Terrain;
use super::grid::Grid;
use crate::base::{Rect, ThingId};

/// How a thing gets about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Group {
    Fixed,
    Moving,
    Projectile,
}

impl Group {
    pub const ALL: &[Self] = &[Self::Fixed, Self::Moving, Self::Projectile];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Roles {
    pub solid: bool,
    pub sensor: bool,
    /// It blocks sight.
    pub opaque: bool,
    /// It is a living actor, which makes way for solids.
    pub walks: bool,
    /// Paths go round it.
    pub bars_ways: bool,
    /// It is a sensor that goes by sight.
    pub looks: bool,
    pub pushable: bool,
}

/// Whom a sensor can notice, in sets of tags with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Filter {
    /// What the thing itself is.
    pub tags: u32,
    pub targets: u32,
    pub ignores: u32,
}

impl Filter {
    /// The tag that all have.
    pub const ANYONE: u32 = 1;
    /// The tag that every sensor notices.
    pub const PLAYER: u32 = 2;

    fn notices(self, other: Self) -> bool {
        (self.targets & other.tags != 0 && self.ignores & other.tags == 0) || other.tags & Self::PLAYER != 0
    }
}

/// All that the index tells things apart by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Profile {
    pub group: Group,
    pub roles: Roles,
    pub filter: Filter,
}

impl Profile {
    /// A projectile may sense all but projectiles, and any other sensor only what moves.
    fn senses(&self, other: &Self) -> bool {
        let unseen = if self.group == Group::Projectile { Group::Projectile } else { Group::Fixed };
        self.roles.sensor && other.group != unseen && self.filter.notices(other.filter)
    }

    fn relation_to(&self, mover: &Self) -> Relation {
        Relation { blocks: self.roles.solid, senses: self.senses(mover), visits: mover.senses(self) }
    }
}

/// The things of one profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layer(u32);

/// A thing's entry in the index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Slot {
    /// Holds its body and its zone; a mover's has room to move in.
    pub bounds: Rect,
    pub layer: Layer,
}

/// What a thing may do to a mover.
#[derive(Clone, Copy)]
pub(crate) struct Relation {
    blocks: bool,
    senses: bool,
    visits: bool,
}

impl Relation {
    /// A tile may stop a mover, or act on it.
    pub const TILE: Self = Self { blocks: true, senses: true, visits: false };

    fn matters(self) -> bool {
        self.blocks || self.senses || self.visits
    }
}

/// Boxes round what reaches into a mover's slot. A step that meets none of them needs no search.
/// A box that is too large only costs time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Near {
    pub solids: Rect,
    /// Walls and water.
    pub walls: Rect,
    /// Those that can sense it.
    pub sensors: Rect,
    /// Those that it can sense.
    pub visitors: Rect,
}

impl Default for Near {
    fn default() -> Self {
        Self { solids: Rect::NOWHERE, walls: Rect::NOWHERE, sensors: Rect::NOWHERE, visitors: Rect::NOWHERE }
    }
}

impl Near {
    /// Whether anything may stop a step that covers `swept`.
    pub fn may_block(&self, swept: Rect, terrain: &Terrain) -> bool {
        self.solids.meets(swept) || (self.walls.meets(swept) && !terrain.is_all_floor(swept))
    }

    /// Whether the mover may meet or leave anyone on a step that covers `swept`.
    pub fn may_touch(&self, swept: Rect) -> bool {
        self.sensors.meets(swept) || self.visitors.meets(swept)
    }

    pub fn add(&mut self, relation: Relation, bounds: Rect) {
        if relation.blocks {
            self.solids = self.solids.union(bounds);
        }
        if relation.senses {
            self.sensors = self.sensors.union(bounds);
        }
        if relation.visits {
            self.visitors = self.visitors.union(bounds);
        }
    }
}

/// The index in front of the geometry: which things may be where. Each profile has a grid of its own, so
/// that a search never goes through a crowd that it has no use for.
///
/// The order in which a search visits things must not reach the simulation.
#[derive(Default)]
pub(crate) struct Space {
    layers: FxHashMap<Profile, Layer>,
    /// By layer, each with how many things it has.
    profiles: Vec<(Profile, u32)>,
    grids: Vec<Grid>,
}

impl Space {
    pub fn layer(&mut self, profile: Profile) -> Layer {
        *self.layers.entry(profile).or_insert_with(|| {
            self.profiles.push((profile, 0));
            self.grids.push(Grid::new(profile.roles.solid && profile.roles.walks));
            Layer(self.grids.len() as u32 - 1)
        })
    }

    pub fn profile(&self, layer: Layer) -> &Profile {
        &self.profiles[layer.0 as usize].0
    }

    pub fn insert(&mut self, id: ThingId, Slot { bounds, layer: Layer(at) }: Slot) {
        self.grids[at as usize].insert(id, bounds);
        self.profiles[at as usize].1 += 1;
    }

    pub fn remove(&mut self, id: ThingId, Slot { bounds, layer: Layer(at) }: Slot) {
        self.grids[at as usize].remove(id, bounds);
        self.profiles[at as usize].1 -= 1;
    }

    /// Visits the things of these groups that may meet `rect`.
    pub fn things(&self, groups: &[Group], rect: Rect, visit: impl FnMut(ThingId)) {
        self.having(|profile| groups.contains(&profile.group), rect, visit);
    }

    /// The sensors that may notice a thing of that layer.
    pub fn sensors(&self, of: Layer, rect: Rect, visit: impl FnMut(ThingId)) {
        let own = self.profile(of);
        self.having(|profile| profile.senses(own), rect, visit);
    }

    /// The things that a sensor of that layer may notice.
    pub fn visitors(&self, of: Layer, rect: Rect, visit: impl FnMut(ThingId)) {
        let own = self.profile(of);
        self.having(|profile| own.senses(profile), rect, visit);
    }

    pub fn having(&self, has: impl Fn(&Profile) -> bool, rect: Rect, mut visit: impl FnMut(ThingId)) {
        for (_, grid) in self.in_use().filter(|(profile, _)| has(profile)) {
            grid.visit(rect, &mut |id, _| visit(id));
        }
    }

    pub fn count(&self, has: impl Fn(&Profile) -> bool) -> usize {
        self.profiles.iter().filter(|(profile, _)| has(profile)).map(|&(_, count)| count as usize).sum()
    }

    pub fn has_any(&self, has: impl Fn(&Profile) -> bool) -> bool {
        self.in_use().any(|(profile, _)| has(profile))
    }

    /// Whether visiting all the things in `rect` takes no more steps than `budget`.
    pub fn is_within(&self, budget: usize, rect: Rect) -> bool {
        self.in_use().try_fold(budget, |left, (_, grid)| grid.budget_left(rect, left)).is_some()
    }

    /// What reaches into a slot that has yet to be inserted.
    pub fn survey(&self, slot: Slot) -> Near {
        let (mut near, own) = (Near::default(), self.profile(slot.layer));
        for (profile, grid) in self.in_use() {
            let relation = profile.relation_to(own);
            if relation.matters() {
                grid.visit(slot.bounds, &mut |_, bounds| near.add(relation, bounds));
            }
        }
        near
    }

    /// Visits the movers to whom such a slot matters.
    pub fn concerned(&self, slot: Slot, mut visit: impl FnMut(ThingId, Relation)) {
        let own = self.profile(slot.layer);
        for (profile, grid) in self.in_use().filter(|(profile, _)| profile.group != Group::Fixed) {
            let relation = own.relation_to(profile);
            if relation.matters() {
                grid.visit(slot.bounds, &mut |id, _| visit(id, relation));
            }
        }
    }

    fn in_use(&self) -> impl Iterator<Item = (&Profile, &Grid)> {
        let all = self.profiles.iter().zip(&self.grids);
        all.filter(|((_, count), _)| *count > 0).map(|((profile, _), grid)| (profile, grid))
    }
}
