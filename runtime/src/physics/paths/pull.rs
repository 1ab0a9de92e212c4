//! From a row of places to a few straight legs, as if a string along them were pulled taut.

use super::field::Trail;
use super::surroundings::{Surroundings, Weight};
use super::{Request, Way};
use crate::base::Vec2;

/// How far from the corner of a wall a leg turns.
const BERTH: f64 = 0.05;
/// A leg skips no more corners of the trail than this, as each makes it a longer line to check.
const MOST_SKIPPED: usize = 24;

/// A place where the trail turns or its ground changes, with the least weight since the one before.
type Corner = (Vec2, Weight);

/// `slack` is how far the body can shift from a place of the lattice.
pub(super) fn taut(around: &Surroundings, slack: Vec2, request: &Request, mut trail: Trail) -> Way {
    let (from, end_from) = (request.from, |at| request.goal.approach(around.body, at));
    if let Some(first) = trail.places.iter().position(|&at| end_from(at) == at) {
        trail.places.truncate(first + 1);
        trail.is_whole = true;
    }
    let corners = corners(around, from, &trail.places);
    let (mut legs, mut at, mut next) = (Vec::<Corner>::new(), from, 0);
    let mut last_weight = corners.last().map_or(0, |corner| corner.1);
    while next < corners.len() {
        let (mut to, mut least) = (next, corners[next].1);
        while let Some(&(further, weight)) = corners.get(to + 1)
            && to < next + MOST_SKIPPED
            && around.is_straight(at, further, least.min(weight))
        {
            (to, least) = (to + 1, least.min(weight));
        }
        if trail.is_whole && to + 1 == corners.len() && around.is_straight(at, end_from(at), least) {
            last_weight = least;
            break;
        }
        (at, next) = (corners[to].0, to + 1);
        legs.push((at, least));
    }

    let shift = Vec2::new((slack.x - BERTH).max(0.0), (slack.y - BERTH).max(0.0));
    for nth in (0..legs.len()).filter(|_| shift != Vec2::ZERO) {
        let (before, (at, weight)) = (nth.checked_sub(1).map_or(from, |nth| legs[nth].0), legs[nth]);
        let onward = legs.get(nth + 1).copied();
        let after = |at| onward.or(trail.is_whole.then(|| (end_from(at), last_weight)));
        let Some((a, b)) = (before - at).unit().zip(after(at).and_then(|(to, _)| (to - at).unit())) else {
            continue;
        };
        let inward = at + Vec2::new(shift.x.copysign(a.x + b.x), shift.y.copysign(a.y + b.y));
        let length = |at: Vec2| (before - at).length() + after(at).map_or(0.0, |(to, _)| (to - at).length());
        if length(inward) < length(at)
            && around.is_straight(before, inward, weight)
            && after(inward).is_some_and(|(to, weight)| around.is_straight(inward, to, weight))
        {
            legs[nth].0 = inward;
        }
    }
    let points = Vec::from_iter(legs.into_iter().map(|(at, _)| at));
    let walked: f64 = [from].iter().chain(&points).zip(&points).map(|(&a, &b)| (b - a).length()).sum();
    Way { points, beyond: if trail.is_whole { 0.0 } else { (trail.length - walked).max(BERTH) } }
}

fn corners(around: &Surroundings, from: Vec2, places: &[Vec2]) -> Vec<Corner> {
    let mut corners = Vec::<Corner>::with_capacity(places.len() / 2);
    let (mut last, mut heading) = ((from, around.weight_at(from)), None);
    for &at in places {
        let (step, weight) = (at - last.0, around.weight_at(at));
        let least = weight.min(last.1);
        match corners.last_mut() {
            Some(corner)
                if corner.1 == least
                    && heading.is_some_and(|old: Vec2| (old - step).dot(old - step) < 1e-12) =>
            {
                corner.0 = at;
            }
            _ => corners.push((at, least)),
        }
        (last, heading) = ((at, weight), Some(step));
    }
    corners
}
