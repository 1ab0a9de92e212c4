//! How a thing comes into the world, and into the indexes.

use serde::{Deserialize, Serialize};

use super::arming::Trigger;
use super::body::Body;
use super::health::Health;
use super::movement::Motion;
use super::random::Stream;
use super::things::{Def, Identity, Life};
use super::{Arguments, EventKind, Owner, Sim, Version};
use crate::base::{Name, Origin, ThingId, Value, Vec2, limits};
use crate::content::{Hook, Kind};

/// Where a thing's own keys were written. One that was spawned without keys has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Provenance {
    /// An index of the level's placements.
    Level(usize),
    /// An index of the level's `scatter`.
    Scatter(usize),
    Spawned(Origin),
}

impl Sim {
    /// Spawns without `on_spawn`, so that the caller can finish setting it up first.
    pub(super) fn spawn_named(
        &mut self,
        name: &Name,
        at: Vec2,
        options: &Value,
        origin: Option<&Origin>,
    ) -> Result<ThingId, String> {
        let (plain, version) = self.definition("thing", name, |content| &content.things)?;
        let origin = origin.unwrap_or(&plain.origin);
        self.allow_spawn(self.next_generation(), origin)?;
        let def = self.contents[&version].place(&plain, options, origin)?;
        let placed = (!def.overrides.is_nil()).then(|| Provenance::Spawned(origin.clone()));
        self.spawn(def, version, at, placed)
    }

    pub(super) fn spawn(
        &mut self,
        def: Def,
        version: Version,
        at: Vec2,
        placed: Option<Provenance>,
    ) -> Result<ThingId, String> {
        if self.things.len() >= limits::THINGS {
            return Err(format!(
                "the world is full: it holds {} things at most. Look for a spawn that multiplies, or give them a `lifetime`",
                limits::THINGS
            ));
        }
        self.run.last_thing += 1;
        let (id, born) = (ThingId(self.run.last_thing), self.now());
        let (random, generation) = (Stream::new(self.run.seed, id.0), self.next_generation());
        let mut parts = hecs::EntityBuilder::new();
        parts.add(Identity {
            id,
            version,
            life: Life::Alive,
            born,
            source: self.chain.acting.source,
            generation,
            random,
        });
        parts.add(Body { at, ..Body::default() }).add(Trigger::new(&def, born));
        def.health.into_iter().for_each(|max| _ = parts.add(Health::full(max)));
        def.speed.into_iter().for_each(|_| _ = parts.add(Motion::default()));
        placed.into_iter().for_each(|placed| _ = parts.add(placed));
        self.record(EventKind::Spawned { thing: id, name: def.name.clone(), at });
        let flies = def.kind == Kind::Projectile;
        self.things.spawn(id, parts.add(def).build());
        self.index_thing(id);
        if flies {
            self.launch(id);
        }
        Ok(id)
    }

    fn next_generation(&self) -> u32 {
        let parents = [self.chain.acting.thing, self.chain.acting.source].into_iter().flatten();
        parents
            .filter_map(|id| Some(self.things.get::<Identity>(id)?.generation.saturating_add(1)))
            .max()
            .unwrap_or(0)
    }

    pub(super) fn announce(&mut self, id: ThingId) {
        if self.exists(id) {
            self.call(Owner::Thing(id), Hook::OnSpawn, Arguments::None);
        }
    }
}
