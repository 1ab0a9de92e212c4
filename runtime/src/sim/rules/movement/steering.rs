//! What sets a thing moving: its own will, knockback and teleports.

use crate::base::time::RATE;
use crate::base::{Origin, ThingId, Vec2, limits};
use crate::content::Faces;
use crate::sim::rules::{projectiles, statuses};
use crate::sim::world::{Def, Intent, Knock};
use crate::sim::{Sim, World};
use crate::vocabulary::Spot;

const KNOCKBACK_TICKS: u8 = 12;

pub(in crate::sim) fn steer(sim: &mut Sim, id: ThingId, intent: Intent, origin: Option<&Origin>) {
    if !sim.world.is_alive(id) {
        return;
    }
    if let Some(def) = sim.world.def(id).filter(|def| def.speed.is_none() && intent != Intent::Still) {
        let message =
            format!("`{}` cannot walk, as it has no `speed`; give it one, or use `move_to`", def.name);
        return sim.warn(origin.unwrap_or(&def.origin).clone(), &format!("speed {}", def.name), message);
    }
    sim.world.end_route(id);
    let intent = projectiles::redirect(&mut sim.world, id, intent);
    sim.world.edit_motion(id, |motion| (motion.intent, motion.leap) = (intent, None));
    keep_facing(sim, id, Faces::Movement);
}

/// Turns it as its `faces` says, if that is this one.
pub(in crate::sim) fn keep_facing(sim: &mut Sim, id: ThingId, faces: Faces) {
    if let Some(degrees) = sim.world.wanted_facing(id, faces) {
        sim.world.set_facing(id, degrees);
        statuses::refresh_holds_of(sim, id);
    }
}

pub(crate) fn turn(sim: &mut Sim, id: ThingId, degrees: f64) {
    sim.world.set_facing(id, degrees);
    sim.world.edit_motion(id, |motion| motion.leftward = None);
    statuses::refresh_holds_of(sim, id);
}

/// Degrees clockwise from right, from 0 up to 360. For its own centre that is where it faces.
pub(crate) fn angle_to(world: &World, id: ThingId, point: Spot) -> f64 {
    let towards = world.locate(point).zip(world.position(id)).and_then(|(to, from)| (to - from).unit());
    towards.map_or(world.facing(id), Vec2::degrees)
}

pub(in crate::sim) fn leap(sim: &mut Sim, id: ThingId, to: Vec2) {
    if sim.world.is_alive(id) {
        sim.world.make_movable(id);
        sim.world.reroute(id);
        sim.world.edit_motion(id, |motion| motion.leap = Some(to));
    }
}

pub(in crate::sim) fn carry(sim: &mut Sim, id: ThingId, to: Vec2) {
    leap(sim, id, to);
    sim.world.end_route(id);
    sim.world.edit_motion(id, |motion| motion.intent = Intent::Carried);
}

pub(in crate::sim) fn knock_back(sim: &mut Sim, id: ThingId, distance: f64, from: Option<Spot>) {
    let distance = distance * sim.world.stat(id, "push_taken");
    if distance == 0.0
        || !sim.world.is_alive(id)
        || sim.world.get::<Def>(id).is_none_or(|def| def.speed.is_none())
    {
        return;
    }
    let from = from.or(sim.acting().source.map(Spot::Thing));
    let pusher = if let Some(Spot::Thing(pusher)) = from { Some(pusher) } else { sim.acting().source };
    let from = from.and_then(|from| match from {
        Spot::Thing(pusher) => sim.world.where_met(pusher),
        Spot::Point(point) => Some(point),
    });
    let away = from.and_then(|from| (sim.world.where_met(id)? - from).unit());
    // One who pushes itself dashes the way that it walks.
    let away = away.or_else(|| sim.world.heading(id).filter(|_| pusher == Some(id) && sim.world.is_doer(id)));
    let away =
        away.unwrap_or_else(|| Vec2::from_degrees(pusher.map_or(0.0, |pusher| sim.world.facing(pusher))));
    let stride = (distance / f64::from(KNOCKBACK_TICKS)).min(limits::SPEED / RATE);
    sim.world.edit_motion(id, |motion| {
        motion.knock = Some(Knock { step: away * stride, ticks_left: KNOCKBACK_TICKS })
    });
}
