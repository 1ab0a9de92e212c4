//! From being set off to the last victim.

use super::arming::{follow_readiness, start_rest};
use super::sensing::is_in_zone;
use super::signals::signal;
use super::victims::victims;
use crate::base::{ThingId, Value};
use crate::content::ThingDef;
use crate::sim::dispatch::{Acting, ChainStep, Outcome};
use crate::sim::rules::effects::{self, List};
use crate::sim::rules::lifecycle;
use crate::sim::world::{Fuse, Look, Rest, Trigger};
use crate::sim::{Arguments, EventKind, Owner, Sim, Skip};
use crate::vocabulary::Hook;

/// Sets it off if it is armed and does not decline, and says whether it did.
pub(in crate::sim) fn set_off(sim: &mut Sim, id: ThingId, who: Option<ThingId>) -> bool {
    let Some(def) = sim.world.def(id).filter(|_| sim.world.is_alive(id)) else { return false };
    let is_over = || (def.traits.flies && sim.world.landed(id).is_some()).then_some("spent");
    if let Some(reason) = sim.world.read_trigger(id, Trigger::why_unready).flatten().or_else(is_over) {
        skip(sim, id, who, reason);
        return false;
    }
    if let Some(who) = who {
        sim.world.move_surface_to((id, who));
    }
    as_firing(sim, id, &def, |sim| {
        if !agrees(sim, id, who) || !sim.world.is_armed(id) {
            return false;
        }
        let (lit, ends) = (sim.world.now(), sim.world.now() + def.fuse);
        spend(sim, id, (def.fuse > 0).then_some(Fuse { lit, ends, who }));
        def.fuse > 0 || fire(sim, id, &def, who, who)
    })
}

pub(in crate::sim) fn burn_down(sim: &mut Sim, id: ThingId) {
    let fuse = sim.world.edit_trigger(id, |trigger| trigger.fuse.take()).flatten();
    let (Some(Fuse { who, .. }), Some(def)) = (fuse.map(|fuse| *fuse), sim.world.def(id)) else { return };
    let victim = who.filter(|&who| sim.world.is_alive(who) && is_in_zone(sim, id, who));
    as_firing(sim, id, &def, |sim| fire(sim, id, &def, who, victim));
}

/// Death skips the fuse, one that is already lit too, and does not wait for a cooldown.
pub(in crate::sim) fn fire_on_death(sim: &mut Sim, id: ThingId) {
    let Some(def) = sim.world.def(id).filter(|_| sim.world.exists(id)) else { return };
    if sim.world.fuse(id).is_some() {
        return burn_down(sim, id);
    }
    if sim.world.is_spent(id) || sim.world.is_switched_off(id) {
        let reason = if sim.world.is_spent(id) { "spent" } else { "unarmed" };
        return skip(sim, id, None, reason);
    }
    as_firing(sim, id, &def, |sim| {
        agrees(sim, id, None) && {
            spend(sim, id, None);
            fire(sim, id, &def, None, None)
        }
    });
}

/// Notes why it did not fire. Only a contact makes an event.
pub(in crate::sim) fn skip(sim: &mut Sim, id: ThingId, who: Option<ThingId>, reason: &'static str) {
    let tick = sim.world.tick();
    sim.world.insert(id, Skip { tick, target: who, reason: reason.into() });
    if let Some(target) = who {
        sim.record(EventKind::Skipped { thing: id, target, reason });
    }
}

fn as_firing(sim: &mut Sim, id: ThingId, def: &ThingDef, run: impl FnOnce(&mut Sim) -> bool) -> bool {
    let version = sim.world.version_of(id);
    let acting = Acting { thing: Some(id), source: Some(id), version, ..Acting::default() };
    sim.scope(|sim| sim.link(ChainStep::Firing(id), acting, |_| def.origin.clone(), run)).unwrap_or(false)
}

fn agrees(sim: &mut Sim, id: ThingId, who: Option<ThingId>) -> bool {
    let answer = sim.call(Owner::Thing(id), Hook::CanTrigger, Arguments::Thing(who));
    if answer == Outcome::ReturnedFalse {
        skip(sim, id, who, "declined");
    }
    answer == Outcome::Done
}

fn spend(sim: &mut Sim, id: ThingId, fuse: Option<Fuse>) {
    sim.world.edit_trigger(id, |trigger| {
        (trigger.used, trigger.fuse) = (trigger.used.saturating_add(1), fuse.map(Box::new))
    });
    if fuse.is_some() {
        settle(sim, id);
    }
}

/// Says whether it went well. If not, the charge is given back.
fn fire(sim: &mut Sim, id: ThingId, def: &ThingDef, who: Option<ThingId>, victim: Option<ThingId>) -> bool {
    let victims = victims(sim, id, def, victim);
    // The rest begins first, so that a hook can end it with `arm`.
    start_rest(sim, id, def.cooldown);
    let (now, hidden) = (sim.world.now(), sim.world.is_hidden(id));
    let shown = hidden || sim.world.sprite(id).is_some();
    let look = shown.then(|| sim.world.get_or_default::<Look>(id)).flatten();
    let fired_before = look.and_then(|look| {
        look.hidden = look.hidden.filter(|_| !hidden).or(hidden.then_some(false));
        look.fired.replace(now)
    });
    sim.record(EventKind::Triggered { thing: id, target: who });

    let went_well = sim.call(Owner::Thing(id), Hook::OnTrigger, Arguments::Thing(who)) != Outcome::Failed
        && effects::run_on_each(sim, &List::Own(Owner::Thing(id)), who, &victims);
    if went_well {
        def.sends.iter().for_each(|name| signal(sim, name, &Value::Nil));
    } else {
        sim.world.edit_trigger(id, |trigger| {
            trigger.used = trigger.used.saturating_sub(1);
            trigger.rest = if trigger.is_switched_off() { trigger.rest } else { Rest::None };
        });
        if let Some(look) = sim.world.get_mut::<Look>(id) {
            look.fired = fired_before;
        }
        // A lit fuse had taken it for spent: its clocks and holds go on, but a flight cannot.
        follow_readiness(sim, id, true);
        if def.traits.flies && def.fuse > 0 && def.charges == Some(1) {
            lifecycle::remove(sim, id, "spent");
        }
    }
    settle(sim, id);
    went_well
}

/// What follows from a charge being spent.
fn settle(sim: &mut Sim, id: ThingId) {
    if sim.world.is_spent(id) {
        if sim.world.traits(id).flies {
            sim.world.halt(id);
        }
        follow_readiness(sim, id, true);
    }
}
