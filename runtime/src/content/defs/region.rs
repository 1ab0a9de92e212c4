use std::sync::Arc;

use crate::base::{Shape, Vec2};

/// Degrees between the points on an arc.
const ARC_STEP: f64 = 5.0;

/// A `zone` or an `area`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Region {
    /// The region itself, or else the circle that its figure stays within.
    pub bounds: Shape,
    pub figure: Option<Arc<Figure>>,
}

/// A shape that turns with its thing, as it is when that faces right.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Figure {
    pub geometry: Geometry,
    pub offset: Vec2,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Geometry {
    /// A box or a circle.
    Plain(Shape),
    /// `hull` lies just outside its arc.
    Cone {
        radius: f64,
        hull: Vec<Vec2>,
    },
    Beam {
        length: f64,
        width: f64,
    },
    Polygon(Vec<Vec2>),
}

impl Region {
    pub fn upright(shape: Shape) -> Self {
        Self { bounds: shape, figure: None }
    }

    pub fn turning(figure: Figure) -> Self {
        let reach = match figure.geometry {
            Geometry::Plain(Shape::Circle(radius)) => figure.offset.length() + radius,
            _ => figure.outline(f64::INFINITY).into_iter().map(Vec2::length).fold(0.0, f64::max),
        };
        Self { bounds: Shape::Circle(reach), figure: Some(Arc::new(figure)) }
    }
}

impl Geometry {
    pub fn cone(degrees: f64, radius: f64) -> Self {
        let steps = (degrees / ARC_STEP).ceil().max(1.0);
        let (step, edge) = (degrees / steps, |side: f64| Vec2::from_degrees(side * degrees / 2.0) * radius);
        let outside = radius / Vec2::from_degrees(step / 2.0).x;
        let arc = (0..steps as u32)
            .map(|nth| Vec2::from_degrees((f64::from(nth) + 0.5) * step - degrees / 2.0) * outside);
        Self::Cone {
            radius,
            hull: [Vec2::ZERO, edge(-1.0)].into_iter().chain(arc).chain([edge(1.0)]).collect(),
        }
    }
}

impl Figure {
    /// Its corners, or points along its curve. A beam ends at `reach`.
    pub fn outline(&self, reach: f64) -> Vec<Vec2> {
        let corners = |left, right, half: f64| {
            [[left, -half], [right, -half], [right, half], [left, half]].map(Vec2::from)
        };
        let points = match self.geometry {
            Geometry::Plain(Shape::Circle(radius)) => (0..(360.0 / ARC_STEP) as u32)
                .map(|nth| Vec2::from_degrees(f64::from(nth) * ARC_STEP) * radius)
                .collect(),
            Geometry::Plain(Shape::Box(size)) => corners(-size.x / 2.0, size.x / 2.0, size.y / 2.0).into(),
            Geometry::Beam { length, width } => corners(0.0, length.min(reach), width / 2.0).into(),
            Geometry::Cone { hull: ref points, .. } | Geometry::Polygon(ref points) => points.clone(),
        };
        points.into_iter().map(|point| point + self.offset).collect()
    }

    /// Its whole length, if it is a beam.
    pub fn beam(&self) -> Option<f64> {
        if let Geometry::Beam { length, .. } = self.geometry { Some(length) } else { None }
    }
}
