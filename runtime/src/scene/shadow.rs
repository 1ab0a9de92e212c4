//! What is drawn for a shape that is `in_sight` ends where sight does.

use super::Draw;
use crate::sim::World;
use crate::vocabulary::Spot;
use crate::{Rect, ThingId, Vec2};

/// An outline is tried at points this far apart, or else at so many along each edge.
const STEP: f64 = 0.05;
const MOST_STEPS: f64 = 64.0;
/// A sprite is tried along so many rays, and cut on a grid with at most so many squares a side.
const RAYS: usize = 360;
const SQUARES: u32 = 64;

/// How much of the line from its centre to a point it can see.
fn share_seen(world: &World, id: ThingId, point: Vec2) -> f64 {
    world.raycast(Spot::Thing(id), point, None).map_or(1.0, |hit| hit.share)
}

/// The outline, drawn in towards the thing wherever something is in the way.
pub(super) fn cut_outline(world: &World, id: ThingId, corners: &[Vec2]) -> Vec<Vec2> {
    let (at, mut points) = (world.position(id).unwrap_or_default(), Vec::new());
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let steps = ((to - from).length() / STEP).ceil().clamp(1.0, MOST_STEPS);
        let along = |nth: u32| from + (to - from) * (f64::from(nth) / steps);
        let shares = Vec::from_iter((0..steps as u32).map(|nth| share_seen(world, id, along(nth))));
        let needed = if shares.iter().all(|&share| share == 1.0) { 1 } else { shares.len() };
        points.extend((0..).zip(&shares[..needed]).map(|(nth, &share)| at + (along(nth) - at) * share));
    }
    points.dedup_by(|a, b| (*a - *b).length() < 1e-3);
    if points.len() < 3 { vec![at; 3] } else { points }
}

/// The parts of a turned image that the thing can see, as few rectangles.
pub(super) fn cut_image(world: &World, id: ThingId, whole: Draw, draws: &mut Vec<Draw>) {
    let (&Draw::Image { ref image, source, rect, mirrored, degrees, tint }, Some(at)) =
        (&whole, world.position(id))
    else {
        return draws.push(whole);
    };
    let [left, top, width, height] = source;
    let place = |x: f64, y: f64| {
        let Vec2 { x: across, y: down } = rect.size();
        let from_centre =
            Vec2::new(across * (x / f64::from(width) - 0.5), down * (y / f64::from(height) - 0.5));
        rect.centre() + from_centre.turned(degrees)
    };
    let (far, mut depths) = ((rect.centre() - at).length() + rect.size().length(), [None; RAYS]);
    let mut is_seen = |x: u32, y: u32| {
        let line = place(f64::from(x) + 0.5, f64::from(y) + 0.5) - at;
        let ray = (line.degrees() / 360.0 * RAYS as f64).round() as usize % RAYS;
        let end = at + Vec2::from_degrees(ray as f64 * 360.0 / RAYS as f64) * far;
        line.length() <= *depths[ray].get_or_insert_with(|| far * share_seen(world, id, end))
    };
    // Each is its left, top, right and bottom in pixels. One grows down while the rows below are as wide.
    let (mut parts, [wide, high]) =
        (Vec::<[u32; 4]>::new(), [width, height].map(|side| side.div_ceil(SQUARES)));
    for y in (0..height).step_by(high as usize) {
        let row = Vec::from_iter(
            (0..width).step_by(wide as usize).map(|x| (x, is_seen(x + wide / 2, y + high / 2))),
        );
        for run in row.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
            let (from, to, bottom) =
                (run[0].0, (run[run.len() - 1].0 + wide).min(width), (y + high).min(height));
            match parts.iter_mut().rfind(|part| (part[0], part[2], part[3]) == (from, to, y)) {
                Some(above) => above[3] = bottom,
                None => parts.push([from, y, to, bottom]),
            }
        }
    }
    draws.extend(parts.into_iter().map(|[x, y, right, bottom]| {
        let centre = place(f64::from(x + right) / 2.0, f64::from(y + bottom) / 2.0);
        let share = |part: u32, all: u32| f64::from(part) / f64::from(all);
        let size = [rect.size().x * share(right - x, width), rect.size().y * share(bottom - y, height)];
        let (source, rect) = ([left + x, top + y, right - x, bottom - y], Rect::centred(centre, size));
        Draw::Image { image: image.clone(), source, rect, mirrored, degrees, tint }
    }));
}
