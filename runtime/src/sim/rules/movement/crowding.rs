//! How a walker gets out of what it is left in.

use smallvec::SmallVec;

use crate::base::Vec2;
use crate::physics::{self, Barrier, Blocker, Pair, Trip, Walls};
use crate::sim::world::{Step, World};

/// So many solid actors around it are a crowd.
const CROWD: usize = 3;
/// The share of its overlaps by which one in a crowd gives way in a tick. Its neighbours do the same.
/// With many of them it is less, or it would shiver.
const GIVE: f64 = 0.5;
/// Turns that never repeat, for parting those who stand on one spot.
const GOLDEN_ANGLE: f64 = 137.507_764;

/// The trip of a solid actor who is wedged in a crowd, and so cannot walk.
pub(super) fn jam(step: &Step, solids: &[Blocker]) -> Option<Trip> {
    if !step.solid || !step.traits.walks || solids.len() < CROWD {
        return None;
    }
    let is_on_it =
        |other: &&Blocker| other.walks && Pair::new(step.shape, other.shape).overlaps(step.from - other.from);
    solids.iter().filter(is_on_it).nth(CROWD - 1)?;
    let ahead = solids.iter().filter(is_on_it).find(|other| (other.from - step.from).dot(step.by) > 0.0)?;
    Some(Trip { hits: [ahead.id].into(), ..Trip::unhindered(step.from, step.from) })
}

/// Where it ends up from `at`, and whether it still overlaps something there. `solids` are those around it.
pub(super) fn make_way(world: &mut World, step: &Step, at: Vec2, solids: &[Blocker]) -> (Vec2, bool) {
    let shape = step.shape;
    let overlaps = |solid: &Blocker| Pair::new(shape, solid.shape).overlaps(at - solid.from);
    let around: SmallVec<[Blocker; 16]> =
        solids.iter().map(|solid| solid.at_rest()).filter(overlaps).collect();
    let is_embedded = !world.terrain().admits(shape, at) || !around.iter().all(|solid| solid.walks);
    let mut neighbours = || world.standing_within(shape.bounds(at).grown(shape.size().length()), step.id);
    let has_room = around.len() < CROWD && neighbours().iter().filter(|other| other.walks).count() < CROWD;
    let terrain = world.terrain();
    if has_room {
        let standing = |rect| world.solids_within(rect, step.id).into_iter().map(Blocker::at_rest).collect();
        if let Some(free) = physics::nearest_free(shape, at, terrain, standing) {
            return (free, false);
        }
        if around.iter().all(|solid| !solid.walks) {
            return (at, true);
        }
    }
    if is_embedded {
        // Out of walls and fixtures comes first, even if that is into a crowd.
        return (
            physics::nearest_free(shape, at, terrain, |rect| world.fixtures_within(rect)).unwrap_or(at),
            true,
        );
    }

    // In a crowd there may be no free place at all, so it looks for none: it gives way to them.
    let aside = Vec2::from_degrees(step.id.get() as f64 * GOLDEN_ANGLE);
    let way_out = |other: &Blocker| {
        let pair = Pair::new(shape, other.shape);
        pair.way_out(if at == other.from { aside * 1e-9 } else { at - other.from })
    };
    let push = around.iter().map(way_out).fold(Vec2::ZERO, |sum, way| sum + way);
    let push = push * GIVE.min(1.0 / (around.len() as f64).sqrt());
    let push = push * (shape.size().length() / push.length()).min(1.0);
    let reach = shape.bounds(at).grown(push.length());
    let fixtures = world.fixtures_within(reach);
    let walls = Walls { terrain, barrier: Barrier::WallsAndWater, after: 0.0 };
    (physics::travel(shape, at, push, &fixtures, walls, true).trajectory.to, true)
}
