//! Shapes that turn, against bodies that do not.

use rapier2d::parry::math::{Pose, Rotation, Vector};
use rapier2d::parry::query;
use rapier2d::parry::shape::{self, Cuboid, Segment, TriMesh};
use rapier2d::parry::utils::point_in_poly2d;
use smallvec::SmallVec;

use super::pair::single;
use super::{Pair, SLOP};
use crate::base::{Shape, Vec2};
use crate::content::{Figure, Geometry};

/// A sweep may miss a graze that goes less deep than this.
const GRAZE: f64 = 0.002;
/// A longer sweep takes longer steps, rather than more.
const MOST_STEPS: f64 = 1000.0;

/// A body, as a figure's thing finds it.
#[derive(Clone, Copy)]
pub(crate) struct Posed {
    pub body: Shape,
    /// From the thing's centre.
    pub offset: Vec2,
    /// The thing's.
    pub facing: f64,
}

impl Posed {
    /// Made so much smaller that what only touches is clear of it.
    pub fn shrunk(self) -> Self {
        let less = |length: f64, by: f64| (length - by * SLOP).max(0.0);
        let body = match self.body {
            Shape::Circle(radius) => Shape::Circle(less(radius, 2.0)),
            Shape::Box(size) => Shape::Box(Vec2::new(less(size.x, 4.0), less(size.y, 4.0))),
        };
        Self { body, ..self }
    }

    /// At most how far it is from the figure; 0 or less if they meet. A beam ends at `reach`.
    pub fn gap(self, figure: &Figure, reach: f64) -> f64 {
        let ahead = Vec2::from_degrees(self.facing);
        let at = Vec2::new(self.offset.dot(ahead), ahead.x * self.offset.y - ahead.y * self.offset.x)
            - figure.offset;
        let to = |part: &dyn shape::Shape, at: Vec2| match self.body {
            Shape::Circle(radius) => f64::from(part.distance_to_local_point(single(at), true)) - radius,
            Shape::Box(size) => {
                let back = Rotation::from_cos_sin_unchecked(ahead.x as f32, -ahead.y as f32);
                let (pose, body) = (Pose::from_parts(single(at), back), Cuboid::new(single(size / 2.0)));
                query::distance(&Pose::IDENTITY, part, &pose, &body)
                    .map_or(0.0, |apart| f64::from(apart.distance))
            }
        };
        let to_circle = |radius| {
            -Pair::new(Shape::Circle(radius), self.body)
                .depth(self.offset - figure.offset.turned(self.facing))
        };
        let to_polygon = |points: &[Vec2]| {
            let points: SmallVec<[Vector; 32]> = points.iter().copied().map(single).collect();
            if point_in_poly2d(single(at), &points) {
                return 0.0;
            }
            let sides = points.iter().zip(points.iter().cycle().skip(1));
            sides.map(|(&a, &b)| to(&Segment::new(a, b), at)).fold(f64::INFINITY, f64::min)
        };
        match figure.geometry {
            Geometry::Plain(Shape::Circle(radius)) => to_circle(radius),
            Geometry::Plain(Shape::Box(size)) => to(&Cuboid::new(single(size / 2.0)), at),
            Geometry::Beam { length, width } => {
                let half = Vec2::new(length.min(reach), width) / 2.0;
                to(&Cuboid::new(single(half)), at - Vec2::new(half.x, 0.0))
            }
            Geometry::Cone { radius, ref hull } => match to_circle(radius) {
                beyond if beyond > 0.0 => beyond,
                _ => to_polygon(hull),
            },
            Geometry::Polygon(ref points) => to_polygon(points),
        }
    }
}

/// The first time from 0 to 1 at which `gap` is closed, if it shrinks by at most `speed` in all that time.
///
/// Each step is as long as the gap, so it passes nothing. Rapier's own cast does the same, but knows
/// neither a trajectory's bends nor a beam whose length changes as it turns.
pub(crate) fn first_closing(speed: f64, mut gap: impl FnMut(f64) -> f64) -> Option<f64> {
    let (mut time, least) = (0.0, GRAZE.max(speed / MOST_STEPS));
    loop {
        match gap(time) {
            ..=0.0 => return Some(time),
            _ if time == 1.0 || speed == 0.0 => return None,
            open if time + open / speed > 1.0 + SLOP => return None,
            open => time = (time + (open + least) / speed).min(1.0),
        }
    }
}

/// A polygon as triangles of its corners. One that crosses itself is fanned from its first.
pub(crate) fn triangles(points: &[Vec2]) -> Vec<[u32; 3]> {
    let mirrored = |by: f64| {
        points.iter().map(|&point| single(point - points[0]) * Vector::new(by as f32, 1.0)).collect()
    };
    // Rapier takes only those that run anticlockwise.
    let mesh = (points.len() > 3)
        .then(|| [1.0, -1.0].into_iter().find_map(|by| TriMesh::from_polygon(mirrored(by))));
    let fan = || (2..points.len() as u32).map(|nth| [0, nth - 1, nth]).collect();
    mesh.flatten().map_or_else(fan, |mesh| mesh.indices().to_vec())
}
