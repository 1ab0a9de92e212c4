//! Who gets what a kill yields. It is settled as each thing is spawned and each status applied, so it
//! outlasts whatever came between.

use crate::base::ThingId;
use crate::sim::Sim;
use crate::sim::world::Credit;

/// Whom the kills of the code that is running pay.
pub(in crate::sim) fn earner(sim: &Sim) -> Option<ThingId> {
    earner_through(sim, sim.acting().source?)
}

/// The same, for what that code does in the name of `source`.
pub(in crate::sim) fn earner_through(sim: &Sim, source: ThingId) -> Option<ThingId> {
    let (world, credit) = (&sim.world, |id| sim.world.get::<Credit>(id));
    let settled = match sim.acting().thing {
        // What a thing does in dying, its killer has set off.
        Some(own) if own == source => credit(own).filter(|_| !world.is_alive(own)).and_then(|own| own.killer),
        // A status acts on its owner in the name of whoever applied it.
        Some(owner) => world.earner_of_status(owner, source),
        None => None,
    };
    let onward = |&id: &ThingId| credit(id).and_then(|own| own.earner).or_else(|| world.source(id));
    let line = || std::iter::successors(Some(source), onward);
    settled.or_else(|| line().find(|&id| world.traits(id).creature)).or_else(|| line().last())
}
