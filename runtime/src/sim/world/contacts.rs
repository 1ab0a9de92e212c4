//! Who is in whose zone.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use super::schedule::Calendar;
use super::{Def, World};
use crate::base::{ThingId, Ticks, Vec2};
use crate::save::current as stored;

/// A zone's thing, then its visitor.
pub(in crate::sim) type ContactKey = (ThingId, ThingId);

const FIRST: ThingId = ThingId(0);
const LAST: ThingId = ThingId(u64::MAX);

#[derive(Default)]
pub(in crate::sim) struct Contacts {
    by_zone: BTreeMap<ContactKey, Contact>,
    /// The same keys, the other way round.
    by_visitor: BTreeSet<ContactKey>,
    /// Those of them in which a target is in a zone that has a `while_inside`.
    holding: BTreeSet<ContactKey>,
    /// Things whose holds are to be refreshed at the end of this contact step.
    postponed: BTreeSet<ThingId>,
    beats: Calendar<ContactKey>,
    /// Travellers that have landed on the like of what sent them.
    landings: BTreeSet<ContactKey>,
    /// Things that have rearmed, and so fire on whoever is there.
    rearmed: BTreeSet<ThingId>,
    /// Things teleported since the contact step found its entries.
    jumped: BTreeSet<ThingId>,
    /// The two whose entry is being dealt with, and where each was as they met.
    meeting: Option<[(ThingId, Vec2); 2]>,
}

#[derive(Clone, Copy)]
pub(in crate::sim) struct Contact {
    /// Other actors are tracked only so that each entry gets one `skipped`.
    pub target: bool,
    /// It landed here, and sets nothing off.
    pub landed: bool,
    /// It was through and out within one tick, and leaves in the next.
    pub passed: bool,
    /// Its next `stay` firing.
    pub beat: Option<Ticks>,
}

stored_as!(Contacts => stored::Contacts { by_zone, landings, rearmed; by_visitor, holding, postponed, beats, jumped, meeting });
stored_as!(Contact => stored::Contact { target, landed, passed, beat });

impl Contacts {
    pub fn len(&self) -> usize {
        self.by_zone.len()
    }

    pub fn get(&self, key: ContactKey) -> Option<Contact> {
        self.by_zone.get(&key).copied()
    }

    /// Forgets what only the last contact step had a use for.
    pub fn begin_step(&mut self) {
        self.jumped.clear();
        self.postponed.clear();
    }

    pub fn take_postponed(&mut self) -> BTreeSet<ThingId> {
        mem::take(&mut self.postponed)
    }

    pub fn note_rearmed(&mut self, id: ThingId) {
        self.rearmed.insert(id);
    }

    pub fn take_rearmed(&mut self) -> BTreeSet<ThingId> {
        mem::take(&mut self.rearmed)
    }

    /// It also forgets where the traveller landed before.
    pub fn note_teleport(&mut self, id: ThingId) {
        self.jumped.insert(id);
        self.landings.retain(|&(_, traveller)| traveller != id);
    }

    pub fn has_teleported(&self, id: ThingId) -> bool {
        self.jumped.contains(&id)
    }

    pub fn note_landing(&mut self, key: ContactKey) {
        self.landings.insert(key);
    }

    pub fn take_landings(&mut self) -> BTreeSet<ContactKey> {
        mem::take(&mut self.landings)
    }

    pub fn set_meeting(&mut self, meeting: Option<[(ThingId, Vec2); 2]>) {
        self.meeting = meeting;
    }

    pub fn all(&self) -> Vec<(ContactKey, Contact)> {
        self.by_zone.iter().map(|(&key, &contact)| (key, contact)).collect()
    }

    pub fn of_zone(&self, zone: ThingId) -> impl Iterator<Item = (ThingId, &Contact)> {
        self.by_zone.range((zone, FIRST)..=(zone, LAST)).map(|(&(_, visitor), contact)| (visitor, contact))
    }

    pub fn zones(&self, visitor: ThingId) -> impl Iterator<Item = ThingId> {
        self.by_visitor.range((visitor, FIRST)..=(visitor, LAST)).map(|&(_, zone)| zone)
    }

    /// The zones with a `while_inside` in which it is a target, oldest first.
    pub fn holding(&self, visitor: ThingId) -> impl Iterator<Item = ThingId> {
        self.holding.range((visitor, FIRST)..=(visitor, LAST)).map(|&(_, zone)| zone)
    }

    pub fn involving(&self, id: ThingId) -> Vec<ContactKey> {
        self.zones(id)
            .map(|zone| (zone, id))
            .chain(self.of_zone(id).map(|(visitor, _)| (id, visitor)))
            .collect()
    }

    pub fn remove(&mut self, key: ContactKey) -> Option<Contact> {
        self.by_visitor.remove(&(key.1, key.0));
        self.holding.remove(&(key.1, key.0));
        self.by_zone.remove(&key)
    }

    /// The contacts whose `stay` clock may be due.
    pub fn take_beats(&mut self, tick: Ticks) -> Vec<ContactKey> {
        self.beats.take(tick)
    }
}

impl World {
    /// Adds a contact, or replaces it.
    pub(in crate::sim) fn set_contact(&mut self, key: ContactKey, contact: Contact) {
        let old = self.contacts.by_zone.insert(key, contact);
        if old.is_none() {
            self.contacts.by_visitor.insert((key.1, key.0));
            if contact.target && self.get::<Def>(key.0).is_some_and(|def| !def.while_inside.is_empty()) {
                self.contacts.holding.insert((key.1, key.0));
            }
        }
        if let Some(beat) = contact.beat.filter(|_| old.is_none_or(|old| old.beat != contact.beat)) {
            self.contacts.beats.add(beat, key);
        }
        if contact.passed {
            self.space.disturb(key.1);
        }
    }

    /// Starts the visitor's own `stay` clock, if the zone has one.
    pub(in crate::sim) fn start_stay(&mut self, key: ContactKey) -> Option<Contact> {
        let (def, mut contact) = (self.def(key.0)?, self.contacts.get(key)?);
        contact.beat =
            def.every.filter(|_| def.triggers().stay && contact.target).map(|every| self.tick + every);
        self.set_contact(key, contact);
        Some(contact)
    }

    /// Puts the `stay` clocks back on the calendar, and starts those that a reload has added.
    pub(super) fn index_contacts(&mut self) {
        self.contacts.jumped.clear();
        self.contacts.holding.clear();
        for (key, contact) in mem::take(&mut self.contacts.by_zone) {
            self.set_contact(key, contact);
            if contact.beat.is_none() {
                self.start_stay(key);
            }
        }
    }

    /// Where it was at the moment of the entry that is being dealt with, or else where it is.
    pub(in crate::sim) fn where_met(&self, id: ThingId) -> Option<Vec2> {
        let met = self.contacts.meeting.iter().flatten().find(|(own, _)| *own == id);
        met.filter(|_| !self.contacts.jumped.contains(&id) && !self.traits(id).surface)
            .map(|&(_, at)| at)
            .or_else(|| self.position(id))
    }

    /// The targets in its zone, oldest first.
    pub fn occupants(&self, id: ThingId) -> Vec<ThingId> {
        self.contacts.of_zone(id).filter(|(_, contact)| contact.target).map(|(visitor, _)| visitor).collect()
    }

    pub(in crate::sim) fn is_occupied(&self, id: ThingId) -> bool {
        self.contacts.of_zone(id).any(|(_, contact)| contact.target)
    }

    pub(in crate::sim) fn postpone_holds(&mut self, id: ThingId) {
        if self.contacts.postponed.insert(id) {
            // Past the contact step, the next one finds that they are out of date.
            self.space.disturb(id);
        }
    }
}
