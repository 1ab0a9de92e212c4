use super::credit::earner;
use crate::base::ThingId;
use crate::content::Fate;
use crate::sim::dispatch::Job;
use crate::sim::rules::resources::{credit, roll_yields};
use crate::sim::rules::{statuses, triggers};
use crate::sim::world::{Credit, Health, Life};
use crate::sim::{Arguments, EventKind, Hit, Owner, Sim};
use crate::vocabulary::Hook;

pub(super) fn die(sim: &mut Sim, hit: Hit) {
    let (id, source) = (hit.target, hit.source);
    if !sim.world.is_alive(id) {
        return;
    }
    let killer = earner(sim);
    sim.world.set_life(id, Life::Dead);
    if sim.world.def(id).is_some_and(|def| def.triggers().death || def.script.is_some())
        && let Some(credit) = sim.world.get_or_default::<Credit>(id)
    {
        credit.killer = killer;
    }
    sim.record(EventKind::Died { target: id, source });
    sim.world.halt(id);
    statuses::end_all(sim, id, "died");
    triggers::end_contacts(sim, id);
    if let Some(killer) = killer {
        let yields = roll_yields(sim, id);
        credit(sim, killer, &yields);
    }
    sim.defer(Job::OnDeath(hit));
    if sim.world.def(id).is_some_and(|def| def.triggers().death) {
        sim.defer(Job::DeathFiring(id));
    }
}

/// Runs `on_death`. A thing that is to go stays for the timers that this sets, and for no earlier ones.
pub(in crate::sim) fn tell_of_death(sim: &mut Sim, mut hit: Hit) {
    let (id, earlier) = (hit.target, sim.world.timers_started());
    sim.call(Owner::Thing(id), Hook::OnDeath, Arguments::Hit(&mut hit));
    if !sim.world.is_alive(id) && sim.world.def(id).is_some_and(|def| def.when_dead == Fate::Remove) {
        sim.world.drop_timers_up_to(Owner::Thing(id), earlier);
    }
}

pub(in crate::sim) fn revive(sim: &mut Sim, id: ThingId) {
    if sim.world.life(id) == Life::Dead {
        if let Some(health) = sim.world.get_mut::<Health>(id) {
            health.now = health.max;
        }
        if let Some(credit) = sim.world.get_mut::<Credit>(id) {
            credit.killer = None;
        }
        sim.world.set_life(id, Life::Alive);
        sim.record(EventKind::Revived { target: id, source: sim.acting().source });
    }
}
