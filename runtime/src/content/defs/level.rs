use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::{Image, SoundDef, ThingDef, TileMap};
use crate::base::{Name, Origin, Rect, Ticks, Vec2, time};
use crate::vocabulary::Color;

pub(crate) const DEFAULT_TILE_SIZE: f64 = 0.5;

/// `[level.NAME]`
#[derive(Clone, Debug)]
pub(crate) struct LevelDef {
    pub name: Name,
    pub origin: Origin,
    pub tile_size: f64,
    /// Without one the floor has no end.
    pub map: Option<Arc<TileMap>>,
    /// In spawn order: the map row by row (or Tiled's objects), then `place`, then Tiled's other things.
    pub placements: Vec<Placement>,
    /// The index of each placement that has an id in Tiled.
    pub objects: BTreeMap<u32, usize>,
    /// Where each entry of `place` stands, which may be in a patch.
    pub listed: Vec<Origin>,
    pub scatter: Vec<Scatter>,
    pub tiles: TileSprites,
    pub music: Option<Arc<SoundDef>>,
    /// A Tiled map's visible layers, bottom first. They are drawn in place of `tiles`.
    pub scenery: Vec<Scenery>,
    pub pictured: Option<Pictured>,
}

/// The ground that a Tiled map's layers show, before `paint` and play have changed it.
#[derive(Clone, Debug)]
pub(crate) struct Pictured {
    pub map: Arc<TileMap>,
    /// For each kind, the index of a tile that looks as most of them do. Worked out when first drawn.
    pub models: OnceLock<BTreeMap<Name, usize>>,
}

impl LevelDef {
    /// Where an entry of `place` or `scatter` stands.
    pub fn entry(&self, written: Written) -> Option<&Origin> {
        match written {
            Written::Place(nth) => self.listed.get(nth),
            Written::Scatter(nth) => self.scatter.get(nth).map(|scatter| &scatter.origin),
            Written::Map { .. } | Written::Tiled => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Placement {
    /// Shared by all that one legend entry places, and by all that set no keys.
    pub def: Arc<ThingDef>,
    pub at: Vec2,
    pub written: Written,
    /// The id of its object in Tiled.
    pub tiled_id: Option<u32>,
    /// Its tile in Tiled, about its centre, which it looks like while it has no sprite.
    pub picture: Option<Arc<Stamp>>,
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
    /// An object or a painted tile of the Tiled map.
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
pub(crate) struct Scenery {
    pub drawing: Drawing,
    /// It is drawn over things.
    pub is_above: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Drawing {
    Tiles {
        /// An entry for each tile of the map, row by row: 0 for none, or 1 + an index of `stamps`.
        cells: Vec<u32>,
        /// Each lies where it would for tile (0, 0).
        stamps: Vec<Stamp>,
        /// A box round all of those.
        reach: Rect,
        /// Whether it is drawn from the right, and from the bottom.
        backwards: [bool; 2],
    },
    /// Objects that are only drawn.
    Loose(Vec<Stamp>),
    /// An image layer, which may repeat across and down the map.
    Image { stamp: Stamp, repeats: [bool; 2] },
    /// The map's background.
    Fill(Rect, Color),
}

/// A tile or an image, laid on the map.
#[derive(Clone, Debug)]
pub(crate) struct Stamp {
    /// At least one, each with the millisecond at which it ends.
    pub frames: Arc<[(u64, Cut)]>,
    pub rect: Rect,
    /// Mirrored left to right first, then turned about its centre, clockwise.
    pub mirrored: bool,
    pub degrees: f64,
    pub tint: Color,
}

/// Part of an image.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    pub image: Arc<Image>,
    /// Left, top, width and height in pixels.
    pub source: [u32; 4],
}

impl Stamp {
    pub fn frame(&self, tick: Ticks) -> &Cut {
        let length = self.frames[self.frames.len() - 1].0;
        let now = tick.saturating_mul(1000) / u64::from(time::TICKS_PER_SECOND) % length;
        &self.frames[self.frames.partition_point(|(end, _)| *end <= now)].1
    }

    /// A box round it, however it is turned.
    pub fn bounds(&self) -> Rect {
        let longest =
            if self.degrees % 180.0 == 0.0 { Vec2::ZERO } else { Vec2::splat(self.rect.size().length()) };
        self.rect.union(Rect::centred(self.rect.centre(), longest))
    }

    pub fn moved(&self, by: Vec2) -> Self {
        Self { rect: Rect { min: self.rect.min + by, max: self.rect.max + by }, ..self.clone() }
    }
}
