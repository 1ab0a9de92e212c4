use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Image, ThingDef, TileMap};
use crate::base::{Name, Origin, Rect, Vec2};

pub(crate) const DEFAULT_TILE_SIZE: f64 = 0.5;

/// `[level.NAME]`
#[derive(Clone, Debug)]
pub(crate) struct LevelDef {
    pub name: Name,
    pub origin: Origin,
    pub tile_size: f64,
    /// Without one the floor has no end.
    pub map: Option<Arc<TileMap>>,
    /// In spawn order: the map row by row (or Tiled's objects), then `place`.
    pub placements: Vec<Placement>,
    pub scatter: Vec<Scatter>,
    pub tiles: TileSprites,
    /// A Tiled map's visible layers, bottom first. They are drawn in place of `tiles`.
    pub scenery: Vec<Scenery>,
}

#[derive(Clone, Debug)]
pub(crate) struct Placement {
    /// Shared by all that one legend entry places, and by all that set no keys.
    pub def: Arc<ThingDef>,
    pub at: Vec2,
    pub written: Written,
    /// The id of its object in Tiled.
    pub tiled_id: Option<u32>,
}

/// Where a placement stands in the level's table, for tools that edit it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Written {
    /// A character of `map`, counted from 0 without the indentation that all rows share.
    Map {
        /// The tile's column.
        column: usize,
        /// The tile's row.
        row: usize,
    },
    /// This entry of `place`, counted from 0.
    Place(usize),
    /// This entry of `scatter`, counted from 0.
    Scatter(usize),
    /// An object of the Tiled map.
    Tiled,
}

#[derive(Clone, Debug)]
pub(crate) struct Scatter {
    pub def: Arc<ThingDef>,
    /// Both ends included.
    pub count: [u32; 2],
    pub water_margin: u32,
    pub origin: Origin,
}

/// The sprites of a text map's tiles; one that is missing is a plain colour.
#[derive(Clone, Debug, Default)]
pub(crate) struct TileSprites {
    pub floor: Option<Name>,
    pub wall: Option<Name>,
    /// A wall with no wall below it.
    pub wall_face: Option<Name>,
    pub water: Option<Name>,
    /// Water with no water above it.
    pub shore: Option<Name>,
}

/// One layer of a Tiled map.
#[derive(Clone, Debug)]
pub(crate) enum Scenery {
    /// `cells` has an entry for each tile of the map, row by row: 0 for none, or 1 + an index of `stamps`.
    /// A stamp's `rect` is where it lies for tile (0, 0).
    Tiles { cells: Vec<u32>, stamps: Vec<Stamp> },
    /// Objects that are only drawn, and image layers.
    Loose(Vec<Stamp>),
}

/// Part of an image, laid on the map.
#[derive(Clone, Debug)]
pub(crate) struct Stamp {
    pub image: Arc<Image>,
    /// Left, top, width and height in pixels.
    pub source: [u32; 4],
    pub rect: Rect,
    /// Mirrored left to right first, then turned about its centre, clockwise.
    pub mirrored: bool,
    pub degrees: f64,
    pub opacity: f32,
}
