//! Swept movement among solids and tiles.

use smallvec::SmallVec;

use super::{Barrier, Pair, SLOP, Terrain, Trajectory};
use crate::base::{Shape, ThingId, Vec2};

const SLIDES: usize = 4;
/// A body may be squeezed out from between two surfaces this many times as fast as they move, and is else pinned.
pub(crate) const SQUEEZE: f64 = 4.0;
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
    /// It is an actor, which makes way, and no fixture.
    pub walks: bool,
}

impl Blocker {
    /// Standing where its step ends.
    pub fn at_rest(self) -> Self {
        Self { from: self.from + self.step, step: Vec2::ZERO, ..self }
    }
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
    /// The way that the last of those faces.
    pub normal: Vec2,
}

impl Trip {
    pub fn unhindered(from: Vec2, to: Vec2) -> Self {
        Self { trajectory: Trajectory::straight(from, to), hits: SmallVec::new(), normal: Vec2::ZERO }
    }

    /// Ends it at `time`, against a thing.
    pub fn stop_at(&mut self, time: f64, against: ThingId) {
        let path = &mut self.trajectory;
        path.to = path.at(time);
        path.bends.retain(|&(when, _)| when < time);
        if path.bends.is_empty() {
            self.hits.clear();
        }
        path.bends.push((time, path.to));
        self.hits.push(Some(against));
    }
}

pub(super) struct Collision {
    /// Which of several comes first.
    rank: f64,
    /// The share of the step at which the bodies touch.
    pub share: f64,
    normal: Vec2,
    pub by: Blocker,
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
    let mut last: Option<Surface> = None;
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
        trip.normal = hit.normal;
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
        let surface = Surface { normal: hit.normal, velocity: shove };
        if let Some(other) = last.replace(surface).filter(|other| other.is_entered_at(velocity)) {
            velocity = surface.squeeze(other).unwrap_or(velocity);
        }
    }
    trip
}

/// What a sliding body is up against.
#[derive(Clone, Copy)]
struct Surface {
    normal: Vec2,
    velocity: Vec2,
}

impl Surface {
    fn is_entered_at(self, velocity: Vec2) -> bool {
        (velocity - self.velocity).dot(self.normal) < 0.0
    }

    /// The velocity that keeps a body against both, if one of them moves and leaves it a way out.
    fn squeeze(self, other: Self) -> Option<Vec2> {
        let (a, b) = (self.normal, other.normal);
        let (p, q) = (self.velocity.dot(a), other.velocity.dot(b));
        let velocity = Vec2::new(p * b.y - q * a.y, q * a.x - p * b.x) / (a.x * b.y - a.y * b.x);
        (velocity.length() < SQUEEZE * self.velocity.length().max(other.velocity.length()))
            .then_some(velocity)
    }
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

pub(super) fn collide(body: Shape, from: Vec2, step: Vec2, by: Blocker) -> Option<Collision> {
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
