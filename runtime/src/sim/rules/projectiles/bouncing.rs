//! `bounces`. A shot stops at what it strikes, so that this tick's contacts come first, and then flies on.

use crate::base::time::RATE;
use crate::base::{ThingId, Vec2};
use crate::physics::Trip;
use crate::sim::rules::movement;
use crate::sim::world::{Def, Flight, Intent, Motion, Step};
use crate::sim::{Sim, World};

/// Takes note of what a step ran into, if it can bounce off that.
pub(in crate::sim) fn strike(world: &mut World, step: &Step, trip: &Trip) {
    let most = world.get::<Def>(step.id).and_then(|def| def.bounces);
    let owed = (step.from + step.by - trip.trajectory.to).length();
    if let Some(flight) = world.get_mut::<Flight>(step.id) {
        // A solid that runs it down from behind has nothing to reflect.
        let bounces = most.is_none_or(|most| flight.bounced < most) && step.by.dot(trip.normal) < 0.0;
        flight.struck = bounces.then_some((trip.normal, owed));
    }
}

/// Says whether it flies on.
pub(super) fn bounce(sim: &mut Sim, id: ThingId, (normal, owed): (Vec2, f64)) -> bool {
    let speed = sim.world.stat(id, "speed");
    let course = sim.world.get::<Motion>(id).map(|motion| motion.intent);
    let (Some(Intent::To(to)), Some(at)) = (course, sim.world.position(id)) else { return false };
    let (Some(heading), Some(flight)) = ((to - at).unit(), sim.world.get_mut::<Flight>(id)) else {
        return false;
    };
    let (away, stride) = (heading - normal * (2.0 * heading.dot(normal)), speed / RATE);
    flight.bounced = flight.bounced.saturating_add(1);
    flight.hit.clear();
    let owed = owed.min(stride).min((flight.range - stride).max(0.0));
    movement::steer(sim, id, Intent::Along(away), None);
    sim.world.edit_motion(id, |motion| motion.rebound(away * owed));
    true
}
