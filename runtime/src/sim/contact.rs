//! Who is in whose zone: every entry, and its one exit.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use serde::{Deserialize, Serialize};

use super::body::extent;
use super::sensing::Party;
use super::things::Def;
use super::{Arguments, EventKind, Owner, Sim};
use crate::base::{Name, ThingId, Ticks};
use crate::content::{Hook, Kind};

/// A zone's thing, then its visitor.
pub(super) type Key = (ThingId, ThingId);

const FIRST: ThingId = ThingId(0);
const LAST: ThingId = ThingId(u64::MAX);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Contacts {
    by_zone: BTreeMap<Key, Contact>,
    /// The same keys, the other way round.
    by_visitor: BTreeSet<Key>,
    /// Travellers that have landed on the like of what sent them.
    landings: BTreeSet<Key>,
    /// Things that have rearmed, and so fire on whoever is there.
    pub rearmed: BTreeSet<ThingId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Contact {
    /// Other actors are tracked only so that each entry gets one `skipped`.
    target: bool,
    /// It landed here, and sets nothing off.
    landed: bool,
    /// It was through and out within one tick, and leaves in the next.
    passed: bool,
    /// Its next `stay` firing.
    beat: Option<Ticks>,
}

impl Contacts {
    pub fn len(&self) -> usize {
        self.by_zone.len()
    }

    fn of_zone(&self, zone: ThingId) -> impl Iterator<Item = (ThingId, &Contact)> {
        self.by_zone.range((zone, FIRST)..=(zone, LAST)).map(|(&(_, visitor), contact)| (visitor, contact))
    }

    pub fn visitors(&self, zone: ThingId) -> impl Iterator<Item = ThingId> {
        self.of_zone(zone).map(|(visitor, _)| visitor)
    }

    pub fn passing_through(&self, zone: ThingId) -> impl Iterator<Item = ThingId> {
        self.of_zone(zone).filter(|(_, contact)| contact.passed).map(|(visitor, _)| visitor)
    }

    pub fn zones(&self, visitor: ThingId) -> impl Iterator<Item = ThingId> {
        self.by_visitor.range((visitor, FIRST)..=(visitor, LAST)).map(|&(_, zone)| zone)
    }

    fn involving(&self, id: ThingId) -> Vec<Key> {
        self.zones(id).map(|zone| (zone, id)).chain(self.visitors(id).map(|visitor| (id, visitor))).collect()
    }
}

struct Crossing {
    time: f64,
    key: Key,
    /// None for one that is there already, under a thing that has rearmed.
    arrival: Option<Contact>,
}

impl Sim {
    /// The targets in its zone, oldest first.
    pub fn occupants(&self, id: ThingId) -> Vec<ThingId> {
        self.run
            .contacts
            .of_zone(id)
            .filter(|(_, contact)| contact.target)
            .map(|(visitor, _)| visitor)
            .collect()
    }

    pub(super) fn is_occupied(&self, id: ThingId) -> bool {
        self.run.contacts.of_zone(id).any(|(_, contact)| contact.target)
    }

    /// The zones in which it is a target, oldest first.
    pub(super) fn zones_around(&self, id: ThingId) -> impl Iterator<Item = ThingId> {
        let contacts = &self.run.contacts;
        contacts.zones(id).filter(move |&zone| contacts.by_zone[&(zone, id)].target)
    }

    pub(super) fn update_contacts(&mut self) {
        let (exits, mut entries, mut held) = self.find_changes();
        self.index.jumped.clear();
        // Going from one zone straight into its like must not let go of what both hold.
        let entering: BTreeSet<ThingId> = entries.iter().map(|entry| entry.key.1).collect();
        for key in exits {
            let goes_on = entering.contains(&key.1);
            held.extend(goes_on.then_some(key.1));
            self.scope(|sim| sim.exit(key, !goes_on));
        }
        for zone in mem::take(&mut self.run.contacts.rearmed) {
            entries.extend(self.occupants(zone).into_iter().map(|id| Crossing {
                time: 0.0,
                key: (zone, id),
                arrival: None,
            }));
        }
        entries.sort_by(|a, b| a.time.total_cmp(&b.time).then(a.key.cmp(&b.key)));
        for Crossing { time, key, arrival } in entries {
            match arrival {
                Some(contact) => self.enter(key, time, contact),
                None => self.enter_again(key),
            }
        }
        held.sort_unstable();
        held.dedup();
        held.into_iter().for_each(|id| self.scope(|sim| sim.refresh_holds(id)));
    }

    /// The exits, the entries, and those who have moved within a zone that holds them.
    fn find_changes(&mut self) -> (Vec<Key>, Vec<Crossing>, Vec<ThingId>) {
        let landings = mem::take(&mut self.run.contacts.landings);
        let (mut exits, mut entries, mut held) = (Vec::new(), Vec::new(), Vec::new());
        for key in self.pairs_to_examine() {
            let known = self.run.contacts.by_zone.get(&key).copied();
            let Some((zone, guest)) = self.parties(key) else {
                exits.extend(known.map(|_| key));
                continue;
            };
            let pair = zone.against(&guest);
            let inside = pair.meets(guest.path.to - zone.path.to);
            let time = match known.filter(|known| !known.passed) {
                Some(known) if inside && known.target == self.why_not_target(&zone.def, key.1).is_none() => {
                    held.extend((!zone.def.while_inside.is_empty()).then_some(key.1));
                    continue;
                }
                Some(_) => inside.then_some(0.0),
                None => guest.path.first_meeting(&zone.path, pair),
            };
            exits.extend(known.map(|_| key));
            let arrival = || {
                Some(Contact { target: false, passed: !inside, landed: landings.contains(&key), beat: None })
            };
            entries.extend(time.map(|time| Crossing { time, key, arrival: arrival() }));
        }
        (exits, entries, held)
    }

    fn enter(&mut self, key @ (id, visitor): Key, time: f64, contact: Contact) {
        // An earlier entry may have killed, removed, stopped or teleported either of them.
        let Some((zone, guest)) = self.parties(key) else { return };
        let is_off_course = |party: &Party, id| {
            self.index.jumped.contains(&id) || (party.def.kind == Kind::Projectile && self.is_spent(id))
        };
        if is_off_course(&zone, id) || is_off_course(&guest, visitor) {
            return;
        }
        let refusal = self.why_not_target(&zone.def, visitor);
        self.run.contacts.by_zone.insert(key, Contact { target: refusal.is_none(), ..contact });
        self.run.contacts.by_visitor.insert((visitor, id));

        self.index.disturbed.extend(contact.passed.then_some(visitor));
        if let Some(reason) = refusal {
            return self.skip(id, Some(visitor), reason);
        }
        self.record(EventKind::Entered { thing: id, target: visitor });
        self.strike_from(id, time, |sim| {
            if !zone.def.while_inside.is_empty() {
                sim.scope(|sim| sim.refresh_holds(visitor));
            }
            sim.call(Owner::Thing(id), Hook::OnEnter, Arguments::Thing(Some(visitor)));
            match (sim.start_stay(key), contact.landed) {
                (true, true) => sim.skip(id, Some(visitor), "landed"),
                (true, false) => _ = sim.set_off(id, Some(visitor)),
                (false, _) => {}
            }
        });
    }

    fn enter_again(&mut self, key @ (id, visitor): Key) {
        let landed = self.run.contacts.by_zone.get(&key).is_none_or(|contact| contact.landed);
        if !landed && self.is_armed(id) && self.start_stay(key) {
            self.set_off(id, Some(visitor));
        }
    }

    /// Starts the visitor's own clock, and says whether it is still there and an entry fires.
    fn start_stay(&mut self, key: Key) -> bool {
        let (Some(def), Some(contact)) =
            (self.things.get_mut::<Def>(key.0), self.run.contacts.by_zone.get_mut(&key))
        else {
            return false;
        };
        let triggers = def.triggers();
        contact.beat =
            def.every.filter(|_| triggers.stay && contact.target).map(|every| self.run.tick + every);
        contact.beat.into_iter().for_each(|beat| self.index.stays.add(beat, key));
        triggers.enter || triggers.stay
    }

    pub(super) fn fire_on_those_who_stay(&mut self) {
        for key in self.index.stays.take(self.run.tick) {
            let due =
                self.run.contacts.by_zone.get(&key).filter(|contact| contact.beat == Some(self.run.tick));
            let Some(landed) = due.map(|contact| contact.landed) else { continue };
            let stays = self.start_stay(key) && self.run.contacts.by_zone[&key].beat.is_some();
            if stays && !landed && self.is_armed(key.0) {
                self.set_off(key.0, Some(key.1));
            }
        }
    }

    fn exit(&mut self, key @ (id, visitor): Key, let_go: bool) {
        let Some(contact) = self.run.contacts.by_zone.remove(&key) else { return };
        self.run.contacts.by_visitor.remove(&(visitor, id));
        if contact.target {
            self.record(EventKind::Exited { thing: id, target: visitor });
            if let_go {
                self.refresh_holds(visitor);
            }
            self.rearm_if_clear(id);
            self.call(Owner::Thing(id), Hook::OnExit, Arguments::Thing(Some(visitor)));
        }
    }

    /// Ends every contact of a thing that has died or been removed.
    pub(super) fn end_contacts(&mut self, id: ThingId) {
        self.run.contacts.involving(id).into_iter().for_each(|key| self.exit(key, true));
    }

    /// Ends every contact with no hooks, as the level ends.
    pub(super) fn drop_contacts(&mut self) {
        for ((thing, target), contact) in mem::take(&mut self.run.contacts).by_zone {
            if contact.target {
                self.record(EventKind::Exited { thing, target });
            }
        }
    }

    /// After a teleport: it leaves what it has left at once, and enters in the next contact step.
    pub(super) fn land(&mut self, id: ThingId, sender: Option<Name>) {
        self.index.jumped.insert(id);
        self.run.contacts.landings.retain(|&(_, traveller)| traveller != id);
        if let Some(((def, at), sender)) = self.def(id).zip(self.whereabouts(id)).zip(sender) {
            for zone in self.ids_near(extent(&def).bounds(at)) {
                if self.name(zone).as_ref() == Some(&sender) && self.is_in_zone(zone, id) {
                    match self.run.contacts.by_zone.get_mut(&(zone, id)) {
                        Some(contact) => contact.landed = true,
                        None => _ = self.run.contacts.landings.insert((zone, id)),
                    }
                }
            }
        }
        for key in self.run.contacts.involving(id) {
            if !self.is_in_zone(key.0, key.1) {
                self.exit(key, true);
            }
        }
    }

    /// Puts the `stay` clocks back on the calendar, and starts those that a reload has added.
    pub(super) fn index_contacts(&mut self) {
        let clocks: Vec<_> =
            self.run.contacts.by_zone.iter().map(|(&key, contact)| (key, contact.beat)).collect();
        for (key, beat) in clocks {
            match beat {
                Some(beat) => self.index.stays.add(beat, key),
                None => _ = self.start_stay(key),
            }
        }
    }
}
