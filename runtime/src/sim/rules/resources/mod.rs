//! What things hold, and harvesting.

mod use_key;

pub(in crate::sim) use use_key::*;

use crate::base::{Name, ThingId, Value, limits};
use crate::sim::dispatch::Acting;
use crate::sim::rules::lifecycle;
use crate::sim::world::{Def, Resources, points, thousandths};
use crate::sim::{EventKind, Sim};

pub(in crate::sim) fn give(sim: &mut Sim, id: ThingId, resource: &Name, amount: f64) {
    let room = limits::AMOUNT - sim.world.count(id, resource);
    change_resource(sim, id, resource, thousandths(amount.min(room)));
}

pub(in crate::sim) fn take(sim: &mut Sim, id: ThingId, resource: &Name, amount: f64) -> bool {
    let enough = thousandths(sim.world.count(id, resource)) >= thousandths(amount);
    if enough {
        change_resource(sim, id, resource, -thousandths(amount));
    }
    enough
}

fn change_resource(sim: &mut Sim, target: ThingId, name: &Name, by: i64) {
    let changes = by != 0 && sim.world.exists(target);
    let Some(Resources(held)) = changes.then(|| sim.world.get_or_default(target)).flatten() else {
        return;
    };
    let count = held.remove(name).unwrap_or(0) + by;
    held.extend((count > 0).then(|| (name.clone(), count)));
    sim.record(EventKind::ResourceChanged {
        target,
        name: name.clone(),
        amount: points(by),
        count: points(count),
    });
}

pub(in crate::sim) fn roll_yields(sim: &mut Sim, id: ThingId) -> Vec<(Name, f64)> {
    let Some(def) = sim.world.def(id) else { return Vec::new() };
    let own = Acting { thing: Some(id), ..sim.acting() };
    sim.acting_as(own, |sim| {
        def.yields.iter().map(|(name, &amount)| (name.clone(), sim.roll(amount, id))).collect()
    })
}

pub(in crate::sim) fn credit(sim: &mut Sim, id: ThingId, yields: &[(Name, f64)]) {
    yields.iter().for_each(|(resource, amount)| give(sim, id, resource, *amount));
}

/// The dead have yielded already.
fn has_yields(sim: &Sim, id: ThingId) -> bool {
    sim.world.is_alive(id) && sim.world.get::<Def>(id).is_some_and(|def| !def.yields.is_empty())
}

/// Its yields, or nil if it has none.
pub(in crate::sim) fn harvest(sim: &mut Sim, id: ThingId, by: Option<ThingId>) -> Value {
    if !has_yields(sim, id) {
        return Value::Nil;
    }
    let rolled = roll_yields(sim, id);
    let yields = Value::table(rolled.iter().map(|(name, amount)| (name.clone(), Value::number(*amount))));
    sim.record(EventKind::Harvested { thing: id, target: by, yields: yields.clone() });
    if let Some(by) = by {
        credit(sim, by, &rolled);
    }
    lifecycle::remove(sim, id, "harvested");
    yields
}

pub(in crate::sim) fn harvest_tile(sim: &mut Sim, column: i64, row: i64, by: Option<ThingId>) -> Value {
    let terrain = sim.world.terrain();
    let found =
        sim.world.overlapping(terrain.shape(), terrain.centre([column, row])).find(|&id| has_yields(sim, id));
    found.map_or(Value::Nil, |id| harvest(sim, id, by))
}
