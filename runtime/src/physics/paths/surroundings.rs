//! What a straight line costs a body, if it can take it at all.

use crate::base::{Name, Rect, Shape, Vec2};
use crate::content::TileKind;
use crate::physics::travel::{collide, first_tile};
use crate::physics::{Barrier, Blocker, Pair, TOUCH, Terrain};

/// A `path_cost` in hundredths. Whole numbers make sums the same in any order.
pub(super) type Weight = u32;

const FLOOR: Weight = 100;
/// More than any way round.
const AVOIDED: Weight = 1 << 31;
/// How far a leg keeps from what it passes, where there is room.
pub(super) const CLEARANCE: f64 = 0.01;

#[derive(Clone, Copy)]
pub(crate) struct Obstacle {
    pub shape: Shape,
    pub at: Vec2,
    /// If not, it is only avoided.
    pub solid: bool,
}

/// Visits the obstacles that may meet a rectangle, in any order.
pub(super) type Obstacles<'a> = &'a dyn Fn(Rect, &mut dyn FnMut(Obstacle));

/// The world as one traveller finds it.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub terrain: &'a Terrain,
    pub body: Shape,
    pub avoid: &'a [Name],
    pub obstacles: Obstacles<'a>,
    /// No tile weighs less.
    pub least: Weight,
}

/// Where a way ends.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub at: Vec2,
    pub within: f64,
    /// A body there that it is enough to touch.
    pub touch: Option<Shape>,
}

impl Goal {
    /// The first point on the straight line from `from` that is near enough.
    pub fn approach(self, body: Shape, from: Vec2) -> Vec2 {
        let (line, distance) = (self.at - from, (self.at - from).length());
        let touch = self.touch.map(|shape| Pair::new(body, shape));
        if distance <= self.within || touch.is_some_and(|pair| pair.grown(TOUCH).meets(-line)) {
            return from;
        }
        // A hair inside, so that rounding leaves it near enough.
        let within = (self.within - 1e-9).max(0.0) / distance;
        let touching = touch.and_then(|pair| pair.grown(TOUCH / 2.0).impact(-line, line));
        self.at - line * touching.map_or(within, |share| within.max(1.0 - share))
    }

    pub(super) fn bits(self) -> [u64; 6] {
        let size = self.touch.map_or(Vec2::ZERO, Shape::size);
        let round = f64::from(matches!(self.touch, Some(Shape::Circle(_))));
        [self.at.x, self.at.y, self.within, size.x, size.y, round].map(f64::to_bits)
    }
}

impl Surroundings<'_> {
    /// For [`Self::least`].
    pub fn least_of(path_costs: impl Iterator<Item = f64>) -> Weight {
        path_costs.map(weight).fold(FLOOR, Weight::min)
    }

    /// Whether the body can stand there.
    pub fn fits(&self, at: Vec2) -> bool {
        self.terrain.admits(self.body, at) && !self.is_in_a_solid(at)
    }

    pub(super) fn is_in_a_solid(&self, at: Vec2) -> bool {
        let mut inside = false;
        (self.obstacles)(self.body.bounds(at), &mut |it| {
            inside |= it.solid && Pair::new(self.body, it.shape).overlaps(at - it.at);
        });
        inside
    }

    pub(super) fn has_solids(&self, rect: Rect) -> bool {
        let mut any = false;
        (self.obstacles)(rect, &mut |it| any |= it.solid && it.shape.bounds(it.at).meets(rect));
        any
    }

    /// Whether nothing stops the body between two points.
    pub fn is_open(&self, from: Vec2, to: Vec2) -> bool {
        self.toll(from, to).is_some()
    }

    /// Whether it can go straight from `from` to `to` over nothing worse than the ground at `like`.
    pub fn is_shortcut(&self, from: Vec2, to: Vec2, like: [Vec2; 2]) -> bool {
        self.is_straight(from, to, self.weight_at(like[0]).min(self.weight_at(like[1])))
    }

    /// Whether the line is open, with room to spare, and nothing on it weighs more than `most`.
    pub(super) fn is_straight(&self, from: Vec2, to: Vec2, most: Weight) -> bool {
        let body = match self.body {
            Shape::Circle(radius) => Shape::Circle(radius + CLEARANCE / 2.0),
            Shape::Box(size) => Shape::Box(size + Vec2::splat(CLEARANCE)),
        };
        Self { body, ..*self }.toll(from, to).is_some_and(|toll| toll <= most)
    }

    /// The most that anything on the line weighs; None if it is shut.
    pub(super) fn toll(&self, from: Vec2, to: Vec2) -> Option<Weight> {
        if first_tile(self.terrain, Barrier::WallsAndWater, self.body, from, to - from).is_some() {
            return None;
        }
        let met = self.things_on(from, to)?;
        if self.is_even() {
            return Some(met.max(FLOOR));
        }
        let aside =
            (to - from).unit().map_or(Vec2::ZERO, |along| Vec2::new(-along.y, along.x)) * self.verge();
        let lines = [aside, -aside].into_iter().flat_map(|by| self.terrain.tiles_along(from + by, to + by));
        Some(lines.map(|(_, tile)| self.weight_of(tile)).max().unwrap_or(FLOOR).max(met))
    }

    /// The weight of the things on the line, which is 0 unless one is avoided; None if one is solid.
    pub(super) fn things_on(&self, from: Vec2, to: Vec2) -> Option<Weight> {
        let mut weight = Some(0);
        (self.obstacles)(self.body.bounds(from).union(self.body.bounds(to)), &mut |it| {
            let blocker = Blocker { id: None, shape: it.shape, from: it.at, step: Vec2::ZERO, walks: false };
            let meets = collide(self.body, from, to - from, blocker).is_some();
            if it.solid && meets {
                weight = None;
            } else if !it.solid && (meets || Pair::new(self.body, it.shape).overlaps(from - it.at)) {
                weight = weight.and(Some(AVOIDED));
            }
        });
        weight
    }

    /// The weight of the ground under a centre.
    pub(super) fn weight_at(&self, at: Vec2) -> Weight {
        if self.is_even() {
            return FLOOR;
        }
        let under = self.terrain.tiles_under(Rect { min: at, max: at }.grown(self.verge()), 0);
        under.map(|tile| self.weight_of(tile)).max().unwrap_or(FLOOR)
    }

    fn is_even(&self) -> bool {
        self.avoid.is_empty() && self.terrain.map.as_ref().is_none_or(|map| map.palette().is_empty())
    }

    /// How far a centre keeps from a tile that it does not mean to step on.
    fn verge(&self) -> f64 {
        (self.terrain.tile_size / 10.0).min(self.body.size().x.min(self.body.size().y) / 4.0)
    }

    fn weight_of(&self, tile: [i64; 2]) -> Weight {
        let own = self.terrain.def(tile);
        let is_avoided = match own {
            Some(def) => self.avoid.iter().any(|tag| def.has_tag(tag)),
            None => TileKind::Plain(self.terrain.tile(tile)).has_any_tag(self.avoid),
        };
        if is_avoided { AVOIDED } else { own.map_or(FLOOR, |def| weight(def.path_cost)) }
    }
}

fn weight(path_cost: f64) -> Weight {
    ((path_cost * f64::from(FLOOR)).round() as Weight).max(1)
}
