//! What can be seen from where.

use super::World;
use crate::base::{Rect, Shape, ThingId, Vec2};
use crate::physics::{Pair, SLOP};
use crate::vocabulary::Spot;

/// A thin body rather than a point, so that no sight slips between two things that touch.
const RAY: Shape = Shape::Circle(4.0 * SLOP);
/// A long line is looked along in pieces of this length, or else in so many, and not by the box round it all.
const PIECE: f64 = 8.0;
const MOST_PIECES: f64 = 64.0;

impl World {
    /// Whether neither a wall nor a thing that blocks sight lies between the two.
    pub fn in_sight(&self, a: Spot, b: Spot) -> bool {
        let is_end = |id| [a, b].contains(&Spot::Thing(id));
        self.locate(a).zip(self.locate(b)).is_some_and(|(from, to)| self.is_clear(from, to, is_end))
    }

    /// Whether sight gets from one point to another, if the things that it `passes` do not count.
    pub(in crate::sim) fn is_clear(&self, from: Vec2, to: Vec2, passes: impl Fn(ThingId) -> bool) -> bool {
        // As with a wall, the solid that an end is set in does not count. Smoke hides those within it.
        let holds_an_end = |id| {
            let holds = |(body, at)| [from, to].iter().any(|&end| Pair::of(body).meets(end - at));
            self.is_solid(id) && self.outline(id).is_some_and(holds)
        };
        self.terrain.in_sight(from, to)
            && self.first_screen(from, to, |id| passes(id) || holds_an_end(id)).is_none()
    }

    /// The first thing on a line that blocks sight, with the share of the line that comes before it.
    pub(in crate::sim) fn first_screen(
        &self,
        from: Vec2,
        to: Vec2,
        passes: impl Fn(ThingId) -> bool,
    ) -> Option<(f64, ThingId)> {
        let line = to - from;
        let pieces = (line.length() / PIECE).ceil().clamp(1.0, MOST_PIECES);
        (0..pieces as u32).find_map(|piece| {
            let (start, step) = (from + line * (f64::from(piece) / pieces), line / pieces);
            let mut first: Option<(f64, ThingId)> = None;
            let meet = |id| {
                let Some((body, at)) = self.outline(id) else { return };
                let pair = Pair::new(RAY, body);
                let share = if pair.meets(start - at) { Some(0.0) } else { pair.impact(start - at, step) };
                if let Some(share) = share.filter(|&share| first.is_none_or(|first| (share, id) < first)) {
                    first = if passes(id) { first } else { Some((share, id)) };
                }
            };
            let around: Rect = RAY.bounds(start).union(RAY.bounds(start + step));
            self.space.index().having(|profile| profile.roles.opaque, around, meet);
            first.map(|(share, id)| ((f64::from(piece) + share) / pieces, id))
        })
    }
}
