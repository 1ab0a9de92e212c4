//! The use key.

use super::{harvest, has_yields};
use crate::base::{Rect, Shape, ThingId, Vec2};
use crate::physics::TOUCH;
use crate::sim::{Arguments, Owner, Search, Sim};
use crate::vocabulary::{Hook, Spot};

/// How far it reaches, between centres.
const REACH: f64 = 1.0;

/// A thing too large to get within reach of its centre is used by touching it.
pub(in crate::sim) fn use_nearest(sim: &mut Sim, user: ThingId) {
    let Some((body, at)) = sim.world.body_at(user).filter(|_| sim.world.is_alive(user)) else { return };
    let mut near =
        sim.world.find(&Search { near: Some(Spot::Thing(user)), radius: Some(REACH), ..Search::default() });
    let hands = Shape::Box(body.size() + Vec2::splat(2.0 * TOUCH));
    let touched: Vec<ThingId> =
        sim.world.overlapping(hands, at).filter(|&id| id != user && sim.world.is_alive(id)).collect();
    near.extend(&touched);

    let responds = |id| sim.world.def(id).is_some_and(|def| def.has_hook(Hook::OnInteract));
    let is_crop = |id| has_yields(sim, id) && !sim.world.traits(id).creature;
    // A shut door is as good as a wall. A hand gets through smoke, and past what it could use instead.
    let passes = |id| id == user || !sim.world.is_solid(id) || responds(id) || is_crop(id);
    let in_reach = |id| {
        let Some((body, centre)) = sim.world.body_at(id) else { return false };
        let terrain = sim.world.terrain();
        // Of a thing in a wall, the face of its own tile is within reach.
        let around = match terrain.in_wall(centre) {
            _ if touched.contains(&id) => Some(body.bounds(centre)),
            true => Some(terrain.shape().bounds(terrain.centre(terrain.locate(centre)))),
            false => None,
        };
        let side = |Rect { min, max }| Vec2::new(at.x.clamp(min.x, max.x), at.y.clamp(min.y, max.y));
        let to = around.map_or(centre, |around| side(around.grown(TOUCH)));
        (!terrain.in_wall(to) || to == at) && sim.world.is_clear(at, to, passes)
    };
    if let Some(&id) = near.iter().find(|&&id| responds(id) && in_reach(id)) {
        interact(sim, id, Some(user));
    } else if let Some(&id) = near.iter().find(|&&id| is_crop(id) && in_reach(id)) {
        harvest(sim, id, Some(user));
    }
}

pub(in crate::sim) fn interact(sim: &mut Sim, thing: ThingId, who: Option<ThingId>) {
    sim.call(Owner::Thing(thing), Hook::OnInteract, Arguments::Thing(who));
}
