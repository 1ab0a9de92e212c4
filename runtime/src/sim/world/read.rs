//! What can be asked of a thing. Once it is removed, some answers keep their last values.

use std::sync::Arc;

use super::statuses::Statuses;
use super::{Def, Identity, Life, Motion, Owner, Version, World};
use crate::base::{Name, ThingId, Vec2};
use crate::content::{Kind, Script, ThingDef, Traits};

/// A script, and the version of the content that it is from.
type Scripted = (Arc<Script>, Version);

impl World {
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

    #[inline]
    pub fn is_alive(&self, id: ThingId) -> bool {
        self.life(id) == Life::Alive
    }

    #[inline]
    pub(in crate::sim) fn life(&self, id: ThingId) -> Life {
        self.things.life(id)
    }

    /// Its definition, with `params`; until the end of the tick in which it is removed.
    pub fn def(&self, id: ThingId) -> Option<Arc<ThingDef>> {
        self.get::<Def>(id).map(|def| (*def).clone())
    }

    pub fn name(&self, id: ThingId) -> Option<Name> {
        let live = self.get::<Def>(id).map(|def| def.name.clone());
        live.or_else(|| Some(self.remains(id)?.name.clone()))
    }

    pub fn kind(&self, id: ThingId) -> Option<Kind> {
        self.get::<Def>(id).map(|def| def.kind).or_else(|| Some(self.remains(id)?.kind))
    }

    pub fn traits(&self, id: ThingId) -> Traits {
        self.get::<Def>(id)
            .map(|def| def.traits)
            .or_else(|| self.kind(id).map(Traits::of))
            .unwrap_or_default()
    }

    /// The content that its definition comes from.
    pub fn version_of(&self, id: ThingId) -> Option<Version> {
        self.get::<Identity>(id).map(|identity| identity.version)
    }

    /// Its script and that script's version, in one look.
    #[inline]
    pub(in crate::sim) fn script(&mut self, id: ThingId) -> Option<(&Arc<Script>, Version)> {
        let (def, identity) = self.things.parts::<(&Def, &Identity)>(id)?;
        Some((def.script.as_ref()?, identity.version))
    }

    pub fn script_of(&self, owner: Owner) -> Option<Arc<Script>> {
        match owner {
            Owner::Thing(id) => self.get::<Def>(id)?.script.clone(),
            Owner::Status(which) => self.with_status(which, |status| status.def.as_ref()?.script.clone())?,
            Owner::World => None,
        }
    }

    /// The scripts of the things among `owners`, each with how many owners in a row have it: a crowd shares one.
    pub(in crate::sim) fn scripts_of(&mut self, owners: &[Owner]) -> Vec<(Option<Scripted>, usize)> {
        let (view, records) = self.things.view_by_id::<(&Def, &Identity)>();
        let (mut runs, mut last) = (Vec::new(), None);
        for &owner in owners {
            let id = if let Owner::Thing(id) = owner { Some(id) } else { None };
            let parts = id.and_then(|id| view.get(records.get(id)?.entity));
            let script = parts.and_then(|(def, identity)| Some((def.script.as_ref()?, identity.version)));
            let key = Some(script.map(|(script, version)| (script.index, version)));
            let is_same = std::mem::replace(&mut last, key) == key;
            match runs.last_mut().filter(|_| is_same) {
                Some((_, count)) => *count += 1,
                None => runs.push((script.map(|(script, version)| (script.clone(), version)), 1)),
            }
        }
        runs
    }

    /// Those that listen for a signal, oldest first.
    pub fn listeners(&self, signal: &str) -> Vec<ThingId> {
        self.things.listeners.get(signal).iter().collect()
    }

    #[inline]
    pub fn position(&self, id: ThingId) -> Option<Vec2> {
        self.things.record(id).map(|record| record.at).or_else(|| Some(self.remains(id)?.at))
    }

    /// Units a second, in the last movement.
    pub fn velocity(&self, id: ThingId) -> Vec2 {
        self.get::<Motion>(id).map_or(Vec2::ZERO, |motion| motion.velocity)
    }

    /// What shot or spawned it.
    pub fn source(&self, id: ThingId) -> Option<ThingId> {
        match self.get::<Identity>(id) {
            Some(identity) => identity.source,
            None => self.remains(id)?.source,
        }
    }

    pub fn has_tag(&self, id: ThingId, tag: &str) -> bool {
        self.any_tag(id, |own| own == tag)
    }

    pub(in crate::sim) fn has_any_tag(&self, id: ThingId, tags: &[Name]) -> bool {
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
        if let Some(remains) = self.remains(id) {
            return remains.tags.iter().any(wanted);
        }
        self.get::<Def>(id).is_some_and(|def| def.tags.iter().any(&mut wanted))
            || self.get::<Statuses>(id).is_some_and(|statuses| statuses.granted().iter().any(wanted))
    }

    /// Why `def` does not act on `id`, if it does not.
    pub(in crate::sim) fn why_not_target(&self, def: &ThingDef, id: ThingId) -> Option<&'static str> {
        if !self.has_any_tag(id, &def.targets) {
            Some("not_target")
        } else {
            self.has_any_tag(id, &def.ignores).then_some("ignored")
        }
    }
}
