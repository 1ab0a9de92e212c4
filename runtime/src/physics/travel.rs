//! Swept movement among solids and tiles.

use smallvec::SmallVec;

use super::{Barrier, Pair, SLOP, Terrain, Trajectory};
use crate::base::{Shape, ThingId, Vec2};

const SLIDES: usize = 4;
/// A long move looks at the map this many tiles at a time, and stops at the first that it hits.
const TILES_AT_A_TIME: f64 = 4.0;
/// Puts a corner this far behind the face next to it, so that nothing snags on the seam between two solids.
const CORNER_DELAY: f64 = SLOP / 10.0;

/// A solid thing, or a tile, and how it moves this tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blocker {
    pub id: Option<ThingId>,
    pub shape: Shape,
    pub from: Vec2,
    pub step: Vec2,
}

/// How the map acts on one move.
#[derive(Clone, Copy)]
pub(crate) struct Walls<'a> {
    pub terrain: &'a Terrain,
    pub barrier: Barrier,
    /// The share of the move that passes before the map counts.
    pub after: f64,
}

pub(crate) struct Trip {
    pub trajectory: Trajectory,
    /// What it ran into; `None` is the map.
    pub hits: SmallVec<[Option<ThingId>; 1]>,
}

impl Trip {
    pub fn unhindered(from: Vec2, to: Vec2) -> Self {
        Self { trajectory: Trajectory::straight(from, to), hits: SmallVec::new() }
    }
}

pub(super) struct Collision {
    /// Which of several comes first.
    rank: f64,
    /// The share of the step at which the bodies touch.
    share: f64,
    normal: Vec2,
    by: Blocker,
}

/// Moves `body` by `step` until it hits something; then slides it along, or leaves it there.
/// A solid that moves into a sliding body shoves it.
pub(crate) fn travel(
    body: Shape,
    from: Vec2,
    step: Vec2,
    solids: &[Blocker],
    walls: Walls,
    slides: bool,
) -> Trip {
    let mut trip = Trip::unhindered(from, from);
    if walls.after == 0.0 && walls.terrain.is_beyond_map(from) {
        trip.hits.extend((step != Vec2::ZERO).then_some(None));
        return trip;
    }
    let (mut now, mut velocity) = (0.0, step);
    for _ in 0..SLIDES {
        let (at, left) = (trip.trajectory.to, 1.0 - now);
        let moved_on = |solid: &Blocker| Blocker {
            from: solid.from + solid.step * now,
            step: solid.step * left,
            ..*solid
        };
        let on_things = solids.iter().filter_map(|solid| collide(body, at, velocity * left, moved_on(solid)));
        let Some(hit) = earliest(on_things.chain(walls.collide(body, at, velocity * left))) else {
            trip.trajectory.to = at + velocity * left;
            break;
        };
        trip.trajectory.to = at + velocity * (left * hit.share);
        now += left * hit.share;
        trip.trajectory.bends.push((now, trip.trajectory.to));
        if !trip.hits.contains(&hit.by.id) {
            trip.hits.push(hit.by.id);
        }
        if !slides || now >= 1.0 {
            break;
        }
        let shove = hit.by.step / left;
        velocity = velocity - hit.normal * (velocity - shove).dot(hit.normal);
        // Sliding never takes it backwards: in a wedge that would make it shiver.
        if shove == Vec2::ZERO && velocity.dot(step) < 0.0 {
            velocity = Vec2::ZERO;
        }
    }
    trip
}

impl Walls<'_> {
    fn collide(self, body: Shape, from: Vec2, step: Vec2) -> Option<Collision> {
        let rest = 1.0 - self.after;
        let hit = first_tile(self.terrain, self.barrier, body, from + step * self.after, step * rest)?;
        Some(Collision { rank: self.after + hit.rank * rest, share: self.after + hit.share * rest, ..hit })
    }
}

pub(super) fn first_tile(
    terrain: &Terrain,
    barrier: Barrier,
    body: Shape,
    from: Vec2,
    step: Vec2,
) -> Option<Collision> {
    if terrain.map.is_none() || step == Vec2::ZERO {
        return None;
    }
    let pieces = (step.length() / (TILES_AT_A_TIME * terrain.tile_size)).ceil().clamp(1.0, 1e4) as u32;
    (0..pieces).find_map(|piece| {
        let [start, end] = [piece, piece + 1].map(|n| f64::from(n) / f64::from(pieces));
        let swept = body.bounds(from + step * start).union(body.bounds(from + step * end));
        let hit =
            earliest(terrain.blockers(swept, barrier).filter_map(|tile| collide(body, from, step, tile)))?;
        (hit.share <= end).then_some(hit)
    })
}

fn earliest(hits: impl Iterator<Item = Collision>) -> Option<Collision> {
    hits.min_by(|a, b| a.rank.total_cmp(&b.rank).then(a.by.id.cmp(&b.by.id)))
}

fn collide(body: Shape, from: Vec2, step: Vec2, by: Blocker) -> Option<Collision> {
    let pair = Pair::new(body, by.shape);
    let (offset, step) = (from - by.from, step - by.step);
    let sunk = pair.grown(-SLOP).impact(offset, step)?;
    let apart = pair.separation(offset + step * sunk);
    let closing = -apart.normal.dot(step);
    (closing > 0.0).then(|| Collision {
        rank: sunk + if apart.at_corner { CORNER_DELAY / step.length() } else { 0.0 },
        share: (sunk + apart.distance / closing).clamp(0.0, 1.0),
        normal: apart.normal,
        by,
    })
}
