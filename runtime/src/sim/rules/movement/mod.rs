//! Who moves where, and what stops them.

mod collision;
mod crowding;
mod pinning;
mod pushing;
mod routes;
mod steering;
mod teleport;

pub(in crate::sim) use routes::go_to;
pub(crate) use steering::*;
pub(in crate::sim) use teleport::teleport;

use crate::content::Faces;
use crate::sim::rules::statuses;
use crate::sim::world::{Flight, Stop};
use crate::sim::{Arguments, Owner, Sim};
use crate::vocabulary::Hook;

/// Moves everything, and tells those who were stopped or have arrived.
pub(in crate::sim) fn step(sim: &mut Sim) -> Vec<Stop> {
    sim.world.settle_paces();
    let lost = sim.world.lead_walkers();
    sim.world.turners(Faces::Movement).into_iter().for_each(|id| keep_facing(sim, id, Faces::Movement));
    sim.world.part_crowds();
    pushing::push(&mut sim.world);
    let spun = sim.world.spin_everything();
    let stops = sim.world.move_everything(collision::resolve);
    stops.iter().filter(|stop| stop.arrived).for_each(|stop| sim.world.end_route(stop.id));
    spun.into_iter().for_each(|id| statuses::refresh_holds_of(sim, id));
    sim.world.turners(Faces::Aim).into_iter().for_each(|id| keep_facing(sim, id, Faces::Aim));
    for stop in &stops {
        let bounces = sim.world.get::<Flight>(stop.id).is_some_and(|flight| flight.struck.is_some());
        for &by in stop.blocked_by.iter().filter(|_| !bounces) {
            if sim.world.is_alive(stop.id) {
                sim.call(Owner::Thing(stop.id), Hook::OnBlocked, Arguments::Thing(by));
            }
        }
        if stop.arrived && sim.world.is_alive(stop.id) {
            sim.call(Owner::Thing(stop.id), Hook::OnArrive, Arguments::None);
        }
    }
    for id in lost {
        if sim.world.is_alive(id) {
            sim.call(Owner::Thing(id), Hook::OnNoPath, Arguments::None);
        }
    }
    stops
}
