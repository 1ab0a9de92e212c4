//! Two unturned shapes, summed into one rounded box that a point is tested or cast against.

use rapier2d::parry::math::Vector;
use rapier2d::parry::query::{PointQuery, Ray, RayCast};
use rapier2d::parry::shape::{Ball, Cuboid};

use crate::base::{Shape, Vec2};

/// Rounding that a test against an edge forgives.
pub(crate) const EDGE: f64 = 1e-5;
/// How far bodies may sink into each other before they collide, so that an exact fit passes.
pub(crate) const SLOP: f64 = 1e-4;
/// How near to a solid body counts as touching it.
pub(crate) const TOUCH: f64 = 0.01;

/// Two shapes as one rounded box (their Minkowski sum), against which the offset between their
/// centres is a point and their relative motion a ray. Rapier answers those in closed form,
/// where its general shape casts iterate and err by up to 0.006.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    half: Vec2,
    radius: f64,
}

/// How the point lies to the rounded box.
pub(super) struct Separation {
    /// Negative inside.
    pub distance: f64,
    /// The shortest way out.
    pub normal: Vec2,
    /// It lies off a corner rather than a face.
    pub at_corner: bool,
}

impl Pair {
    pub fn new(a: Shape, b: Shape) -> Self {
        let (a, b) = (Self::of(a), Self::of(b));
        Self { half: a.half + b.half, radius: a.radius + b.radius }
    }

    /// One shape, against a point.
    pub fn of(shape: Shape) -> Self {
        match shape {
            Shape::Circle(radius) => Self { half: Vec2::ZERO, radius },
            Shape::Box(size) => Self { half: size / 2.0, radius: 0.0 },
        }
    }

    pub fn grown(self, by: f64) -> Self {
        if self.radius > 0.0 {
            Self { radius: (self.radius + by).max(0.0), ..self }
        } else {
            Self { half: Vec2::new((self.half.x + by).max(0.0), (self.half.y + by).max(0.0)), ..self }
        }
    }

    /// Whether the shapes meet with their centres `offset` apart.
    pub fn meets(self, offset: Vec2) -> bool {
        let reach = self.reach();
        offset.x.abs() <= reach.x
            && offset.y.abs() <= reach.y
            && Cuboid::new(single(self.half)).distance_to_local_point(single(offset), true)
                <= self.radius as f32
    }

    /// Whether they meet by more than touching.
    pub fn overlaps(self, offset: Vec2) -> bool {
        self.grown(-2.0 * SLOP).meets(offset)
    }

    /// The share of `step` after which the shapes meet, if they do while closing in.
    pub fn impact(self, offset: Vec2, step: Vec2) -> Option<f64> {
        let (reach, end) = (self.reach(), offset + step);
        let aside = |from: f64, to: f64, reach: f64| from.min(to) > reach || from.max(to) < -reach;
        if aside(offset.x, end.x, reach.x) || aside(offset.y, end.y, reach.y) {
            return None;
        }
        let ray = |from: Vec2| Ray::new(single(from), single(step));
        let mut time = f64::from(Cuboid::new(single(reach)).cast_local_ray(&ray(offset), 1.0, true)?);
        let at = offset + step * time;
        if self.radius > 0.0 && at.x.abs() > self.half.x && at.y.abs() > self.half.y {
            let corner = Vec2::new(self.half.x.copysign(at.x), self.half.y.copysign(at.y));
            let left = (1.0 - time) as f32;
            time += f64::from(Ball::new(self.radius as f32).cast_local_ray(&ray(at - corner), left, true)?);
        }
        (self.separation(offset + step * time).normal.dot(step) < -1e-12).then_some(time)
    }

    /// Where a line that has been found to graze or hit it at `share` does so exactly, and the normal there.
    pub fn surface(self, offset: Vec2, line: Vec2, share: f64) -> (f64, Vec2) {
        let apart = self.separation(offset + line * share);
        let closing = -apart.normal.dot(line);
        let rest = if closing > 0.05 * line.length() { apart.distance.max(0.0) / closing } else { 0.0 };
        ((share + rest).min(1.0), apart.normal)
    }

    /// How far the shapes have sunk into each other; negative while they are apart.
    pub fn depth(self, offset: Vec2) -> f64 {
        -self.separation(offset).distance
    }

    /// The shortest move that parts shapes which overlap.
    pub fn way_out(self, offset: Vec2) -> Vec2 {
        let apart = self.separation(offset);
        apart.normal * -apart.distance
    }

    /// Half the width and height of the box round it.
    pub(super) fn reach(self) -> Vec2 {
        self.half + Vec2::splat(self.radius)
    }

    /// In `f64`, so that a body comes to rest exactly against a face.
    pub(super) fn separation(self, offset: Vec2) -> Separation {
        let past = Vec2::new(offset.x.abs() - self.half.x, offset.y.abs() - self.half.y);
        let (distance, outward) = if self.radius > 0.0 && past.x > 0.0 && past.y > 0.0 {
            (past.length(), past.unit().unwrap_or(Vec2::new(1.0, 0.0)))
        } else if past.x >= past.y {
            (past.x, Vec2::new(1.0, 0.0))
        } else {
            (past.y, Vec2::new(0.0, 1.0))
        };
        Separation {
            distance: distance - self.radius,
            normal: Vec2::new(outward.x.copysign(offset.x), outward.y.copysign(offset.y)),
            at_corner: past.x.min(past.y) > -2.0 * SLOP,
        }
    }
}

pub(super) fn single(v: Vec2) -> Vector {
    Vector::new(v.x as f32, v.y as f32)
}
