//! A solid mover shoves the actors in its way, and stops at one who has nowhere to go.

use super::collision::{is_inside, solids_around};
use crate::base::Vec2;
use crate::physics::{self, Barrier, Blocker, Pair, SLOP, Trajectory, Trip, Walls};
use crate::sim::world::{Step, World};

/// A pinned actor leaves the mover room for less than this.
const LEAST_ADVANCE: f64 = 10.0 * SLOP;
/// How far the solids that moved earlier in the tick may have shoved someone towards it.
const OTHERS_SHOVE: f64 = 0.5;

/// Ends the mover's trip where it would pin someone.
pub(super) fn stop_short(world: &World, mover: &Step, trip: &mut Trip) {
    let length = (trip.trajectory.to - mover.from).length();
    if length == 0.0 {
        return;
    }
    let near = world.shovable_within(trip.trajectory.bounds(mover.shape).grown(length.max(OTHERS_SHOVE)));
    let actors =
        Vec::from_iter(near.into_iter().map(|actor| (actor, shoved(world, &actor, None).trajectory)));
    let pinned_by = |time: f64| {
        let step = trip.trajectory.at(time) - mover.from;
        let mover = Blocker {
            id: Some(mover.id),
            shape: mover.shape,
            from: mover.from,
            step,
            walks: mover.traits.walks,
        };
        actors
            .iter()
            .find(|(actor, so_far)| is_pinned(world, actor, so_far, mover))
            .map(|(actor, _)| actor.id)
    };
    let Some(mut actor) = pinned_by(1.0) else { return };
    let (mut free, mut pinned) = (0.0, 1.0);
    let mut time = (LEAST_ADVANCE / length).min(1.0);
    loop {
        match pinned_by(time) {
            Some(first) => (actor, pinned) = (first, time),
            None => free = time,
        }
        if free == 0.0 || (pinned - free) * length < SLOP {
            break;
        }
        time = (free + pinned) / 2.0;
    }
    trip.stop_at(free, actor);
}

/// `so_far` is how the solids that moved earlier in the tick shove the actor.
fn is_pinned(world: &World, actor: &Step, so_far: &Trajectory, mover: Blocker) -> bool {
    let (pair, offset) = (Pair::new(actor.shape, mover.shape), actor.from - mover.from);
    let path = Trajectory::straight(mover.from, mover.from + mover.step);
    // Only being driven deeper counts, for one who overlaps it already.
    let sunk = pair.grown(-(pair.depth(offset) + SLOP / 10.0).max(1.5 * SLOP));
    let is_run_over = |own: &Trajectory| own.first_meeting(&path, sunk).is_some();
    let is_in_its_way = is_run_over(&Trajectory::straight(actor.from, actor.from)) || is_run_over(so_far);
    // One whose centre is inside it comes out by the nearest side.
    if !is_in_its_way || Pair::of(mover.shape).meets(offset) {
        return false;
    }
    let is_in_another = |at: Vec2| {
        let mut others = world.solids_within(actor.shape.bounds(at), actor.id);
        others.retain(|solid| solid.id != mover.id);
        is_inside(&others, actor.shape, at)
    };
    let own = shoved(world, actor, Some(mover)).trajectory;
    is_run_over(&own) || (is_in_another(own.to) && !is_in_another(so_far.to))
}

/// The trip of an actor who stands still, among the solids that have moved and one that is about to.
pub(super) fn shoved(world: &World, actor: &Step, mover: Option<Blocker>) -> Trip {
    let reach = mover.map_or(0.0, |mover| physics::SQUEEZE * mover.step.length());
    let mut solids = solids_around(world, &Step { by: Vec2::new(reach, 0.0), ..*actor });
    if let Some(mover) = mover {
        solids.retain(|solid| solid.id != mover.id);
        solids.push(mover);
    }
    let walls = Walls { terrain: world.terrain(), barrier: Barrier::WallsAndWater, after: 0.0 };
    physics::travel(actor.shape, actor.from, Vec2::ZERO, &solids, walls, true)
}
