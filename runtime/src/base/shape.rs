use super::{Rect, Vec2};

/// The outline of a body, a zone or an area, about its centre. Shapes never rotate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A circle of this radius.
    Circle(f64),
    /// A box of this width and height.
    Box(Vec2),
}

impl Shape {
    /// Its width and height.
    pub fn size(self) -> Vec2 {
        match self {
            Self::Circle(radius) => Vec2::splat(2.0 * radius),
            Self::Box(size) => size,
        }
    }

    /// The rectangle that holds it when its centre is `at`.
    pub fn bounds(self, at: Vec2) -> Rect {
        Rect::centred(at, self.size())
    }
}
