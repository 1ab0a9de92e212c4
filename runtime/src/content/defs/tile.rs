use std::sync::Arc;

use super::ThingDef;
use crate::base::Name;

/// What one square of a level's map stops. Every `[tile.NAME]` extends one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tile {
    /// Stops nothing.
    Floor,
    /// Stops actors, projectiles and sight.
    Wall,
    /// Stops actors, but not projectiles.
    Water,
}

impl Tile {
    pub(crate) const ALL: [Self; 3] = [Self::Floor, Self::Wall, Self::Water];

    /// Its name in TOML and Lua.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Wall => "wall",
            Self::Water => "water",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tile| tile.as_str() == name)
    }
}

/// `[tile.NAME]`
#[derive(Debug)]
pub(crate) struct TileDef {
    pub base: Tile,
    pub path_cost: f64,
    /// Its name, tags and sprite, and the one trap that all tiles of the kind are together.
    pub surface: Arc<ThingDef>,
}

impl TileDef {
    /// Its name and the names that it extends count.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.base.as_str() == tag || self.surface.tags.iter().any(|own| own == tag)
    }

    /// Whether it needs its surface in the world.
    pub fn acts(&self) -> bool {
        self.surface.senses() || self.surface.script.is_some()
    }
}

/// A kind of tile: one of the three that are built in, or a project's own.
#[derive(Clone, Debug)]
pub(crate) enum TileKind {
    Plain(Tile),
    Own(Arc<TileDef>),
}

impl TileKind {
    pub fn base(&self) -> Tile {
        match self {
            Self::Plain(tile) => *tile,
            Self::Own(def) => def.base,
        }
    }

    pub fn own(&self) -> Option<&Arc<TileDef>> {
        if let Self::Own(def) = self { Some(def) } else { None }
    }

    pub fn name(&self) -> &str {
        self.own().map_or(self.base().as_str(), |def| &def.surface.name)
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.own().map_or(self.base().as_str() == tag, |def| def.has_tag(tag))
    }

    pub fn has_any_tag(&self, tags: &[Name]) -> bool {
        tags.iter().any(|tag| self.has_tag(tag))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct TileMap {
    pub columns: usize,
    pub rows: usize,
    /// Row by row.
    pub tiles: Vec<Tile>,
    /// The same, as 0 for a plain tile or 1 + an index of `palette`. Empty while all are plain.
    own: Vec<u16>,
    palette: Vec<Arc<TileDef>>,
}

impl TileMap {
    pub fn new(columns: usize, rows: usize, tiles: Vec<Tile>) -> Self {
        Self { columns, rows, tiles, own: Vec::new(), palette: Vec::new() }
    }

    /// Its place in `tiles`, if it is on the map.
    pub fn index(&self, [column, row]: [i64; 2]) -> Option<usize> {
        let inside = (0..self.columns as i64).contains(&column) && (0..self.rows as i64).contains(&row);
        inside.then(|| row as usize * self.columns + column as usize)
    }

    /// All beyond the map is wall.
    pub fn get(&self, column: i64, row: i64) -> Tile {
        self.index([column, row]).map_or(Tile::Wall, |index| self.tiles[index])
    }

    /// None for a plain tile.
    pub fn def(&self, index: usize) -> Option<&Arc<TileDef>> {
        self.palette.get(usize::from(self.own.get(index)?.checked_sub(1)?))
    }

    pub fn kind(&self, index: usize) -> TileKind {
        self.def(index).map_or(TileKind::Plain(self.tiles[index]), |def| TileKind::Own(def.clone()))
    }

    /// The project's own kinds that are on it, or have been.
    pub fn palette(&self) -> &[Arc<TileDef>] {
        &self.palette
    }

    pub fn set(&mut self, index: usize, kind: &TileKind) {
        self.tiles[index] = kind.base();
        let number = kind.own().map_or(0, |def| {
            self.own.resize(self.tiles.len(), 0);
            let known = self.palette.iter().position(|other| other.surface.name == def.surface.name);
            1 + known.unwrap_or_else(|| {
                self.palette.push(def.clone());
                self.palette.len() - 1
            })
        });
        if let Some(own) = self.own.get_mut(index) {
            *own = number as u16;
        }
    }
}
