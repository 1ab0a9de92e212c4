use super::firing::set_off;
use crate::base::{Name, ThingId, Value, Vec2};
use crate::sim::dispatch::{Job, Outcome};
use crate::sim::{Arguments, EventKind, Owner, Sim};
use crate::vocabulary::Hook;

/// Who a signal or an emit comes from, and where.
pub(in crate::sim) fn sender(sim: &Sim) -> (Option<ThingId>, Option<Vec2>) {
    let sender = sim.acting().source.or(sim.acting().thing);
    (sender, sender.and_then(|id| sim.world.position(id)))
}

pub(in crate::sim) fn signal(sim: &mut Sim, name: &Name, data: &Value) {
    let (from, at) = sender(sim);
    sim.record(EventKind::Signal { name: name.clone(), data: data.clone(), thing: from, at });
    sim.defer(Job::Signal { name: name.clone(), from, data: data.clone() });
}

pub(in crate::sim) fn deliver(sim: &mut Sim, name: &Name, from: Option<ThingId>, data: &Value) {
    let waiting = sim.world.awaiting(name);
    for id in sim.world.listeners(name) {
        if sim.world.exists(id)
            && sim.call(Owner::Thing(id), Hook::OnSignal, Arguments::Signal { name, from, data })
                == Outcome::Done
        {
            set_off(sim, id, None);
        }
    }
    sim.wake(waiting, data);
}
