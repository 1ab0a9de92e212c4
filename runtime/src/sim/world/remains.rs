//! What is left of a removed thing, so that a handle to it still answers.

use std::collections::{BTreeMap, BTreeSet};

use super::renames::Rename;
use super::{Trigger, World};
use crate::base::{Name, ThingId, Vec2};
use crate::content::Kind;
use crate::save::{Convert, current as stored};
use crate::vocabulary::Section;

/// Remains are sorted through when there are this many more than were last kept.
const REMAINS_BETWEEN_SWEEPS: usize = 4096;

/// The last values of a removed thing, kept while anything refers to it.
pub(super) struct Remains {
    pub name: Name,
    pub kind: Kind,
    pub at: Vec2,
    pub health: Option<f64>,
    pub source: Option<ThingId>,
    pub tags: Vec<Name>,
}

stored_as!(Remains => stored::Remains { name, kind, at, health, source, tags });

#[derive(Default)]
pub(super) struct Removed {
    remains: BTreeMap<ThingId, Remains>,
    /// How many the last sweep left.
    kept: usize,
}

impl Removed {
    pub fn of(remains: &BTreeMap<ThingId, stored::Remains>) -> Self {
        Self { remains: remains.convert(), kept: 0 }
    }

    pub fn insert(&mut self, id: ThingId, remains: Remains) {
        self.remains.insert(id, remains);
    }

    pub fn rename(&mut self, rename: Rename) {
        self.remains.values_mut().for_each(|remains| rename(Section::Thing, &mut remains.name));
    }

    pub fn shift(&mut self, by: Vec2) {
        self.remains.values_mut().for_each(|remains| remains.at += by);
    }
}

impl World {
    pub(super) fn remains(&self, id: ThingId) -> Option<&Remains> {
        self.removed.remains.get(&id)
    }

    /// Once they are many, drops the remains that neither the world nor `held` refers to.
    pub(in crate::sim) fn sweep_remains(&mut self, held: impl FnOnce(&Self) -> Vec<ThingId>) {
        if self.removed.remains.len() > 2 * self.removed.kept + self.things.len() + REMAINS_BETWEEN_SWEEPS {
            let used = self.remains_in_use(held(self));
            self.removed.remains.retain(|id, _| used.contains(id));
            self.removed.kept = used.len();
        }
    }

    /// All remains, or with `held` those in use.
    pub(super) fn stored_remains(&self, held: Option<Vec<ThingId>>) -> BTreeMap<ThingId, stored::Remains> {
        let Some(held) = held else { return self.removed.remains.convert() };
        self.remains_in_use(held).into_iter().map(|id| (id, self.removed.remains[&id].convert())).collect()
    }

    fn remains_in_use(&self, mut held: Vec<ThingId>) -> BTreeSet<ThingId> {
        for id in self.things.ids() {
            held.extend(
                [self.source(id), self.mark(id), self.last_skip(id).and_then(|skip| skip.target)]
                    .iter()
                    .flatten(),
            );
            held.extend(self.get::<Trigger>(id).and_then(|trigger| trigger.fuse.as_ref()?.who));
            held.extend(
                self.statuses(id)
                    .into_iter()
                    .filter_map(|which| self.with_status(which, |status| status.source)?),
            );
            if let Some(def) = self.def(id) {
                def.overrides.visit_things(&mut |id| held.push(id));
            }
        }
        for timer in self.timers.all() {
            timer.data.visit_things(&mut |id| held.push(id));
            if let Some(sequence) = &timer.sequence {
                sequence.visit_things(&mut |id| held.push(id));
            }
        }
        let mut used = BTreeSet::new();
        while let Some(id) = held.pop() {
            held.extend(self.remains(id).filter(|_| used.insert(id)).and_then(|remains| remains.source));
        }
        used
    }
}
