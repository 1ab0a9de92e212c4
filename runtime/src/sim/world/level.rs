//! The level in play, and what became of its placements.

use std::sync::Arc;

use super::{Def, Plain, Version, World};
use crate::base::{Name, Origin, ThingId, Value, Vec2};
use crate::content::{Content, LevelDef, Stamp, Written};
use crate::save::current as stored;

#[derive(Clone)]
pub(in crate::sim) struct Level {
    pub name: Name,
    /// Older than the content in force if the level has been deleted.
    pub version: Version,
    /// What each of the level's placements became, used up or not.
    pub placed: Vec<Option<ThingId>>,
    /// The same for each `scatter`, with where they were put.
    pub scattered: Vec<Vec<(ThingId, Vec2)>>,
}

/// Where a thing's own keys were written. One that was spawned without keys has none.
#[derive(Clone)]
pub(in crate::sim) enum Provenance {
    /// An index of the level's placements.
    Level(usize),
    /// An index of the level's `scatter`.
    Scatter(usize),
    Spawned(Origin),
    /// It stands for a kind of tile.
    Surface,
}

impl Plain for Provenance {}

stored_as!(Level => stored::Level { name, version, placed, scattered });

impl Level {
    pub(super) fn provenances(&self) -> impl Iterator<Item = (ThingId, Provenance)> {
        let placed =
            self.placed.iter().enumerate().filter_map(|(index, id)| Some(((*id)?, Provenance::Level(index))));
        let scattered = self.scattered.iter().enumerate();
        placed.chain(
            scattered
                .flat_map(|(index, put)| put.iter().map(move |(id, _)| (*id, Provenance::Scatter(index)))),
        )
    }
}

impl World {
    /// The level in play, and the content that it comes from.
    pub fn level(&self) -> Option<(&Arc<LevelDef>, Version)> {
        let level = self.level.as_ref()?;
        Some((self.contents.get(&level.version)?.levels.get(&level.name)?, level.version))
    }

    pub(in crate::sim) fn level_state(&self) -> Option<&Level> {
        self.level.as_ref()
    }

    pub(in crate::sim) fn set_level(&mut self, level: Level) {
        self.level = Some(level);
        self.index_terrain();
    }

    /// Where the level has it written, and the place that it was given there.
    pub fn placement(&self, id: ThingId) -> Option<(Written, Vec2)> {
        match *self.get::<Provenance>(id)? {
            Provenance::Level(index) => {
                self.level()?.0.placements.get(index).map(|placement| (placement.written, placement.at))
            }
            Provenance::Scatter(index) => {
                let put =
                    self.level.as_ref()?.scattered.get(index)?.iter().find(|(other, _)| *other == id)?;
                Some((Written::Scatter(index), put.1))
            }
            Provenance::Spawned(_) | Provenance::Surface => None,
        }
    }

    /// What an object of the Tiled map has placed, while that is in the world.
    pub fn object(&self, id: u32) -> Option<ThingId> {
        let index = *self.level()?.0.objects.get(&id)?;
        self.level.as_ref()?.placed.get(index).copied()?.filter(|&thing| self.exists(thing))
    }

    /// The tile that the Tiled map shows it as.
    pub fn picture(&self, id: ThingId) -> Option<&Stamp> {
        let Provenance::Level(index) = *self.get::<Provenance>(id)? else { return None };
        self.level()?.0.placements.get(index)?.picture.as_deref()
    }

    /// A thing's definition in one version of the content, with its placement's keys, if it has one there.
    /// `place` lays on it the keys that the level does not have.
    pub(in crate::sim) fn resolve(
        &self,
        (name, keys): (&Name, &Value),
        placed: Option<&Provenance>,
        version: Version,
        place: fn(&Content, &Def, &Value, &Origin) -> Result<Def, String>,
    ) -> Option<Result<Def, String>> {
        let level = self.level().filter(|&(_, its)| its == version).map(|(level, _)| level);
        let written = match placed {
            Some(Provenance::Level(index)) => {
                level.and_then(|level| Some(&level.placements.get(*index)?.def))
            }
            Some(Provenance::Scatter(index)) => level.and_then(|level| Some(&level.scatter.get(*index)?.def)),
            Some(Provenance::Surface) => {
                return Some(Ok(self.contents.get(&version)?.tiles.get(name)?.surface.clone()));
            }
            _ => None,
        };
        if let Some(def) = written.filter(|def| def.name == *name) {
            return Some(Ok(def.clone()));
        }
        let content = self.contents.get(&version)?;
        let plain = content.things.get(name)?;
        let origin = if let Some(Provenance::Spawned(origin)) = placed { origin } else { &plain.origin };
        Some(place(content, plain, keys, origin))
    }
}
