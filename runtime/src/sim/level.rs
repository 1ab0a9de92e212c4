//! The level in play, and the things that it placed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::body::Body;
use super::scatter::Floors;
use super::spawn::Provenance;
use super::things::Def;
use super::{EventKind, Index, Sim, Version};
use crate::base::{Name, Origin, ThingId, Vec2};
use crate::content::{LevelDef, Written};
use crate::physics::Terrain;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Stage {
    pub name: Name,
    /// Older than the content in force if the level has been deleted.
    pub version: Version,
    /// What each of the level's placements became, used up or not.
    pub placed: Vec<Option<ThingId>>,
    /// The same for each `scatter`, with where they were put.
    pub scattered: Vec<Vec<(ThingId, Vec2)>>,
}

impl Sim {
    /// The level in play, and the content that it comes from.
    pub fn level(&self) -> Option<(&Arc<LevelDef>, Version)> {
        let stage = self.run.stage.as_ref()?;
        Some((self.contents.get(&stage.version)?.levels.get(&stage.name)?, stage.version))
    }

    /// Where the level has it written, and the place that it was given there.
    pub fn placement(&self, id: ThingId) -> Option<(Written, Vec2)> {
        match *self.things.get::<Provenance>(id)? {
            Provenance::Level(index) => {
                self.level()?.0.placements.get(index).map(|placement| (placement.written, placement.at))
            }
            Provenance::Scatter(index) => {
                let put =
                    self.run.stage.as_ref()?.scattered.get(index)?.iter().find(|(other, _)| *other == id)?;
                Some((Written::Scatter(index), put.1))
            }
            Provenance::Spawned(_) => None,
        }
    }

    pub(super) fn level_terrain(&self) -> Terrain {
        self.level()
            .map(|(level, _)| Terrain { tile_size: level.tile_size, map: level.map.clone() })
            .unwrap_or_default()
    }

    pub(super) fn enter_next_level(&mut self) {
        let Some(name) = self.run.next_level.take() else { return };
        if let Err(message) = self.enter_level(&name) {
            self.report(self.level().map(|(level, _)| level.origin.clone()).unwrap_or_default(), message);
        }
    }

    pub(super) fn enter_level(&mut self, name: &str) -> Result<(), String> {
        let (level, version) = self.definition("level", name, |content| &content.levels)?;
        self.clear_stage();
        self.run.stage =
            Some(Stage { name: level.name.clone(), version, placed: Vec::new(), scattered: Vec::new() });
        self.index.terrain = self.level_terrain();
        self.record(EventKind::LevelLoaded { name: level.name.clone() });
        let first = self.run.last_thing;
        let placed = (0..level.placements.len()).map(|index| self.put_placement(index)).collect();
        let mut floors = Floors::default();
        let scattered =
            (0..level.scatter.len()).map(|index| self.scatter(&level, index, &mut floors)).collect();
        self.run.stage = Some(Stage { name: level.name.clone(), version, placed, scattered });
        self.announce_since(first);
        Ok(())
    }

    /// Everything goes, with no hooks.
    fn clear_stage(&mut self) {
        self.drop_contacts();
        let ids = self.ids();
        // The whole index goes at once, rather than entry by entry.
        self.things.world.query_mut::<&mut Body>().into_iter().for_each(|body| body.listing = None);
        for id in ids {
            for status in self.statuses(id) {
                self.run.timers.cancel(super::Owner::Status(status), None);
                self.scripts.forget(super::Owner::Status(status));
            }
            self.withdraw(id);
            self.record_removal(id, "removed");
        }
        self.free();
        self.run.popups.clear();
        self.index = Index::default();
    }

    pub(super) fn put_placement(&mut self, index: usize) -> Option<ThingId> {
        let (level, _) = self.level()?;
        let (placement, origin) = (level.placements.get(index)?.clone(), level.origin.clone());
        self.put_for_level(placement.def, placement.at, Provenance::Level(index), &origin)
    }

    pub(super) fn put_for_level(
        &mut self,
        def: Def,
        at: Vec2,
        placed: Provenance,
        origin: &Origin,
    ) -> Option<ThingId> {
        let version = self.level()?.1;
        self.spawn(def, version, at, Some(placed))
            .map_err(|message| self.report(origin.clone(), message))
            .ok()
    }

    /// Runs `on_spawn` for the things that came after number `last`, now that all of them exist.
    pub(super) fn announce_since(&mut self, last: u64) {
        (last + 1..=self.run.last_thing).for_each(|id| self.announce(ThingId(id)));
    }

    pub(super) fn rearm_all(&mut self) {
        self.ids().into_iter().for_each(|id| self.arm(id));
        let (Some((level, _)), Some(mut stage)) = (self.level(), self.run.stage.clone()) else { return };
        let (level, first) = (level.clone(), self.run.last_thing);
        for (index, placed) in stage.placed.iter_mut().enumerate() {
            // A player that was left out on purpose stays out, as long as there is another.
            let doubles = level.placements[index].def.is_player() && self.player().is_some();
            if !placed.is_some_and(|id| self.exists(id)) && !doubles {
                *placed = self.put_placement(index);
            }
        }
        for (index, (scatter, things)) in level.scatter.iter().zip(&mut stage.scattered).enumerate() {
            for (id, at) in things.iter_mut() {
                if !self.exists(*id) {
                    *id = self
                        .put_for_level(scatter.def.clone(), *at, Provenance::Scatter(index), &scatter.origin)
                        .unwrap_or(*id);
                }
            }
        }
        self.run.stage = Some(stage);
        self.announce_since(first);
    }
}
