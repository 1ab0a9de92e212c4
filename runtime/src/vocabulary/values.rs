//! Arguments, once they have been checked.

use crate::base::{Name, ThingId, Ticks, Vec2};

/// Red, green, blue and alpha, in sRGB and not premultiplied.
pub type Color = [u8; 4];

/// A number that is settled when its verb runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Amount {
    Exact(f64),
    /// Whole numbers, both ends included.
    Between(u64, u64),
    /// Of the victim's maximum health.
    Percent(f64),
}

/// A verb's duration: from `least` to `most` ticks, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub least: Ticks,
    pub most: Ticks,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spot {
    Point(Vec2),
    Thing(ThingId),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Destination {
    At(Spot),
    /// The nearest other thing with this tag.
    Tagged(Name),
}

/// What a status does to one stat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Modifier {
    pub add: f64,
    pub mul: f64,
    pub set: Option<f64>,
}

impl Modifier {
    pub const NEUTRAL: Self = Self { add: 0.0, mul: 1.0, set: None };
}

/// Where on the screen an item of the HUD lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Corner {
    /// Among others, at one of nine places: the column and the row, each from 0 to 2.
    Stack(u8, u8),
    /// As shares of the width and the height.
    At(Vec2),
}
