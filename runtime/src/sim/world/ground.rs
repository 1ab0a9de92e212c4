//! The tiles that have changed in play, and the things that stand for the kinds of tile that act.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::renames::{Rename, rename_keys};
use super::{ContactKey, Phase, Provenance, Swap, Version, World};
use crate::base::{Name, ThingId};
use crate::content::{Tile, TileDef, TileKind};
use crate::physics::Terrain;
use crate::save::current as stored;
use crate::vocabulary::Section;

#[derive(Default)]
pub(super) struct Ground {
    /// Where the map differs from the level's, by column and row.
    changed: BTreeMap<(i64, i64), Name>,
    /// The content that each of the project's own kinds among those comes from.
    pub versions: BTreeMap<Name, Version>,
    /// By the name of the kind.
    surfaces: BTreeMap<Name, ThingId>,
    /// Counts the changes that may open a way or shut one.
    pub revision: u64,
    /// A solid has moved since that was last counted.
    pub stirred: bool,
}

stored_as!(Ground => stored::Ground { changed, versions, surfaces, revision, stirred });

impl Ground {
    pub fn rename(&mut self, rename: Rename) {
        self.changed.values_mut().for_each(|name| rename(Section::Tile, name));
        rename_keys(&mut self.versions, Section::Tile, rename);
        rename_keys(&mut self.surfaces, Section::Tile, rename);
    }

    pub fn shift(&mut self, [columns, rows]: [i64; 2]) {
        let changed = std::mem::take(&mut self.changed).into_iter();
        self.changed = changed.map(|((column, row), kind)| ((column + columns, row + rows), kind)).collect();
    }

    pub fn provenances(&self) -> impl Iterator<Item = (ThingId, Provenance)> {
        self.surfaces.values().map(|&id| (id, Provenance::Surface))
    }
}

impl World {
    /// Lays out the level's map with the changes on it.
    pub(super) fn index_terrain(&mut self) {
        let level =
            self.level().map(|(level, _)| Terrain { tile_size: level.tile_size, map: level.map.clone() });
        let mut terrain = level.unwrap_or_default();
        for (&(column, row), name) in &self.ground.changed {
            let place = terrain.map.as_mut().and_then(|map| Some((map.index([column, row])?, map)));
            if let Some(((index, map), (kind, _))) = place.zip(self.tile_kind(name, None)) {
                Arc::make_mut(map).set(index, &kind);
            }
        }
        self.terrain = terrain;
    }

    /// A kind of tile by name. One that has been deleted is still known while it is on the map.
    pub(in crate::sim) fn tile_kind(
        &self,
        name: &str,
        known: Option<Version>,
    ) -> Option<(TileKind, Version)> {
        if let Some(tile) = Tile::named(name) {
            return Some((TileKind::Plain(tile), self.version()));
        }
        let older =
            [known, self.ground.versions.get(name).copied(), self.level().map(|(_, version)| version)];
        let (def, version) =
            older.into_iter().find_map(|known| self.find_in(known, name, |content| &content.tiles))?;
        Some((TileKind::Own(def.clone()), version))
    }

    /// Gives what it was, if that is a change.
    pub(in crate::sim) fn set_tile(
        &mut self,
        tile: [i64; 2],
        kind: &TileKind,
        version: Version,
    ) -> Option<TileKind> {
        let map = self.terrain.map.as_mut()?;
        let index = map.index(tile)?;
        let was = Some(map.kind(index)).filter(|was| was.name() != kind.name())?;
        Arc::make_mut(map).set(index, kind);
        let name = kind.own().map_or_else(|| kind.name().into(), |def| def.surface.name.clone());
        if self.is_as_written(tile, &name) {
            self.ground.changed.remove(&tile.into());
        } else {
            self.ground.versions.extend(kind.own().map(|_| (name.clone(), version)));
            self.ground.changed.insert(tile.into(), name);
        }
        self.notice_tile(tile);
        Some(was)
    }

    fn is_as_written(&self, tile: [i64; 2], name: &str) -> bool {
        let map = self.level().and_then(|(level, _)| level.map.as_ref());
        map.is_some_and(|map| map.index(tile).is_some_and(|index| map.kind(index).name() == name))
    }

    /// The thing that stands for all tiles of a kind.
    pub(in crate::sim) fn surface(&self, kind: &str) -> Option<ThingId> {
        self.ground.surfaces.get(kind).copied().filter(|&id| self.exists(id))
    }

    pub(in crate::sim) fn set_surface(&mut self, kind: Name, id: ThingId) {
        self.ground.surfaces.insert(kind, id);
    }

    /// Adds the surfaces that a mover has crossed in this tick.
    pub(super) fn surfaces_crossed(&self, id: ThingId, pairs: &mut Vec<ContactKey>) {
        let Some(trajectory) = (!self.ground.surfaces.is_empty()).then(|| self.trajectory(id)).flatten()
        else {
            return;
        };
        let kinds = self.terrain.tiles_crossed(&trajectory).filter_map(|(_, tile)| self.terrain.def(tile));
        pairs.extend(kinds.filter_map(|kind| Some((self.surface(&kind.surface.name)?, id))));
    }

    /// If `zone` is a surface, puts it on the tile where `visitor` is, or else last crossed it.
    pub(in crate::sim) fn move_surface_to(&mut self, (zone, visitor): ContactKey) {
        let Some((kind, at)) =
            self.traits(zone).surface.then(|| self.name(zone).zip(self.position(visitor))).flatten()
        else {
            return;
        };
        // A save does not hold the last tick's movement.
        let moved = self.trajectory(visitor).filter(|_| self.phase == Phase::RestOfTick);
        let crossed = moved.iter().flat_map(|moved| self.terrain.tiles_crossed(moved)).map(|(_, tile)| tile);
        let tile = crossed
            .chain([self.terrain.locate(at)])
            .filter(|&tile| self.terrain.is_of_kind(tile, &kind))
            .last();
        if let Some(tile) = tile {
            self.put(zone, self.terrain.centre(tile));
        }
    }
}

impl Swap<'_> {
    /// Forgets the changes that the level has taken over, and gives the kinds on the map that have been deleted.
    pub fn follow_tiles(&mut self) -> Vec<Arc<TileDef>> {
        let world = &mut *self.0;
        let mut changed = std::mem::take(&mut world.ground.changed);
        changed.retain(|&tile, name| !world.is_as_written(tile.into(), name));
        let used = std::collections::BTreeSet::from_iter(changed.values());
        let kinds: Vec<_> = used.into_iter().filter_map(|name| world.tile_kind(name, None)).collect();
        let own = || kinds.iter().filter_map(|(kind, version)| Some((kind.own()?, *version)));
        world.ground.versions = own().map(|(def, version)| (def.surface.name.clone(), version)).collect();
        world.ground.changed = changed;
        world.ground.revision += 1;
        own().filter(|&(_, version)| version != world.version()).map(|(def, _)| def.clone()).collect()
    }
}
