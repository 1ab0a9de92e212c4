//! The hecs world, reached by our own ids.

use std::sync::Arc;

use hecs::{Component, DynamicBundle, Entity, EntityRef, Query, Ref};
use serde::{Deserialize, Serialize};

use super::Version;
use super::random::Stream;
use crate::base::{IdMap, ThingId, Ticks};
use crate::content::ThingDef;

/// A thing's definition is a component too.
pub(super) type Def = Arc<ThingDef>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Identity {
    pub id: ThingId,
    /// The content that its definition comes from.
    pub version: Version,
    pub life: Life,
    pub born: Ticks,
    pub source: Option<ThingId>,
    /// 0 unless a thing spawned it, and then one more than that thing's.
    pub generation: u32,
    pub random: Stream,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Life {
    Alive,
    Dead,
    /// Its components last until the end of the tick, for the hooks that are still to run.
    Removed,
}

/// hecs orders a query by archetype history, so nothing here iterates in hecs's order.
#[derive(Default)]
pub(super) struct Things {
    pub world: hecs::World,
    entities: IdMap<Entity>,
}

impl Things {
    pub fn len(&self) -> usize {
        self.entities.len()
    }

    pub fn ids(&self) -> Vec<ThingId> {
        self.entities.ids()
    }

    pub fn entity(&self, id: ThingId) -> Option<Entity> {
        self.entities.get(id)
    }

    pub fn spawn(&mut self, id: ThingId, components: impl DynamicBundle) {
        self.entities.insert(id, self.world.spawn(components));
    }

    pub fn despawn(&mut self, id: ThingId) {
        if let Some(entity) = self.entities.remove(id) {
            self.world.despawn(entity).ok();
        }
    }

    pub fn all_of(&self, id: ThingId) -> Option<EntityRef<'_>> {
        self.world.entity(self.entity(id)?).ok()
    }

    pub fn get<T: Component>(&self, id: ThingId) -> Option<Ref<'_, T>> {
        self.world.get::<&T>(self.entity(id)?).ok()
    }

    pub fn get_mut<T: Component>(&mut self, id: ThingId) -> Option<&mut T> {
        self.parts::<&mut T>(id)
    }

    /// Several components in one look-up.
    pub fn parts<Q: Query>(&mut self, id: ThingId) -> Option<Q::Item<'_>> {
        self.world.query_one_mut::<Q>(self.entities.get(id)?).ok()
    }

    pub fn has<T: Component>(&self, id: ThingId) -> bool {
        self.entity(id).is_some_and(|entity| self.world.satisfies::<&T>(entity))
    }

    pub fn insert<T: Component>(&mut self, id: ThingId, component: T) {
        if let Some(entity) = self.entity(id) {
            self.world.insert_one(entity, component).ok();
        }
    }

    pub fn take<T: Component>(&mut self, id: ThingId) -> Option<T> {
        self.world.remove_one(self.entity(id)?).ok()
    }

    /// A component that a thing only gets once it needs one.
    pub fn get_or_default<T: Component + Default>(&mut self, id: ThingId) -> Option<&mut T> {
        if !self.has::<T>(id) {
            self.insert(id, T::default());
        }
        self.get_mut(id)
    }
}
