//! `go_to`

use super::steer;
use crate::base::{Origin, ThingId, Vec2};
use crate::sim::Sim;
use crate::sim::world::{Def, Intent, PathRequest};

/// Says whether there is a way.
pub(in crate::sim) fn go_to(
    sim: &mut Sim,
    id: ThingId,
    request: PathRequest,
    origin: Option<&Origin>,
) -> Result<bool, String> {
    if sim.world.traits(id).flies {
        return Err("`go_to`: a projectile flies straight; steer it with `walk_to`".into());
    }
    if !sim.world.is_alive(id) || sim.world.get::<Def>(id).is_none_or(|def| def.speed.is_none()) {
        // This warns of a thing that cannot walk.
        steer(sim, id, Intent::To(Vec2::ZERO), origin);
        return Ok(false);
    }
    sim.world.edit_motion(id, |motion| motion.leap = None);
    sim.world.start_route(id, request)
}
