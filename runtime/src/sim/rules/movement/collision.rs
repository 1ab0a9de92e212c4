//! What stops a step.

use super::{crowding, pinning};
use crate::base::{Rect, Shape, ThingId, Vec2};
use crate::physics::{self, Barrier, Blocker, Pair, Trajectory, Trip, Walls};
use crate::sim::rules::projectiles;
use crate::sim::world::{Flight, Step, World};

/// Its trip among solids and tiles, and whether it is left inside one.
pub(super) fn resolve(world: &mut World, step: Step) -> (Trip, bool) {
    let Step { id, traits, shape, from, by, solid, is_near_solids } = step;
    let after = leave_wall(world, id, from, by);
    let (mut trip, mut solids) = (Trip::unhindered(from, from + by), Vec::new());
    if is_near_solids {
        // Solids move one at a time, and each meets the others where they stand at that moment.
        solids = if solid { world.standing_within(reach(&step), id) } else { solids_around(world, &step) };
        if let Some(flight) = traits.flies.then(|| world.get::<Flight>(id)).flatten() {
            let passes = |other| world.traits(other).flies || flight.passes.contains(&other);
            solids.retain(|solid| !solid.id.is_some_and(passes));
        }
        let barrier = if traits.walks { Barrier::WallsAndWater } else { Barrier::Walls };
        let walls = Walls { terrain: world.terrain(), barrier, after };
        let jam = crowding::jam(&step, &solids);
        trip = jam.unwrap_or_else(|| physics::travel(shape, from, by, &solids, walls, !traits.flies));
    }
    if traits.flies && !trip.hits.is_empty() {
        projectiles::strike(world, &step, &trip);
    }
    if solid {
        pinning::stop_short(world, &step, &mut trip);
    }
    if !traits.walks {
        return (trip, false);
    }
    if solids.iter().any(|solid| solid.step != Vec2::ZERO) {
        // One shove after another can take it among solids that were out of its reach.
        solids = world.solids_within(shape.bounds(trip.trajectory.to), id);
        if is_inside(&solids, shape, trip.trajectory.to) {
            // Whatever shoves it has made sure of room for it, but only from where it stood.
            let shoved = pinning::shoved(world, &Step { by: Vec2::ZERO, ..step }, None);
            let there = world.solids_within(shape.bounds(shoved.trajectory.to), id);
            if !is_inside(&there, shape, shoved.trajectory.to) {
                (trip, solids) = (shoved, there);
            }
        }
    }
    let to = trip.trajectory.to;
    if !is_inside(&solids, shape, to) && world.terrain().admits(shape, to) {
        return (trip, false);
    }
    let (to, stuck) = crowding::make_way(world, &step, to, &solids);
    trip.trajectory.to = to;
    (trip, stuck)
}

/// All that its body can cover in this step, unless it is shoved.
fn reach(&Step { traits, shape, from, by, .. }: &Step) -> Rect {
    match traits.flies {
        true => Trajectory::straight(from, from + by).bounds(shape),
        // A slide can take it anywhere within the length of its step.
        false => shape.bounds(from).grown(by.length()),
    }
}

/// The solids that can stop or shove it in this step.
pub(super) fn solids_around(world: &World, step: &Step) -> Vec<Blocker> {
    let solids = world.solids_within(reach(step), step.id);
    if step.solid {
        return solids.into_iter().map(Blocker::at_rest).collect();
    }
    let shove = solids.iter().map(|solid| solid.step.length()).fold(0.0, f64::max);
    if shove > 0.0 {
        world.solids_within(reach(step).grown(physics::SQUEEZE * shove), step.id)
    } else {
        solids
    }
}

/// Whether a body there overlaps one of them, once they have moved.
pub(super) fn is_inside(solids: &[Blocker], body: Shape, at: Vec2) -> bool {
    solids.iter().any(|solid| Pair::new(body, solid.shape).overlaps(at - solid.at_rest().from))
}

/// The share of this step that a projectile spends in the wall that it started in.
fn leave_wall(world: &mut World, id: ThingId, from: Vec2, step: Vec2) -> f64 {
    if !world.get::<Flight>(id).is_some_and(|flight| flight.in_wall) {
        return 0.0;
    }
    let share = world.terrain().emergence(from, step);
    let in_wall = share == 1.0 && world.terrain().in_wall(from + step);
    if let Some(flight) = world.get_mut::<Flight>(id) {
        flight.in_wall = in_wall;
    }
    share
}
