//! What stops a step, and how a walker gets out of what it is left in.

use crate::base::{ThingId, Vec2};
use crate::physics::{self, Barrier, Blocker, Pair, Trajectory, Trip, Walls};
use crate::sim::world::{Flight, Step, World};

/// Its trip among solids and tiles, and whether it is left inside one.
pub(super) fn resolve(world: &mut World, Step { id, traits, shape, from, by: step }: Step) -> (Trip, bool) {
    let around = match traits.flies {
        true => Trajectory::straight(from, from + step).bounds(shape),
        // A slide can take it anywhere within the length of its step.
        false => shape.bounds(from).grown(step.length()),
    };
    let mut solids = world.solids_within(around, id);
    let shove = solids.iter().map(|solid| solid.step.length()).fold(0.0, f64::max);
    if shove > 0.0 {
        solids = world.solids_within(around.grown(shove), id);
    }
    if traits.flies {
        solids.retain(|solid| solid.id.is_none_or(|id| !world.traits(id).flies));
    }
    let barrier = if traits.walks { Barrier::WallsAndWater } else { Barrier::Walls };
    let after = leave_wall(world, id, from, step);
    if let Some(flight) = world.get::<Flight>(id) {
        solids.retain(|solid| !solid.id.is_some_and(|id| flight.passes.contains(&id)));
    }
    let terrain = world.terrain();
    let walls = Walls { terrain, barrier, after };
    let mut trip = physics::travel(shape, from, step, &solids, walls, !traits.flies);
    let to = trip.trajectory.to;
    if shove > 0.0 {
        // One shove after another can take it among solids that were out of its reach.
        solids = world.solids_within(shape.bounds(to), id);
    }
    let inside = |solid: &Blocker| Pair::new(shape, solid.shape).overlaps(to - solid.from - solid.step);
    if !traits.walks || (!solids.iter().any(inside) && terrain.admits(shape, to)) {
        return (trip, false);
    }
    let standing = |at: Vec2| {
        let solids = world.solids_within(shape.bounds(at), id).into_iter();
        solids.map(|solid| Blocker { from: solid.from + solid.step, ..solid }).collect()
    };
    let free = physics::nearest_free(shape, to, terrain, standing);
    trip.trajectory.to = free.unwrap_or(to);
    (trip, free.is_none())
}

/// The share of this step that a projectile spends in the wall that it started in.
fn leave_wall(world: &mut World, id: ThingId, from: Vec2, step: Vec2) -> f64 {
    if !world.get::<Flight>(id).is_some_and(|flight| flight.in_wall) {
        return 0.0;
    }
    let share = world.terrain().emergence(from, step);
    let in_wall = share == 1.0 && world.terrain().in_wall(from + step);
    world.get_mut::<Flight>(id).into_iter().for_each(|flight| flight.in_wall = in_wall);
    share
}
