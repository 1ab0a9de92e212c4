//! Where Tiled puts an object or a tile, and what its shape covers. All is in pixels.

use tiled::{FillMode, LayerTile, ObjectAlignment, ObjectData, ObjectShape, TileRenderSize, Tileset};

use super::xml::WrittenObject;
use super::{decimal, pixels, whole};
use crate::base::Vec2;

/// Corners of the polygon that stands for an ellipse.
const ROUND_CORNERS: u32 = 128;

/// A box that is mirrored left to right, and then turned clockwise about its centre.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub centre: Vec2,
    pub size: Vec2,
    pub mirrored: bool,
    pub degrees: f64,
}

impl Pose {
    /// A layer's tile of `source` pixels, from the top left corner of its `cell`.
    pub fn of_tile(tile: &LayerTile, source: Vec2, cell: Vec2) -> Self {
        let size = if tile.get_tileset().tile_render_size == TileRenderSize::Grid { cell } else { source };
        let turned = if tile.flip_d { Vec2::new(size.y, size.x) } else { size };
        // A tile larger than the grid stands on its cell's bottom left corner.
        let centre = Vec2::new(turned.x / 2.0, cell.y - turned.y / 2.0);
        let upright = Self { centre, size, mirrored: false, degrees: 0.0 };
        upright.filled(tile.get_tileset(), source).flipped(tile.flip_d, tile.flip_h, tile.flip_v)
    }

    /// Where a tile of `source` pixels lies in this box.
    pub fn filled(self, tileset: &Tileset, source: Vec2) -> Self {
        let mut scale = Vec2::new(self.size.x / source.x, self.size.y / source.y);
        if tileset.fill_mode == FillMode::PreserveAspectFit {
            scale = Vec2::splat(scale.x.min(scale.y));
        }
        let shift = stretched(whole(tileset.offset_x, tileset.offset_y), scale);
        Self { centre: self.centre + shift.turned(self.degrees), size: stretched(source, scale), ..self }
    }

    /// With Tiled's three flips.
    pub fn flipped(self, diagonal: bool, across: bool, down: bool) -> Self {
        let degrees = match (diagonal, across, down) {
            (false, _, false) => 0.0,
            (false, _, true) => 180.0,
            (true, true, _) => 90.0,
            (true, false, _) => 270.0,
        };
        Self {
            mirrored: diagonal ^ across ^ down,
            degrees: (self.degrees + degrees).rem_euclid(360.0),
            ..self
        }
    }

    /// Where its right side looks, in degrees.
    pub fn facing(&self) -> f64 {
        (self.degrees + if self.mirrored { 180.0 } else { 0.0 }).rem_euclid(360.0)
    }

    /// The outlines of a tile's collision shapes, once its `source` pixels lie here.
    pub fn collision(&self, shapes: &[ObjectData], source: Vec2) -> Vec<Vec<Vec2>> {
        let scale = Vec2::new(
            self.size.x / source.x * if self.mirrored { -1.0 } else { 1.0 },
            self.size.y / source.y,
        );
        let place = |point: Vec2| self.centre + stretched(point - source / 2.0, scale).turned(self.degrees);
        let outline = |shape| Figure::of(shape, None, Vec2::ZERO).outline().into_iter().map(place).collect();
        shapes.iter().filter(|shape| !matches!(shape.shape, ObjectShape::Point(..))).map(outline).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Point,
    Rectangle,
    Ellipse,
    Capsule,
    Polygon,
    Polyline,
    /// A tile or a text.
    Picture,
}

/// An object's shape.
pub(super) struct Figure {
    pub form: Form,
    /// The object's own x and y, about which it turns.
    pub origin: Vec2,
    /// Of no size, and at the origin, for a point, a polygon or a polyline.
    pub pose: Pose,
    /// Those of a polygon or a polyline, on the map.
    pub points: Vec<Vec2>,
}

impl Figure {
    pub fn of(object: &ObjectData, written: Option<&WrittenObject>, offset: Vec2) -> Self {
        let (form, (width, height), points) = match &object.shape {
            ObjectShape::Rect { width, height } => (Form::Rectangle, (*width, *height), &[][..]),
            ObjectShape::Ellipse { width, height } => (Form::Ellipse, (*width, *height), &[][..]),
            ObjectShape::Capsule { width, height } => (Form::Capsule, (*width, *height), &[][..]),
            ObjectShape::Text { width, height, .. } => (Form::Picture, (*width, *height), &[][..]),
            ObjectShape::Polygon { points } => (Form::Polygon, (0.0, 0.0), &points[..]),
            ObjectShape::Polyline { points } => (Form::Polyline, (0.0, 0.0), &points[..]),
            ObjectShape::Point(..) => (Form::Point, (0.0, 0.0), &[][..]),
        };
        let read = [object.x, object.y, width, height, object.rotation];
        let [x, y, width, height, degrees] = std::array::from_fn(|nth| {
            let exact = written.and_then(|written| written.numbers[nth]).filter(|_| read[nth] != 0.0);
            exact.unwrap_or_else(|| decimal(read[nth]))
        });
        let (origin, size) = (Vec2::new(x, y) + offset, Vec2::new(width, height));
        let exact = written.and_then(|written| written.points.clone());
        let points = exact.unwrap_or_else(|| points.iter().map(|&(x, y)| pixels(x, y)).collect());
        Self {
            form: if form == Form::Rectangle && size == Vec2::ZERO { Form::Point } else { form },
            origin,
            pose: Pose { centre: origin + (size / 2.0).turned(degrees), size, mirrored: false, degrees },
            points: points.into_iter().map(|point| origin + point.turned(degrees)).collect(),
        }
    }

    /// As that of a tile of `source` pixels.
    pub fn pictured(self, tileset: &Tileset, source: Vec2) -> Self {
        let Vec2 { x, y } = self.pose.size;
        let size = Vec2::new(if x == 0.0 { source.x } else { x }, if y == 0.0 { source.y } else { y });
        // How far along the box, from its top left corner, the origin lies.
        let along = match tileset.object_alignment {
            ObjectAlignment::TopLeft => [0.0, 0.0],
            ObjectAlignment::Top => [0.5, 0.0],
            ObjectAlignment::TopRight => [1.0, 0.0],
            ObjectAlignment::Left => [0.0, 0.5],
            ObjectAlignment::Center => [0.5, 0.5],
            ObjectAlignment::Right => [1.0, 0.5],
            ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => [0.0, 1.0],
            ObjectAlignment::Bottom => [0.5, 1.0],
            ObjectAlignment::BottomRight => [1.0, 1.0],
        };
        let centre = self.origin + stretched(size, Vec2::splat(0.5) - along.into()).turned(self.pose.degrees);
        Self { form: Form::Picture, pose: Pose { centre, size, ..self.pose }, ..self }
    }

    /// The corners of what it covers. A point and a polyline have none.
    pub fn outline(&self) -> Vec<Vec2> {
        let Pose { centre, size, degrees, .. } = self.pose;
        let (half, place) = (size / 2.0, |point: Vec2| centre + point.turned(degrees));
        let round =
            (0..ROUND_CORNERS).map(|nth| Vec2::from_degrees(f64::from(nth * 360) / f64::from(ROUND_CORNERS)));
        match self.form {
            Form::Point | Form::Polyline => Vec::new(),
            Form::Polygon => self.points.clone(),
            Form::Rectangle | Form::Picture => [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|to| place(stretched(half, to.into())))
                .into(),
            Form::Ellipse => round.map(|to| place(stretched(half, to))).collect(),
            Form::Capsule => {
                let radius = half.x.min(half.y);
                let end =
                    |to: Vec2| stretched(half - Vec2::splat(radius), Vec2::new(to.x.signum(), to.y.signum()));
                round.map(|to| place(end(to) + to * radius)).collect()
            }
        }
    }
}

fn stretched(size: Vec2, by: Vec2) -> Vec2 {
    Vec2::new(size.x * by.x, size.y * by.y)
}
