//! What can be seen from where.

use super::World;
use crate::base::{Name, Rect, Shape, ThingId, Vec2};
use crate::physics::{Pair, SLOP};
use crate::vocabulary::Spot;

/// A thin body rather than a point, so that no sight slips between two things that touch.
const RAY: Shape = Shape::Circle(4.0 * SLOP);
/// A long line is looked along in pieces of this length, or else in so many, and not by the box round it all.
const PIECE: f64 = 8.0;
const MOST_PIECES: f64 = 64.0;

/// What a line runs into.
pub(crate) struct Sighting {
    /// None for a wall.
    pub thing: Option<ThingId>,
    /// How much of the line comes before it.
    pub share: f64,
    /// The way that it faces there.
    pub normal: Vec2,
}

impl World {
    /// The first wall, thing that blocks sight, or living thing with the tag. The `from` thing is none of them.
    pub fn raycast(&self, from: Spot, to: Vec2, tag: Option<&Name>) -> Option<Sighting> {
        let (start, is_own) = (self.locate(from)?, |id| from == Spot::Thing(id));
        let end = self.end_of_sight(start, to, is_own);
        let last = start + (to - start) * end.as_ref().map_or(1.0, |hit| hit.share);
        let near = tag.map(|tag| {
            self.tagged_near(RAY.bounds(start).union(RAY.bounds(last)), std::slice::from_ref(tag))
        });
        let tagged =
            near.into_iter().flatten().filter(|&id| !is_own(id) && self.is_alive(id)).filter_map(|id| {
                let (body, at) = self.body_at(id)?;
                let pair = Pair::of(body);
                let share =
                    if pair.meets(start - at) { Some(0.0) } else { pair.impact(start - at, to - start) };
                self.sighting(id, start, to, share?)
            });
        end.into_iter().chain(tagged).min_by(|a, b| a.share.total_cmp(&b.share))
    }

    /// Where sight along a line ends. The wall or the solid that it starts in does not count.
    pub(super) fn end_of_sight(
        &self,
        from: Vec2,
        to: Vec2,
        passes: impl Fn(ThingId) -> bool,
    ) -> Option<Sighting> {
        let wall =
            self.terrain.first_wall(from, to).map(|(share, normal)| Sighting { thing: None, share, normal });
        let open = wall.as_ref().map_or(1.0, |wall| wall.share);
        let holds_start = |id| {
            self.is_solid(id) && self.body_at(id).is_some_and(|(body, at)| Pair::of(body).meets(from - at))
        };
        let occluder =
            self.first_occluder(from, from + (to - from) * open, |id| passes(id) || holds_start(id));
        occluder
            .and_then(|(share, id)| self.sighting(id, from, to, share * open))
            .filter(|hit| hit.share <= open)
            .or(wall)
    }

    fn sighting(&self, id: ThingId, from: Vec2, to: Vec2, share: f64) -> Option<Sighting> {
        let (body, at) = self.body_at(id)?;
        let (share, normal) = Pair::of(body).surface(from - at, to - from, share);
        Some(Sighting { thing: Some(id), share, normal })
    }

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
            self.is_solid(id) && self.body_at(id).is_some_and(holds)
        };
        self.terrain.in_sight(from, to)
            && self.first_occluder(from, to, |id| passes(id) || holds_an_end(id)).is_none()
    }

    /// The first thing on a line that blocks sight, with the share of the line that comes before it.
    pub(in crate::sim) fn first_occluder(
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
                let Some((body, at)) = self.body_at(id) else { return };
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
