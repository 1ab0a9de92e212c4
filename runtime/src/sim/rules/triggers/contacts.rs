//! Every entry into a zone, and its one exit.

use std::collections::BTreeSet;

use super::arming::rearm_if_clear;
use super::firing::{set_off, skip};
use super::sensing::{colliders, first_meeting, is_in_zone, is_inside};
use crate::base::{Name, ThingId};
use crate::sim::rules::{projectiles, statuses};
use crate::sim::world::{Collider, Contact, ContactKey, Def, extent};
use crate::sim::{Arguments, EventKind, Owner, Sim};
use crate::vocabulary::Hook;

struct Crossing {
    time: f64,
    key: ContactKey,
    /// None for one that is there already, under a thing that has rearmed.
    arrival: Option<Contact>,
}

pub(in crate::sim) fn update_contacts(sim: &mut Sim) {
    let (exits, mut entries, mut held) = find_changes(sim);
    sim.world.contacts.begin_step();
    // Going from one zone straight into its like must not let go of what both hold.
    let entering: BTreeSet<ThingId> = entries.iter().map(|entry| entry.key.1).collect();
    for key in exits {
        let goes_on = entering.contains(&key.1);
        held.extend(goes_on.then_some(key.1));
        sim.scope(|sim| exit(sim, key, !goes_on));
    }
    for zone in sim.world.contacts.take_rearmed() {
        entries.extend(sim.world.occupants(zone).into_iter().map(|id| Crossing {
            time: 0.0,
            key: (zone, id),
            arrival: None,
        }));
    }
    entries.sort_by(|a, b| a.time.total_cmp(&b.time).then(a.key.cmp(&b.key)));
    for Crossing { time, key, arrival } in entries {
        match arrival {
            Some(contact) => enter(sim, key, time, contact),
            None => enter_again(sim, key),
        }
    }
    held.extend(sim.world.contacts.take_postponed());
    held.sort_unstable();
    held.dedup();
    held.into_iter().for_each(|id| sim.scope(|sim| statuses::refresh_holds(sim, id)));
}

/// The exits, the entries, and those in a zone whose holds are out of date.
fn find_changes(sim: &mut Sim) -> (Vec<ContactKey>, Vec<Crossing>, Vec<ThingId>) {
    let landings = sim.world.contacts.take_landings();
    let (mut exits, mut entries, mut held) = (Vec::new(), Vec::new(), Vec::new());
    for key in sim.world.pairs_to_examine() {
        let known = sim.world.contacts.get(key);
        let Some((zone, guest)) = colliders(sim, key) else {
            exits.extend(known.map(|_| key));
            continue;
        };
        let inside = is_inside(&sim.world, (&zone, zone.trajectory.to), (&guest, guest.trajectory.to));
        let time = match known.filter(|known| !known.passed) {
            Some(known) if inside && known.target == sim.world.why_not_target(&zone.def, key.1).is_none() => {
                held.extend((!zone.def.while_inside.is_empty()).then_some(key.1));
                continue;
            }
            Some(_) => inside.then_some(0.0),
            None => first_meeting(&sim.world, &zone, &guest).or(inside.then_some(1.0)),
        };
        exits.extend(known.map(|_| key));
        let landed = || landings.contains(&key) || known.is_some_and(|known| known.landed && !known.passed);
        let arrival = || Some(Contact { target: false, passed: !inside, landed: landed(), beat: None });
        entries.extend(time.map(|time| Crossing { time, key, arrival: arrival() }));
    }
    // Asked now, so that what follows does not depend on who else happened to be looked at.
    held.sort_unstable();
    held.dedup();
    held.retain(|&id| statuses::has_stale_holds(sim, id));
    (exits, entries, held)
}

fn enter(sim: &mut Sim, key @ (id, visitor): ContactKey, time: f64, contact: Contact) {
    // An earlier entry may have killed, removed, stopped or teleported either of them.
    let Some((zone, guest)) = colliders(sim, key) else { return };
    let is_off_course = |own: &Collider, id| {
        sim.world.contacts.has_teleported(id) || (own.def.traits.flies && sim.world.is_spent(id))
    };
    if is_off_course(&zone, id) || is_off_course(&guest, visitor) {
        return;
    }
    let refusal = sim.world.why_not_target(&zone.def, visitor);
    sim.world.set_contact(key, Contact { target: refusal.is_none(), ..contact });
    if let Some(reason) = refusal {
        return skip(sim, id, Some(visitor), reason);
    }
    sim.world.move_surface_to(key);
    sim.record(EventKind::Entered { thing: id, target: visitor });
    sim.world
        .contacts
        .set_meeting(Some([(id, zone.trajectory.at(time)), (visitor, guest.trajectory.at(time))]));
    projectiles::hit_at(sim, id, time, |sim| {
        if !zone.def.while_inside.is_empty() {
            sim.scope(|sim| statuses::note_change_of_zone(sim, visitor));
        }
        sim.call(Owner::Thing(id), Hook::OnEnter, Arguments::Thing(Some(visitor)));
        match (start_stay(sim, key), contact.landed) {
            (true, true) => skip(sim, id, Some(visitor), "landed"),
            (true, false) if projectiles::has_hit(sim, key) => skip(sim, id, Some(visitor), "pierced"),
            (true, false) => fire_on_entry(sim, key),
            (false, _) => {}
        }
    });
    sim.world.contacts.set_meeting(None);
}

fn enter_again(sim: &mut Sim, key @ (id, _): ContactKey) {
    let landed = sim.world.contacts.get(key).is_none_or(|contact| contact.landed);
    if !landed && sim.world.is_armed(id) && start_stay(sim, key) && !projectiles::has_hit(sim, key) {
        fire_on_entry(sim, key);
    }
}

fn fire_on_entry(sim: &mut Sim, (id, visitor): ContactKey) {
    if set_off(sim, id, Some(visitor)) {
        projectiles::note_hit(sim, id, visitor);
    }
}

/// Starts the visitor's own clock, and says whether it is still there and an entry fires.
fn start_stay(sim: &mut Sim, key: ContactKey) -> bool {
    let triggers = sim.world.start_stay(key).and_then(|_| Some(sim.world.def(key.0)?.triggers()));
    triggers.is_some_and(|on| on.enter || on.stay)
}

pub(in crate::sim) fn fire_on_those_who_stay(sim: &mut Sim) {
    let tick = sim.world.tick();
    for key in sim.world.contacts.take_beats(tick) {
        let due = sim.world.contacts.get(key).filter(|contact| contact.beat == Some(tick));
        let Some(landed) = due.map(|contact| contact.landed) else { continue };
        let stays = sim.world.start_stay(key).is_some_and(|contact| contact.beat.is_some());
        if stays && !landed && sim.world.is_armed(key.0) {
            set_off(sim, key.0, Some(key.1));
        }
    }
}

fn exit(sim: &mut Sim, key @ (id, visitor): ContactKey, let_go: bool) {
    let Some(contact) = sim.world.contacts.remove(key) else { return };
    if contact.target {
        sim.record(EventKind::Exited { thing: id, target: visitor });
        if let_go && sim.world.get::<Def>(id).is_some_and(|def| !def.while_inside.is_empty()) {
            statuses::note_change_of_zone(sim, visitor);
        }
        rearm_if_clear(sim, id);
        sim.world.move_surface_to(key);
        sim.call(Owner::Thing(id), Hook::OnExit, Arguments::Thing(Some(visitor)));
    }
}

/// Ends every contact of a thing that has died or been removed.
pub(in crate::sim) fn end_contacts(sim: &mut Sim, id: ThingId) {
    sim.world.contacts.involving(id).into_iter().for_each(|key| exit(sim, key, true));
}

/// After a teleport: it leaves what it has left at once, and enters in the next contact step.
/// It does not set off the `gate`, or any thing of the sender's name, until it has left them.
pub(in crate::sim) fn after_teleport(
    sim: &mut Sim,
    id: ThingId,
    gate: Option<ThingId>,
    sender: Option<Name>,
) {
    sim.world.contacts.note_teleport(id);
    if let Some((def, at)) =
        sim.world.def(id).zip(sim.world.live_position(id)).filter(|_| gate.is_some() || sender.is_some())
    {
        for zone in sim.world.ids_near(extent(&def).bounds(at)) {
            if (Some(zone) == gate || sim.world.name(zone) == sender) && is_in_zone(sim, zone, id) {
                match sim.world.contacts.get((zone, id)) {
                    Some(contact) => sim.world.set_contact((zone, id), Contact { landed: true, ..contact }),
                    None => sim.world.contacts.note_landing((zone, id)),
                }
            }
        }
    }
    for key in sim.world.contacts.involving(id) {
        if !is_in_zone(sim, key.0, key.1) {
            exit(sim, key, true);
        }
    }
}
