//! What can be asked of a thing. Once it is removed, some answers keep their last values.

use std::sync::Arc;

use super::Sim;
use super::body::Body;
use super::movement::Motion;
use super::projectile::Flight;
use super::status::Statuses;
use super::things::{Def, Identity, Life};
use crate::base::{Name, ThingId, Vec2};
use crate::content::{Kind, ThingDef};

impl Sim {
    /// Every thing in the world, oldest first.
    pub fn ids(&self) -> Vec<ThingId> {
        let mut ids = self.things.ids();
        ids.retain(|&id| self.exists(id));
        ids
    }

    /// Whether it is in the world, alive or dead.
    pub fn exists(&self, id: ThingId) -> bool {
        self.life(id) != Life::Removed
    }

    pub fn is_alive(&self, id: ThingId) -> bool {
        self.life(id) == Life::Alive
    }

    pub(super) fn life(&self, id: ThingId) -> Life {
        self.things.get::<Identity>(id).map_or(Life::Removed, |identity| identity.life)
    }

    /// Its definition, with `params`; until the end of the tick in which it is removed.
    pub fn def(&self, id: ThingId) -> Option<Arc<ThingDef>> {
        self.things.get::<Def>(id).map(|def| (*def).clone())
    }

    pub fn name(&self, id: ThingId) -> Option<Name> {
        let live = self.things.get::<Def>(id).map(|def| def.name.clone());
        live.or_else(|| Some(self.run.remains.get(&id)?.name.clone()))
    }

    pub fn kind(&self, id: ThingId) -> Option<Kind> {
        self.things.get::<Def>(id).map(|def| def.kind).or_else(|| Some(self.run.remains.get(&id)?.kind))
    }

    pub fn position(&self, id: ThingId) -> Option<Vec2> {
        self.things.get::<Body>(id).map(|body| body.at).or_else(|| Some(self.run.remains.get(&id)?.at))
    }

    /// Units a second, in the last movement.
    pub fn velocity(&self, id: ThingId) -> Vec2 {
        self.things.get::<Motion>(id).map_or(Vec2::ZERO, |motion| motion.velocity)
    }

    /// What shot or spawned it.
    pub fn source(&self, id: ThingId) -> Option<ThingId> {
        match self.things.get::<Identity>(id) {
            Some(identity) => identity.source,
            None => self.run.remains.get(&id)?.source,
        }
    }

    /// What it was shot at.
    pub fn mark(&self, id: ThingId) -> Option<ThingId> {
        self.things.get::<Flight>(id)?.mark
    }

    pub fn has_tag(&self, id: ThingId, tag: &str) -> bool {
        self.any_tag(id, |own| own == tag)
    }

    pub(super) fn has_any_tag(&self, id: ThingId, tags: &[Name]) -> bool {
        !tags.is_empty() && self.any_tag(id, |own| tags.contains(own))
    }

    pub fn tags(&self, id: ThingId) -> Vec<Name> {
        let mut tags = Vec::new();
        self.any_tag(id, |tag| {
            if !tags.contains(tag) {
                tags.push(tag.clone());
            }
            false
        });
        tags
    }

    fn any_tag(&self, id: ThingId, mut wanted: impl FnMut(&Name) -> bool) -> bool {
        if let Some(remains) = self.run.remains.get(&id) {
            return remains.tags.iter().any(wanted);
        }
        self.things.get::<Def>(id).is_some_and(|def| def.tags.iter().any(&mut wanted))
            || self.things.get::<Statuses>(id).is_some_and(|statuses| statuses.granted.iter().any(wanted))
    }

    /// Why `def` does not act on `id`, if it does not.
    pub(super) fn why_not_target(&self, def: &ThingDef, id: ThingId) -> Option<&'static str> {
        if !self.has_any_tag(id, &def.targets) {
            Some("not_target")
        } else {
            self.has_any_tag(id, &def.ignores).then_some("ignored")
        }
    }
}
