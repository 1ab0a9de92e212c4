//! What things hold, harvesting, and the use key.

use crate::base::{Name, Shape, ThingId, Value, Vec2, limits};
use crate::physics::TOUCH;
use crate::sim::dispatch::Acting;
use crate::sim::rules::lifecycle;
use crate::sim::world::{Def, Resources, points, thousandths};
use crate::sim::{Arguments, EventKind, Owner, Search, Sim};
use crate::vocabulary::{Hook, Spot};

/// How far the use key reaches, between centres.
const REACH: f64 = 1.0;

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
    by.into_iter().for_each(|by| credit(sim, by, &rolled));
    lifecycle::remove(sim, id, "harvested");
    yields
}

pub(in crate::sim) fn harvest_tile(sim: &mut Sim, column: i64, row: i64, by: Option<ThingId>) -> Value {
    let terrain = sim.world.terrain();
    let found =
        sim.world.overlapping(terrain.shape(), terrain.centre([column, row])).find(|&id| has_yields(sim, id));
    found.map_or(Value::Nil, |id| harvest(sim, id, by))
}

/// The use key. A thing too large to get within reach of its centre is used by touching it.
pub(in crate::sim) fn use_nearest(sim: &mut Sim, user: ThingId) {
    let Some((body, at)) = sim.world.outline(user).filter(|_| sim.world.is_alive(user)) else { return };
    let mut near =
        sim.world.find(&Search { near: Some(Spot::Thing(user)), radius: Some(REACH), ..Search::default() });
    let hands = Shape::Box(body.size() + Vec2::splat(2.0 * TOUCH));
    near.extend(sim.world.overlapping(hands, at).filter(|&id| id != user && sim.world.is_alive(id)));
    if let Some(&id) =
        near.iter().find(|&&id| sim.world.def(id).is_some_and(|def| def.has_hook(Hook::OnInteract)))
    {
        interact(sim, id, Some(user));
    } else if let Some(&id) = near.iter().find(|&&id| has_yields(sim, id)) {
        harvest(sim, id, Some(user));
    }
}

pub(in crate::sim) fn interact(sim: &mut Sim, thing: ThingId, who: Option<ThingId>) {
    sim.call(Owner::Thing(thing), Hook::OnInteract, Arguments::Thing(who));
}
