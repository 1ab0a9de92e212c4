//! Working out the indexes from the components alone.

use super::space::{Spaced, Spin, Turner};
use super::{Owner, World};
use crate::base::ThingId;
use crate::content::Faces;
use crate::vocabulary::Hook;

impl World {
    /// Works out every index afresh. Loading, rewinding and reloading all end here.
    pub(super) fn reindex(&mut self) {
        let revision = self.ground.revision;
        self.clear_indexes();
        self.index_terrain();
        for id in self.things.ids() {
            self.index_thing(id);
            self.consider_leaving(id);
        }
        self.index_contacts();
        self.ground.revision = revision;
    }

    pub(super) fn clear_indexes(&mut self) {
        (self.things.tagged, self.things.listeners, self.schedule, self.leaving.candidates) =
            Default::default();
        self.clear_space();
        self.unindex_statuses();
    }

    /// Enters a thing in every index, from its components alone.
    pub(super) fn index_thing(&mut self, id: ThingId) {
        let Some(def) = self.def(id) else { return };
        self.things.tagged.add(def.tags.iter().filter(|_| !def.traits.surface), id);
        self.things.listeners.add(&def.listens, id);
        self.schedule.tickers.extend(def.has_hook(Hook::OnTick).then_some(Owner::Thing(id)));
        if def.separation.is_some() != self.things.has::<Spaced>(id) {
            match def.separation {
                Some(_) => self.things.insert(id, Spaced),
                None => _ = self.things.take::<Spaced>(id),
            }
        }
        if def.faces != Faces::None {
            self.things.get_or_default::<Turner>(id);
        }
        if def.spin != 0.0 {
            self.things.get_or_default::<Spin>(id);
        }
        self.index_body(id);
        self.index_statuses(id);
        self.index_trigger(id);
    }
}
