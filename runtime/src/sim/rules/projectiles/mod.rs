//! From the shot to the end of the flight.

use crate::base::{Name, Origin, Rect, ThingId, Value, Vec2};
use crate::physics::Pair;
use crate::sim::rules::{lifecycle, movement};
use crate::sim::world::{Flight, Intent, Stop};
use crate::sim::{Reply, Sim, World};
use crate::vocabulary::{DEFAULT_RANGE, Spot};

pub(in crate::sim) enum Aim {
    At(Spot),
    Along(Vec2),
}

pub(in crate::sim) fn shoot(
    sim: &mut Sim,
    shooter: ThingId,
    name: &Name,
    (aim, range): (Aim, Option<f64>),
    keys: Option<&Value>,
    origin: Option<&Origin>,
) -> Result<Reply, String> {
    let Some(from) = sim.world.position(shooter) else { return Ok(Reply::Nil) };
    let (def, _) = sim.definition("projectile", name, |content| &content.things)?;
    if !def.traits.flies {
        let kind = def.kind.as_str();
        return Err(format!("only a projectile can be shot, and this is [{kind}.{name}]; spawn it instead"));
    }
    let range = range.unwrap_or(DEFAULT_RANGE);
    let spot = match aim {
        Aim::At(spot) => Some(spot),
        Aim::Along(direction) => direction.unit().map(|direction| Spot::Point(from + direction * range)),
    };
    let to =
        spot.and_then(|spot| sim.world.locate(spot)).ok_or("a shot needs a direction other than 0, 0")?;
    let id = lifecycle::spawn_named(sim, name, from, keys, origin)?;
    sim.world.set_source(id, shooter);
    if let Some(flight) = sim.world.get_mut::<Flight>(id) {
        flight.shooter = Some(shooter);
        flight.passes.push(shooter);
        flight.mark = if let Some(Spot::Thing(mark)) = spot { Some(mark) } else { None };
        flight.range = range.max((to - from).length());
    }
    movement::steer(sim, id, Intent::To(to), origin);
    lifecycle::announce(sim, id);
    Ok(Reply::of(id))
}

/// Starts a new projectile along its `facing`.
pub(in crate::sim) fn launch(sim: &mut Sim, id: ThingId) {
    let Some(at) = sim.world.position(id) else { return };
    let solids = sim.world.solids_within(Rect { min: at, max: at }, id).into_iter();
    let around = solids.filter(|solid| Pair::of(solid.shape).meets(at - solid.from - solid.step));
    let passes = around.filter_map(|solid| solid.id).collect();
    let in_wall = sim.world.terrain().in_wall(at);
    sim.world.insert(id, Flight { passes, in_wall, range: DEFAULT_RANGE, ..Flight::default() });
    let ahead = Vec2::from_degrees(sim.world.facing(id));
    movement::steer(sim, id, Intent::Along(ahead), None);
}

/// A projectile always flies to a point, and faces it.
pub(in crate::sim) fn redirect(world: &mut World, id: ThingId, intent: Intent) -> Intent {
    let Some(flight) = world.get_mut::<Flight>(id) else { return intent };
    flight.ending = None;
    let (range, at) = (flight.range, world.position(id).unwrap_or_default());
    let to = match intent {
        Intent::Along(direction) => at + direction * range,
        Intent::To(to) => to,
        Intent::Still | Intent::Carried => return intent,
    };
    if let Some(direction) = (to - at).unit() {
        world.set_facing(id, direction.degrees());
        world.edit_motion(id, |motion| motion.velocity = direction * motion.speed());
    }
    Intent::To(to)
}

pub(in crate::sim) fn end_flights(sim: &mut Sim, stops: &[Stop]) {
    for id in stops.iter().map(|stop| stop.id) {
        let ending = sim.world.get_mut::<Flight>(id).and_then(|flight| flight.ending.take());
        // One that is spent stays for its fuse and its animation, like any spent thing.
        if let Some(reason) = ending.filter(|_| sim.world.is_alive(id) && !sim.world.is_spent(id)) {
            sim.scope(|sim| lifecycle::remove(sim, id, reason));
        }
    }
}

/// Runs a projectile's hit from where it struck, which a fast one has already flown past.
pub(in crate::sim) fn hit_at(sim: &mut Sim, id: ThingId, time: f64, hit: impl FnOnce(&mut Sim)) {
    let struck = sim.world.traits(id).flies.then(|| sim.world.retrace(id, time)).flatten();
    hit(sim);
    let Some(struck) = struck.filter(|_| !sim.world.contacts.jumped.contains(&id)) else { return };
    if !sim.world.is_alive(id) || sim.world.is_spent(id) {
        sim.world.put(id, struck);
    } else {
        sim.world.retrace(id, 1.0);
    }
}
