//! `pushable`: before the solids move, those that an actor walks into are given a step of their own.

use std::collections::BTreeMap;

use super::collision::solids_around;
use crate::base::{Shape, ThingId, Vec2};
use crate::physics::{self, Barrier, Blocker, Pair, Walls};
use crate::sim::world::{Def, Step, World};

/// One who meets a box further round its corner than this, as a sine, slides past it.
const CORNER: f64 = 0.45;

pub(super) fn push(world: &mut World) {
    // By thing: the sum of the pushes, and the longest of them.
    let mut pushes = BTreeMap::<ThingId, (Vec2, f64)>::new();
    for walker in world.pushers() {
        for (id, by) in pushes_of(world, &walker) {
            let (sum, longest) = pushes.entry(id).or_default();
            (*sum, *longest) = (*sum + by, longest.max(by.length()));
        }
    }
    for (id, (sum, longest)) in pushes {
        let Some(((shape, from), along)) = world.body_at(id).zip(sum.unit()) else { continue };
        let by = along * longest.min(sum.length());
        let step = Step { id, traits: world.traits(id), shape, from, by, solid: true, is_near_solids: true };
        let mut in_the_way = solids_around(world, &step);
        let actors = world.shovable_within(shape.bounds(from).union(shape.bounds(from + by))).into_iter();
        let standing = |it: Step| Blocker {
            id: Some(it.id),
            shape: it.shape,
            from: it.from,
            step: Vec2::ZERO,
            walks: true,
        };
        in_the_way.extend(actors.map(standing));
        let to = physics::travel(shape, from, by, &in_the_way, walls(world), false).trajectory.to;
        if to != from {
            world.edit_motion(id, |motion| motion.leap = motion.leap.or(Some(to)));
        }
    }
}

/// What its step runs into that can be pushed, each with what is left of the step in that direction.
fn pushes_of(world: &World, walker: &Step) -> Vec<(ThingId, Vec2)> {
    // As for a solid, all stand where they are.
    let solids = solids_around(world, &Step { solid: true, ..*walker });
    let trip = physics::travel(walker.shape, walker.from, walker.by, &solids, walls(world), true);
    let push = |id: ThingId| {
        let (shape, at) =
            world.body_at(id).filter(|_| world.get::<Def>(id).is_some_and(|def| def.pushable))?;
        let pair = Pair::new(walker.shape, shape);
        let stops = trip.trajectory.bends.iter().map(|&(_, place)| place);
        let met = stops.max_by(|&a, &b| pair.depth(a - at).total_cmp(&pair.depth(b - at)))?;
        let (_, normal) = pair.surface(met - at, Vec2::ZERO, 0.0);
        let along = match shape {
            Shape::Circle(_) => -normal,
            Shape::Box(_) if normal.x.abs().min(normal.y.abs()) > CORNER => return None,
            Shape::Box(_) => -Vec2::new(normal.x.round(), normal.y.round()),
        };
        let left = (walker.from + walker.by - met).dot(along);
        (left > 0.0).then_some((id, along * left))
    };
    trip.hits.iter().flatten().filter_map(|&id| push(id)).collect()
}

fn walls(world: &World) -> Walls<'_> {
    Walls { terrain: world.terrain(), barrier: Barrier::WallsAndWater, after: 0.0 }
}
