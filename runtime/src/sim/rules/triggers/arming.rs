//! Charges, rests and fuses, and what follows when they change.

use super::firing::{burn_down, set_off};
use crate::base::{ThingId, Ticks};
use crate::content::Cooldown;
use crate::sim::Sim;
use crate::sim::rules::{lifecycle, statuses};
use crate::sim::world::{Alarm, Charges, Fuse, Rest, Trigger};

pub(crate) fn set_charges(sim: &mut Sim, id: ThingId, charges: Option<u32>) {
    edit(sim, id, |trigger| {
        (trigger.used, trigger.charges) = (0, charges.map_or(Charges::Infinite, Charges::Set));
    });
}

/// Shortens or lengthens the fuse, lights it if a charge is left, or with None puts it out.
pub(crate) fn set_fuse(sim: &mut Sim, id: ThingId, left: Option<Ticks>) {
    let (now, spent) = (sim.world.now(), sim.world.is_spent(id));
    edit(sim, id, |trigger| match (left.map(|left| now + left.max(1)), &mut trigger.fuse) {
        (None, _) => trigger.put_out_fuse(),
        (Some(ends), Some(fuse)) => fuse.ends = ends,
        (Some(_), None) if spent => {}
        (Some(ends), None) => {
            trigger.used = trigger.used.saturating_add(1);
            trigger.fuse = Some(Box::new(Fuse { lit: now, ends, who: None }));
        }
    });
}

pub(in crate::sim) fn arm(sim: &mut Sim, id: ThingId) {
    edit(sim, id, |trigger| {
        (trigger.used, trigger.charges, trigger.rest) = (0, Charges::AsDefined, Rest::None)
    });
}

pub(in crate::sim) fn disarm(sim: &mut Sim, id: ThingId) {
    edit(sim, id, |trigger| {
        trigger.put_out_fuse();
        trigger.rest = Rest::Disarmed;
    });
}

pub(super) fn rearm_if_clear(sim: &mut Sim, id: ThingId) {
    if sim.world.get::<Trigger>(id).is_some_and(|trigger| trigger.rest == Rest::UntilClear)
        && !sim.world.is_occupied(id)
    {
        edit(sim, id, |trigger| trigger.rest = Rest::None);
    }
}

fn edit(sim: &mut Sim, id: ThingId, edit: impl FnOnce(&mut Trigger)) {
    if sim.world.exists(id) {
        let was_armed = sim.world.is_armed(id);
        sim.world.edit_trigger(id, edit);
        follow_readiness(sim, id, was_armed);
    }
}

pub(in crate::sim) fn follow_readiness(sim: &mut Sim, id: ThingId, was_armed: bool) {
    if !was_armed && sim.world.is_armed(id) && sim.world.is_occupied(id) {
        sim.world.contacts.note_rearmed(id);
    }
    sim.world.sync_timer_trigger(id);
    statuses::refresh_holds_of(sim, id);
}

pub(super) fn start_rest(sim: &mut Sim, id: ThingId, cooldown: Cooldown) {
    let rest = match cooldown {
        Cooldown::For(ticks) if ticks > 0 => Rest::Cooling(sim.world.now() + ticks),
        Cooldown::UntilClear if sim.world.is_occupied(id) => Rest::UntilClear,
        _ => return,
    };
    if !sim.world.is_switched_off(id) {
        sim.world.edit_trigger(id, |trigger| trigger.rest = rest);
    }
}

pub(in crate::sim) fn ring_alarms(sim: &mut Sim) {
    let tick = sim.world.tick();
    for (alarm, id) in sim.world.take_alarms() {
        if !sim.world.exists(id)
            || !sim.world.get::<Trigger>(id).is_some_and(|trigger| trigger.is_due(alarm, tick))
        {
            continue;
        }
        match alarm {
            Alarm::Fuse => burn_down(sim, id),
            Alarm::Rest => edit(sim, id, |trigger| trigger.rest = Rest::None),
            Alarm::Beat => {
                sim.world.edit_trigger(id, |trigger| trigger.beat.set(None));
                sim.world.sync_timer_trigger(id);
                set_off(sim, id, None);
            }
            // One that has died goes as soon as its last words are said.
            Alarm::Lifetime if sim.world.why_leaving(id) == Some("died") => {}
            Alarm::Lifetime => sim.scope(|sim| lifecycle::remove(sim, id, "expired")),
            Alarm::AnimationOver => {}
        }
    }
}
