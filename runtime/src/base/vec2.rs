use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

/// A point or a direction in world units: x right, y down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct Vec2 {
    /// To the right.
    pub x: f64,
    /// Downwards.
    pub y: f64,
}

impl Vec2 {
    /// The origin, or no movement.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// The vector with these parts.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The distance from the origin.
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub(crate) const fn splat(both: f64) -> Self {
        Self::new(both, both)
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The same direction at length 1, if it has one.
    pub(crate) fn unit(self) -> Option<Self> {
        let longest = self.x.abs().max(self.y.abs());
        // Scaling first keeps the squares from overflowing.
        (longest > 1e-12).then(|| self / longest).map(|scaled| scaled / scaled.length())
    }

    /// The direction `degrees` clockwise from right. Right angles are exact.
    pub(crate) fn from_degrees(degrees: f64) -> Self {
        match degrees.rem_euclid(360.0) {
            0.0 => Self::new(1.0, 0.0),
            90.0 => Self::new(0.0, 1.0),
            180.0 => Self::new(-1.0, 0.0),
            270.0 => Self::new(0.0, -1.0),
            other => Self::new(libm::cos(other.to_radians()), libm::sin(other.to_radians())),
        }
    }

    /// From 0 up to 360, which the remainder of a tiny negative angle would round to.
    pub(crate) fn degrees(self) -> f64 {
        // Rounded, so that a shot at 30 degrees faces 30 and not 29.999999999999996.
        (libm::atan2(self.y, self.x).to_degrees().rem_euclid(360.0) * 1e9).round() / 1e9 % 360.0
    }

    pub(crate) fn turned(self, degrees: f64) -> Self {
        let by = Self::from_degrees(degrees);
        Self::new(self.x * by.x - self.y * by.y, self.x * by.y + self.y * by.x)
    }
}

impl From<[f64; 2]> for Vec2 {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Vec2> for [f64; 2] {
    fn from(v: Vec2) -> Self {
        [v.x, v.y]
    }
}

impl Add for Vec2 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl SubAssign for Vec2 {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Mul<f64> for Vec2 {
    type Output = Self;

    fn mul(self, by: f64) -> Self {
        Self::new(self.x * by, self.y * by)
    }
}

impl Div<f64> for Vec2 {
    type Output = Self;

    fn div(self, by: f64) -> Self {
        Self::new(self.x / by, self.y / by)
    }
}

impl Neg for Vec2 {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

/// An upright rectangle in world units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// It meets nothing, and adds nothing to a union.
    pub(crate) const NOWHERE: Self =
        Self { min: Vec2::splat(f64::INFINITY), max: Vec2::splat(f64::NEG_INFINITY) };

    /// The rectangle of `size` whose middle is `centre`.
    #[doc(alias = "centered")]
    pub fn centred(centre: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let (centre, half) = (centre.into(), size.into() / 2.0);
        Self { min: centre - half, max: centre + half }
    }

    /// Its middle.
    #[doc(alias = "center")]
    pub fn centre(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// Its width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub(crate) fn grown(self, by: f64) -> Self {
        Self { min: self.min - Vec2::splat(by), max: self.max + Vec2::splat(by) }
    }

    /// The smallest that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Vec2::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Vec2::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        (self.min.x <= other.min.x)
            & (other.max.x <= self.max.x)
            & (self.min.y <= other.min.y)
            & (other.max.y <= self.max.y)
    }
}
