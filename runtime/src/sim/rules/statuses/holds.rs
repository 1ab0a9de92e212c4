//! `while_inside`: what zones hold on those within them.

use std::collections::BTreeMap;

use super::admission::{Term, apply_status, scale_speed};
use super::ending::end;
use crate::base::{Name, ThingId};
use crate::content::{Held, Stacking};
use crate::sim::dispatch::Acting;
use crate::sim::rules::effects;
use crate::sim::world::{ActiveHold, Def, Holds};
use crate::sim::{Reply, Sim, StatusRef};
use crate::vocabulary::Hold;

/// More holding zones than this round one thing are a heap.
const HEAP: usize = 16;

/// After a change to a zone.
pub(in crate::sim) fn refresh_holds_of(sim: &mut Sim, zone: ThingId) {
    if sim.world.get::<Def>(zone).is_some_and(|def| !def.while_inside.is_empty()) {
        sim.scope(|sim| sim.world.occupants(zone).into_iter().for_each(|id| note_change_of_zone(sim, id)));
    }
}

/// One of the zones that hold something on it has come, gone or changed. In a heap of them the holds are
/// left to the end of the contact step, as each refresh looks at all.
pub(in crate::sim) fn note_change_of_zone(sim: &mut Sim, id: ThingId) {
    if sim.world.contacts.holding(id).nth(HEAP).is_some() {
        sim.world.postpone_holds(id);
    } else {
        refresh_holds(sim, id);
    }
}

/// Whether `refresh_holds` has something to do.
pub(in crate::sim) fn has_stale_holds(sim: &Sim, id: ThingId) -> bool {
    let (wanted, holds) = (wanted_holds(sim, id), sim.world.get::<Holds>(id));
    let active = holds.as_ref().map_or(&[][..], |holds| &holds.0);
    wanted.len() != active.len() || !wanted.iter().all(|(own, ..)| active.iter().any(|other| other.is(own)))
}

/// Lets go of what no zone holds any more, and takes up what is new.
pub(in crate::sim) fn refresh_holds(sim: &mut Sim, id: ThingId) {
    let wanted = wanted_holds(sim, id);
    if wanted.is_empty() && sim.world.get::<Holds>(id).is_none_or(|holds| holds.0.is_empty()) {
        return;
    }
    let changes = sim.world.edit_holds(id, |holds| {
        let lapsed: Vec<_> =
            holds.extract_if(.., |active| !wanted.iter().any(|(other, ..)| active.is(other))).collect();
        let fresh: Vec<_> =
            wanted.into_iter().filter(|(other, ..)| !holds.iter().any(|active| active.is(other))).collect();
        // Noted before any hook runs, so that a hook that comes back here does not take them twice.
        holds.extend(fresh.iter().map(|(active, ..)| active.clone()));
        (lapsed, fresh)
    });
    let Some((lapsed, fresh)) = changes else { return };
    lapsed.into_iter().filter_map(|active| active.status).for_each(|status| let_go(sim, status));
    for (active, held, zone) in fresh {
        let version = sim.world.version_of(zone);
        let acting = Acting {
            thing: Some(zone),
            source: Some(zone),
            version,
            link: sim.acting().link,
            ..Acting::default()
        };
        let reply = sim.acting_as(acting, |sim| take_hold(sim, id, &held));
        let (took, opposed) =
            (reply.is_some(), matches!(reply, Some(Reply::Refused("blocked" | "cancelled"))));
        let status = if let Some(Reply::Status(status)) = reply { Some(status) } else { None };
        let noted = sim.world.edit_holds(id, |holds| {
            let own = holds.iter_mut().find(|own| own.is(&active) && !own.took)?;
            (own.took, own.opposed, own.status) = (took, opposed, status);
            Some(())
        });
        if let Some(status) = status.filter(|_| noted.flatten().is_none()) {
            let_go(sim, status);
        }
    }
    suspend_blocked(sim, id);
}

/// Lets go of the held statuses that another now blocks. They are tried again when a status ends.
pub(super) fn suspend_blocked(sim: &mut Sim, id: ThingId) {
    let held =
        sim.world.get::<Holds>(id).map(|holds| Vec::from_iter(holds.0.iter().filter_map(|own| own.status)));
    for which in held.unwrap_or_default() {
        let def = sim.world.with_status(which, |status| status.def.clone()).flatten();
        if def.is_some_and(|def| sim.world.is_blocked(id, &def, Some(which.id))) {
            let was_held = sim.world.edit_holds(id, |holds| {
                let own = holds.iter_mut().find(|own| own.status == Some(which))?;
                (own.opposed, own.status) = (true, None);
                Some(())
            });
            was_held.flatten().inspect(|()| let_go(sim, which));
        }
    }
}

/// After an edit, whatever kept a status off may be gone.
pub(in crate::sim) fn retry_holds(sim: &mut Sim, id: ThingId) {
    let was_refused =
        |own: &ActiveHold| own.took && own.status.is_none() && matches!(own.hold, Hold::Status { .. });
    if sim.world.get::<Holds>(id).is_some() {
        sim.world.edit_holds(id, |holds| holds.retain(|own| !was_refused(own)));
    }
    refresh_holds(sim, id);
}

/// The lines of the nearest zone of each name, with that zone.
fn wanted_holds(sim: &Sim, id: ThingId) -> Vec<(ActiveHold, Held, ThingId)> {
    let here = sim.world.position(id).unwrap_or_default();
    let mut nearest: BTreeMap<Name, (f64, ThingId, Def)> = BTreeMap::new();
    for zone in sim.world.contacts.holding(id) {
        let holding =
            |def: &Def| !def.while_inside.is_empty() && sim.world.is_alive(zone) && sim.world.is_alive(id);
        let Some(def) = sim.world.def(zone).filter(holding) else { continue };
        if sim.world.is_spent(zone) || sim.world.is_switched_off(zone) {
            continue;
        }
        let distance = (sim.world.position(zone).unwrap_or_default() - here).length();
        if nearest.get(&def.name).is_none_or(|&(least, ..)| distance < least) {
            nearest.insert(def.name.clone(), (distance, zone, def));
        }
    }
    let mut wanted = Vec::new();
    for (name, (_, zone, def)) in nearest {
        for (line, held) in def.while_inside.iter().enumerate() {
            let hold = match held.verb {
                Hold::Drift { velocity } => Hold::Drift { velocity: velocity.turned(sim.world.facing(zone)) },
                ref other => other.clone(),
            };
            if effects::passes_tags(sim, Some(id), held) {
                wanted.push((
                    ActiveHold { zone: name.clone(), line, hold, took: false, opposed: false, status: None },
                    held.clone(),
                    zone,
                ));
            }
        }
    }
    wanted
}

/// None if its `chance` fails.
fn take_hold(sim: &mut Sim, id: ThingId, held: &Held) -> Option<Reply> {
    if !sim.wins(held.chance) {
        return None;
    }
    let origin = Some(&held.origin);
    let reply = match &held.verb {
        Hold::Status { name, power } => apply_status(sim, id, name, Term::Held, *power, origin),
        Hold::ScaleSpeed { factor, key } => scale_speed(sim, id, *factor, Term::Held, key.clone(), origin),
        Hold::Drift { .. } => Ok(Reply::Nil),
    };
    Some(reply.map_err(|message| sim.report(held.origin.clone(), message)).unwrap_or_default())
}

/// The status stays if another zone holds it, or it has time of its own left.
fn let_go(sim: &mut Sim, which: StatusRef) {
    let now = sim.world.now();
    let is_over = sim.world.edit_status(which, |status| {
        status.holders = status.holders.saturating_sub(1);
        let is_over = status.deadline().is_some_and(|ends| ends <= now);
        if !is_over && status.def.as_ref().is_some_and(|def| def.stacking == Stacking::Stack) {
            status.stacks = (status.stacks - 1).max(1);
        }
        is_over
    });
    if is_over == Some(true) {
        end(sim, which, "removed");
    }
}
