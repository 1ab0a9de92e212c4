//! Whatever can be worked out from the state: it makes a tick cost what moves, and is never saved.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::arming::Alarm;
use super::body::Body;
use super::calendar::Calendar;
use super::movement::{Motion, Movers};
use super::removal::Leaving;
use super::status::Statuses;
use super::{Owner, Sim};
use crate::base::{IdSet, Name, ThingId};
use crate::content::Hook;
use crate::physics::{Space, Terrain};

#[derive(Default)]
pub(super) struct Index {
    pub terrain: Terrain,
    pub space: Space,
    /// By their own tags, and by those that statuses grant them.
    pub tagged: Labels,
    pub listeners: Labels,
    pub tickers: BTreeSet<Owner>,
    pub movers: Movers,
    /// Things whose contacts may have changed.
    pub disturbed: Vec<ThingId>,
    /// Things teleported since the contact step found its entries.
    pub jumped: BTreeSet<ThingId>,
    pub alarms: Calendar<(Alarm, ThingId)>,
    pub stays: Calendar<(ThingId, ThingId)>,
    pub pulses: Calendar<ThingId>,
    pub leaving: Leaving,
}

/// Things by tag, or by the signal that they listen for.
#[derive(Default)]
pub(super) struct Labels {
    things: FxHashMap<Name, IdSet>,
    nothing: IdSet,
}

impl Labels {
    pub fn add<'a>(&mut self, labels: impl IntoIterator<Item = &'a Name>, id: ThingId) {
        labels.into_iter().for_each(|label| _ = self.things.entry(label.clone()).or_default().insert(id));
    }

    pub fn remove<'a>(&mut self, labels: impl IntoIterator<Item = &'a Name>, id: ThingId) {
        for label in labels {
            if self.things.get_mut(label).is_some_and(|ids| ids.remove(id) && ids.len() == 0) {
                self.things.remove(label);
            }
        }
    }

    pub fn get(&self, label: &str) -> &IdSet {
        self.things.get(label).unwrap_or(&self.nothing)
    }
}

impl Sim {
    /// Works out every index afresh. Loading, rewinding and reloading all end here.
    pub(super) fn rebuild_index(&mut self) {
        self.index = Index { terrain: self.level_terrain(), ..Index::default() };
        for (body, motion, statuses) in
            self.things.world.query_mut::<(&mut Body, Option<&mut Motion>, Option<&mut Statuses>)>()
        {
            body.listing = None;
            motion.into_iter().for_each(|motion| motion.awake = false);
            statuses.into_iter().for_each(|statuses| (statuses.granted, statuses.due) = (Vec::new(), None));
        }
        for id in self.things.ids() {
            self.index_thing(id);
            self.consider_leaving(id);
        }
        self.index_contacts();
    }

    /// Enters a thing in every index, from its components alone.
    pub(super) fn index_thing(&mut self, id: ThingId) {
        let Some(def) = self.def(id) else { return };
        self.index.tagged.add(&def.tags, id);
        self.index.listeners.add(&def.listens, id);
        if def.has_hook(Hook::OnTick) {
            self.index.tickers.insert(Owner::Thing(id));
        }
        let ticking = self.statuses_where(id, |status| status.has_hook(Hook::OnTick));
        self.index.tickers.extend(ticking.into_iter().map(Owner::Status));
        self.stand_still(id);
        self.place_in_space(id);
        self.restat(id);
        self.index_alarms(id);
    }
}
