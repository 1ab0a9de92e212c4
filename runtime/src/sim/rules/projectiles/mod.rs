//! From the shot to the end of the flight.

mod bouncing;
mod shooting;

pub(in crate::sim) use bouncing::strike;
pub(in crate::sim) use shooting::{Aim, Shots, shoot};

use crate::base::{Rect, ThingId, Vec2, limits};
use crate::content::Fate;
use crate::physics::Pair;
use crate::sim::rules::{lifecycle, movement, triggers};
use crate::sim::world::{ContactKey, Def, Flight, FlightEnd, Intent, Motion, Rest, Stop};
use crate::sim::{Owner, Sim, World};
use crate::vocabulary::DEFAULT_RANGE;

const HITS_BETWEEN_SWEEPS: usize = 1024;

/// Starts a new projectile along its `facing`.
pub(in crate::sim) fn launch(sim: &mut Sim, id: ThingId) {
    let Some(at) = sim.world.position(id) else { return };
    let solids = sim.world.solids_within(Rect { min: at, max: at }, id).into_iter();
    let around = solids.filter(|solid| Pair::of(solid.shape).meets(at - solid.from - solid.step));
    let passes = around.filter_map(|solid| solid.id).collect();
    let in_wall = sim.world.terrain().in_wall(at);
    let is_endless = sim.world.get::<Def>(id).is_some_and(|def| def.bounces.is_none());
    let range = if is_endless { limits::COORDINATE } else { DEFAULT_RANGE };
    sim.world.insert(id, Flight { passes, in_wall, range, ..Flight::default() });
    let ahead = Vec2::from_degrees(sim.world.facing(id));
    movement::steer(sim, id, Intent::Along(ahead), None);
}

/// A projectile always flies to a point, and faces it.
pub(in crate::sim) fn redirect(world: &mut World, id: ThingId, intent: Intent) -> Intent {
    let Some(flight) = world.get_mut::<Flight>(id) else { return intent };
    if flight.landed.is_some() {
        return Intent::Still;
    }
    flight.ending = None;
    let (range, at) = (flight.range, world.position(id).unwrap_or_default());
    let to = match intent {
        Intent::Along(direction) => at + direction * range,
        Intent::To(to) => to,
        Intent::Still | Intent::Carried => return intent,
    };
    if let Some(direction) = (to - at).unit() {
        world.set_facing(id, direction.degrees());
        let speed = world.stat(id, "speed");
        world.edit_motion(id, |motion| motion.velocity = direction * speed);
    }
    Intent::To(to)
}

pub(in crate::sim) fn end_flights(sim: &mut Sim, stops: &[Stop]) {
    for id in stops.iter().map(|stop| stop.id) {
        let flight = sim.world.get_mut::<Flight>(id);
        let (ending, struck) =
            flight.map_or((None, None), |flight| (flight.ending.take(), flight.struck.take()));
        // One that is spent stays for its fuse and its animation, like any spent thing.
        if let Some(ending) = ending.filter(|_| sim.world.is_alive(id) && !sim.world.is_spent(id))
            && !struck.is_some_and(|struck| bouncing::bounce(sim, id, struck))
        {
            sim.scope(|sim| land(sim, id, ending));
        }
    }
}

fn land(sim: &mut Sim, id: ThingId, ending: FlightEnd) {
    let Some(def) = sim.world.def(id) else { return };
    let earlier = sim.world.timers_started();
    sim.world.halt(id);
    let fired = def.triggers().land && {
        // There is no later for it to wait for.
        sim.world
            .edit_trigger(id, |own| own.rest = if own.is_switched_off() { own.rest } else { Rest::None });
        triggers::set_off(sim, id, None)
    };
    let is_sent_on = sim.world.get::<Motion>(id).is_some_and(|motion| matches!(motion.intent, Intent::To(_)));
    if is_sent_on || (sim.world.is_spent(id) && def.when_spent == Fate::Stay) {
        return;
    }
    if fired || sim.world.fuse(id).is_some() || sim.world.is_kept(id) {
        sim.world.drop_timers_up_to(Owner::Thing(id), earlier);
        sim.world.set_landed(id, ending);
    } else {
        lifecycle::remove(sim, id, ending.reason());
    }
}

/// Whether it has set this projectile off already, and so cannot by entering. `stay` knows no such limit.
pub(in crate::sim) fn has_hit(sim: &Sim, (id, visitor): ContactKey) -> bool {
    sim.world.get::<Flight>(id).is_some_and(|flight| flight.hit.contains(&visitor))
        && sim.world.get::<Def>(id).is_some_and(|def| !def.triggers().stay)
}

pub(in crate::sim) fn note_hit(sim: &mut Sim, id: ThingId, visitor: ThingId) {
    let Some(mut hit) = sim.world.get_mut::<Flight>(id).map(|flight| std::mem::take(&mut flight.hit)) else {
        return;
    };
    hit.insert(visitor);
    // One that circles for ever must not remember everyone.
    if hit.len().is_multiple_of(HITS_BETWEEN_SWEEPS) {
        hit.retain(|&other| sim.world.exists(other));
    }
    if let Some(flight) = sim.world.get_mut::<Flight>(id) {
        flight.hit = hit;
    }
}

/// Runs a projectile's hit from where it struck, which a fast one has already flown past.
pub(in crate::sim) fn hit_at(sim: &mut Sim, id: ThingId, time: f64, hit: impl FnOnce(&mut Sim)) {
    let struck = sim.world.traits(id).flies.then(|| sim.world.retrace(id, time)).flatten();
    hit(sim);
    let Some(struck) = struck.filter(|_| !sim.world.contacts.has_teleported(id)) else { return };
    if !sim.world.is_alive(id) || sim.world.is_spent(id) {
        sim.world.put(id, struck);
    } else {
        sim.world.retrace(id, 1.0);
    }
}
