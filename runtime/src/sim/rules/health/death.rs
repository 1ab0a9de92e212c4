use super::resources::{credit, roll_yields};
use crate::base::ThingId;
use crate::sim::dispatch::Job;
use crate::sim::rules::{statuses, triggers};
use crate::sim::world::{Health, Life};
use crate::sim::{EventKind, Hit, Sim};

pub(super) fn die(sim: &mut Sim, hit: Hit) {
    let (id, source) = (hit.target, hit.source);
    if !sim.world.is_alive(id) {
        return;
    }
    sim.world.set_life(id, Life::Dead);
    sim.record(EventKind::Died { target: id, source });
    sim.world.halt(id);
    statuses::end_all(sim, id, "died");
    triggers::end_contacts(sim, id);
    // An arrow has no use for loot; whoever shot it has.
    let shot = source.filter(|&source| sim.world.traits(source).flies);
    if let Some(killer) = shot.and_then(|shot| sim.world.source(shot)).or(source) {
        let yields = roll_yields(sim, id);
        credit(sim, killer, &yields);
    }
    sim.defer(Job::OnDeath(hit));
    if sim.world.def(id).is_some_and(|def| def.triggers().death) {
        sim.defer(Job::DeathFiring(id));
    }
}

pub(in crate::sim) fn revive(sim: &mut Sim, id: ThingId) {
    if sim.world.life(id) == Life::Dead {
        sim.world.get_mut::<Health>(id).into_iter().for_each(|health| health.now = health.max);
        sim.world.set_life(id, Life::Alive);
        sim.record(EventKind::Revived { target: id, source: sim.acting().source });
    }
}
