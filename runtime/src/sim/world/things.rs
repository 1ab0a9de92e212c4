//! The hecs world, reached by our own ids, and the indexes of things by label.

use std::sync::Arc;

use hecs::{Component, DynamicBundle, Entity, EntityRef, Query, QueryMut, Ref, View};
use rustc_hash::FxHashMap;

use super::space::Body;
use super::{Rng, Version, World};
use crate::base::{IdMap, IdSet, Name, ThingId, Ticks, Vec2};
use crate::content::ThingDef;
use crate::save::current as stored;

/// A thing's definition is a component too.
pub(in crate::sim) type Def = Arc<ThingDef>;

/// A component that no index depends on.
pub(in crate::sim) trait Plain: Component {}

#[derive(Clone, Debug)]
pub(in crate::sim) struct Identity {
    pub id: ThingId,
    /// The content that its definition comes from.
    pub version: Version,
    pub life: Life,
    pub born: Ticks,
    pub source: Option<ThingId>,
    /// 0 unless a thing spawned it, and then one more than that thing's.
    pub generation: u32,
    pub random: Rng,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) enum Life {
    Alive,
    Dead,
    /// Its components last until the end of the tick, for the hooks that are still to run.
    Removed,
}

stored_as!(Identity => stored::Identity { id, version, life, born, source, generation, random });
stored_as!(enum Life => stored::Life { Alive, Dead, Removed });

/// A thing's entity, with copies of what nearly every rule and script asks for, as hecs takes several times as long to answer.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub entity: Entity,
    pub life: Life,
    pub at: Vec2,
}

/// hecs orders a query by archetype history, so nothing that shows goes by hecs's order.
#[derive(Default)]
pub(super) struct Things {
    ecs: hecs::World,
    records: IdMap<Record>,
    pub last_id: u64,
    /// By their own tags, and by those that statuses grant them.
    pub tagged: NameIndex,
    pub listeners: NameIndex,
}

impl Things {
    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn ids(&self) -> Vec<ThingId> {
        self.records.ids()
    }

    #[inline]
    pub fn entity(&self, id: ThingId) -> Option<Entity> {
        Some(self.records.get(id)?.entity)
    }

    pub fn spawn(&mut self, id: ThingId, components: impl DynamicBundle) {
        let entity = self.ecs.spawn(components);
        let (identity, body) = self.parts_of::<(&Identity, &Body)>(entity).expect("every thing has these");
        let record = Record { entity, life: identity.life, at: body.at() };
        self.records.insert(id, record);
    }

    #[inline]
    pub fn life(&self, id: ThingId) -> Life {
        self.records.get(id).map_or(Life::Removed, |record| record.life)
    }

    pub fn set_life(&mut self, id: ThingId, life: Life) {
        if let Some(identity) = self.get_mut::<Identity>(id) {
            identity.life = life;
        }
        if let Some(record) = self.records.get_mut(id) {
            record.life = life;
        }
    }

    #[inline]
    pub fn record(&self, id: ThingId) -> Option<Record> {
        let record = self.records.get(id)?;
        debug_assert!(self.ecs.get::<&Body>(record.entity).is_ok_and(|body| body.at() == record.at));
        Some(record)
    }

    /// Its body has been moved.
    #[inline]
    pub fn note_position(&mut self, id: ThingId, at: Vec2) {
        if let Some(record) = self.records.get_mut(id) {
            record.at = at;
        }
    }

    #[inline]
    pub fn parts_of<Q: Query>(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        self.ecs.query_one_mut::<Q>(entity).ok()
    }

    pub fn despawn(&mut self, id: ThingId) {
        if let Some(record) = self.records.remove(id) {
            self.ecs.despawn(record.entity).ok();
        }
    }

    pub fn all_of(&self, id: ThingId) -> Option<EntityRef<'_>> {
        self.ecs.entity(self.entity(id)?).ok()
    }

    pub fn get<T: Component>(&self, id: ThingId) -> Option<Ref<'_, T>> {
        self.ecs.get::<&T>(self.entity(id)?).ok()
    }

    pub fn get_mut<T: Component>(&mut self, id: ThingId) -> Option<&mut T> {
        self.parts::<&mut T>(id)
    }

    /// Several components in one look-up.
    pub fn parts<Q: Query>(&mut self, id: ThingId) -> Option<Q::Item<'_>> {
        self.parts_of::<Q>(self.entity(id)?)
    }

    pub fn query<Q: Query>(&mut self) -> QueryMut<'_, Q> {
        self.ecs.query_mut()
    }

    /// A view, and the way into it.
    pub fn view_by_id<Q: Query>(&mut self) -> (View<'_, Q>, &mut IdMap<Record>) {
        (self.ecs.view_mut(), &mut self.records)
    }

    pub fn has<T: Component>(&self, id: ThingId) -> bool {
        self.entity(id).is_some_and(|entity| self.ecs.satisfies::<&T>(entity))
    }

    pub fn insert<T: Component>(&mut self, id: ThingId, component: T) {
        if let Some(entity) = self.entity(id) {
            self.ecs.insert_one(entity, component).ok();
        }
    }

    pub fn take<T: Component>(&mut self, id: ThingId) -> Option<T> {
        self.ecs.remove_one(self.entity(id)?).ok()
    }

    /// A component that a thing only gets once it needs one.
    pub fn get_or_default<T: Component + Default>(&mut self, id: ThingId) -> Option<&mut T> {
        if !self.has::<T>(id) {
            self.insert(id, T::default());
        }
        self.get_mut(id)
    }
}

impl World {
    pub(in crate::sim) fn get<T: Component>(&self, id: ThingId) -> Option<Ref<'_, T>> {
        self.things.get(id)
    }

    pub(in crate::sim) fn get_mut<T: Plain>(&mut self, id: ThingId) -> Option<&mut T> {
        self.things.get_mut(id)
    }

    pub(in crate::sim) fn get_or_default<T: Plain + Default>(&mut self, id: ThingId) -> Option<&mut T> {
        self.things.get_or_default(id)
    }

    pub(in crate::sim) fn insert<T: Plain>(&mut self, id: ThingId, component: T) {
        self.things.insert(id, component);
    }
}

/// Things by tag, or by the signal that they listen for.
#[derive(Default)]
pub(super) struct NameIndex {
    things: FxHashMap<Name, IdSet>,
    nothing: IdSet,
}

impl NameIndex {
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
