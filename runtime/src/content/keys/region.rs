//! The shape of a `zone` or an `area`.

use super::{About, Form, Key};
use crate::base::{Shape, Value, Vec2, limits};
use crate::content::node::Node;
use crate::content::reader::{Fault, Read, Reader};
use crate::content::{Figure, Geometry, Region};
use crate::vocabulary::scalar;

const BEAM_WIDTH: f64 = 0.1;
/// The keys that each name a shape. A cone's `radius` is its own.
const SHAPES: [&str; 5] = ["cone", "beam", "points", "size", "radius"];

#[derive(Default)]
pub(in crate::content) struct Parts {
    size: Option<Vec2>,
    radius: Option<f64>,
    cone: Option<f64>,
    beam: Option<f64>,
    width: Option<f64>,
    points: Option<Vec<Vec2>>,
    offset: Option<Vec2>,
}

pub(in crate::content) const KEYS: &[Key<Parts>] = keys! { |parts, node, reader|
    "size": Form::Size, "A box.", "" => parts.size = Some(scalar::size(&node.value())?);
    "radius": Form::Number, "A circle; or how far a `cone` reaches.", ""
        => parts.radius = Some(scalar::positive(&node.value(), limits::SIZE / 2.0)?);
    "cone": Form::Number, "A cone of so many degrees in all, centred on the facing.", ""
        => parts.cone = Some(scalar::positive(&node.value(), 360.0)?);
    "beam": Form::Number, "A line of this length, which ends where sight does.", ""
        => parts.beam = Some(scalar::positive(&node.value(), limits::SIZE)?);
    "width": Form::Number, "The width of a `beam`.", "0.1"
        => parts.width = Some(scalar::up_to(&node.value(), limits::SIZE)?);
    "points": Form::List(&Form::Point), "The corners of a polygon, in order.", ""
        => parts.points = Some(polygon(node)?);
    "offset": Form::Point, "Moves it from the thing's centre, before it turns.", "`[0, 0]`"
        => parts.offset = Some(nearby(&node.value())?);
};

/// Whether it takes the place of a shape that is there, rather than changing it.
pub(in crate::content) fn names_a_shape(value: &Value) -> bool {
    value.entries().is_empty() || SHAPES.iter().chain(&["x"]).any(|key| !value.get(key).is_nil())
}

pub(in crate::content) fn read(reader: &mut Reader, node: &Node, inherited: Option<&Region>) -> Read<Region> {
    if node.fields().is_empty() || node.field("x").is_some() {
        return Ok(Region::upright(scalar::shape(&node.value())?));
    }
    let mut parts = Parts::default();
    if !reader.has_no_errors(|reader| reader.apply(KEYS, &mut parts, node, &[])) {
        return Err(Fault::Told);
    }
    let is_part_of_cone = |key: &str| key == "radius" && parts.cone.is_some();
    let mut named = SHAPES.into_iter().filter(|key| !is_part_of_cone(key)).filter_map(|key| node.field(key));
    if let (Some(first), Some(second)) = (named.next(), named.next()) {
        let message = format!("`{}` and `{}` are two shapes; keep one", first.key, second.key);
        return Err(reader.error(&second.key_span, message));
    }
    let geometry = match parts {
        Parts { cone: Some(degrees), radius, .. } => Some(Geometry::cone(
            degrees,
            radius.ok_or("a `cone` needs its `radius`, as in `{ cone = 60, radius = 3 }`")?,
        )),
        Parts { beam: Some(length), .. } => Some(Geometry::Beam { length, width: BEAM_WIDTH }),
        Parts { points: Some(points), .. } => Some(Geometry::Polygon(points)),
        Parts { size, radius, .. } => size.map(Shape::Box).or(radius.map(Shape::Circle)).map(Geometry::Plain),
    };
    let plain = |geometry| Figure { geometry, offset: Vec2::ZERO };
    let kept =
        || inherited.map(|old| old.figure.as_deref().cloned().unwrap_or(plain(Geometry::Plain(old.bounds))));
    let mut figure = (geometry.map(plain).or_else(kept))
        .ok_or("this names no shape; add `size`, `radius`, `cone`, `beam` or `points`")?;
    figure.offset = parts.offset.unwrap_or(figure.offset);
    match (&mut figure.geometry, parts.width) {
        (Geometry::Beam { width, .. }, Some(given)) => *width = given,
        (_, Some(_)) => return Err("only a `beam` has a `width`; for a box, write `size = [w, h]`".into()),
        _ => {}
    }
    Ok(Region::turning(figure))
}

fn nearby(value: &Value) -> Result<Vec2, String> {
    let point = scalar::point(value)?;
    scalar::signed(&Value::number(point.x.abs().max(point.y.abs())), limits::SIZE / 2.0).map(|_| point)
}

fn polygon(node: &Node) -> Result<Vec<Vec2>, String> {
    if node.items().len() > limits::POLYGON_POINTS {
        return Err(format!("this has too many corners: the limit is {}", limits::POLYGON_POINTS));
    }
    let mut points = node.items().iter().map(|item| nearby(&item.value())).collect::<Result<Vec<_>, _>>()?;
    points.dedup();
    // A last point that closes the ring adds nothing.
    points.truncate(points.len() - usize::from(points.len() > 1 && points.first() == points.last()));
    let is_off_the_line = |point: &Vec2| {
        let (along, to) = (points[1] - points[0], *point - points[0]);
        along.x * to.y != along.y * to.x
    };
    if !points.iter().skip(2).any(is_off_the_line) {
        return Err(
            "a polygon needs three corners that are not on one line, as in `[[0, 0], [2, -1], [2, 1]]`"
                .into(),
        );
    }
    Ok(points)
}
