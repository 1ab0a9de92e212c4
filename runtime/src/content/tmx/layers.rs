//! A map's layers without their groups, and the part of Tiled's plane that becomes the level.

use std::collections::BTreeSet;
use std::ops::Range;

use tiled::{ChunkData, Layer, LayerTile, Map, TileLayer};

use super::{decimal, pixels, vet, whole};
use crate::base::{Rect, Vec2, limits, unknown};
use crate::content::files::composed;
use crate::content::node::Node;
use crate::content::reader::Reader;
use crate::content::text_map::check_size;

/// A layer that is no group, with what the groups around it add.
pub(super) struct Leaf<'m> {
    pub layer: Layer<'m>,
    pub span: Range<usize>,
    /// Its groups' and its own.
    pub names: Vec<String>,
    /// In pixels.
    pub offset: Vec2,
    /// Red, green, blue and opacity, from 0 to 1. The last is 0 if it is hidden.
    pub tint: [f64; 4],
    pub has_parallax: bool,
    /// Which of the level's keys name it.
    pub is_wall: bool,
    pub is_water: bool,
    pub is_above: bool,
}

impl Leaf<'_> {
    pub fn is_shown(&self) -> bool {
        self.tint[3] > 0.0
    }
}

/// Bottom first. `table` is the level's.
pub(super) fn leaves<'m>(
    reader: &mut Reader,
    table: &Node,
    map: &'m Map,
    spans: &[Range<usize>],
) -> Vec<Leaf<'m>> {
    let mut leaves = Vec::new();
    flatten(map.layers(), None, &mut leaves);
    leaves.iter_mut().zip(spans).for_each(|(leaf, span)| leaf.span = span.clone());
    for key in ["walls", "water", "above"] {
        let fits = |leaf: &Leaf| key == "above" || leaf.layer.as_image_layer().is_none();
        for item in table.field(key).map_or(&[][..], |field| field.node.items()) {
            let Some(name) = item.as_str() else { continue };
            let is_named = |leaf: &Leaf| fits(leaf) && leaf.names.iter().any(|own| own == name);
            if !leaves.iter().any(is_named) {
                let known = leaves.iter().filter(|leaf| fits(leaf)).flat_map(|leaf| &leaf.names);
                reader.error(
                    &item.span,
                    unknown("layer", name, known.map(String::as_str).collect::<BTreeSet<_>>()),
                );
            }
            for leaf in leaves.iter_mut().filter(|leaf| is_named(leaf)) {
                leaf.is_wall |= key == "walls";
                leaf.is_water |= key == "water";
                leaf.is_above |= key == "above";
            }
        }
    }
    leaves
}

fn flatten<'m>(layers: impl Iterator<Item = Layer<'m>>, group: Option<&Leaf>, leaves: &mut Vec<Leaf<'m>>) {
    for layer in layers {
        let (mut names, offset, outer) =
            group.map_or((Vec::new(), Vec2::ZERO, [1.0; 4]), |it| (it.names.clone(), it.offset, it.tint));
        names.push(composed(&layer.name).into_owned());
        let mut own = layer.tint_color.map_or([255; 4], super::color).map(|part| f64::from(part) / 255.0);
        own[3] *= if layer.visible { decimal(layer.opacity).clamp(0.0, 1.0) } else { 0.0 };
        let leaf = Leaf {
            layer,
            span: 0..0,
            names,
            offset: offset + pixels(layer.offset_x, layer.offset_y),
            tint: std::array::from_fn(|part| outer[part] * own[part]),
            has_parallax: group.is_some_and(|it| it.has_parallax)
                || (layer.parallax_x, layer.parallax_y) != (1.0, 1.0),
            is_wall: false,
            is_water: false,
            is_above: false,
        };
        match layer.as_group_layer() {
            Some(inner) => flatten(inner.layers(), Some(&leaf), leaves),
            None => leaves.push(leaf),
        }
    }
}

/// The level's tiles on Tiled's plane.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub columns: usize,
    pub rows: usize,
    /// Tiled's column and row of the level's first tile. Only an infinite map has others than 0.
    first: [i32; 2],
    /// A tile's size in pixels.
    pub cell: Vec2,
    pub tile_size: f64,
}

impl Grid {
    /// `things` are where objects place those, in pixels.
    pub fn of(
        map: &Map,
        leaves: &[Leaf],
        things: impl Iterator<Item = Vec2>,
        tile_size: f64,
    ) -> Result<Self, String> {
        let (cell, mut bounds) = (whole(map.tile_width, map.tile_height), Rect::NOWHERE);
        for leaf in leaves {
            let Some(TileLayer::Infinite(layer)) = leaf.layer.as_tile_layer() else { continue };
            let shift = Vec2::new((leaf.offset.x / cell.x).round(), (leaf.offset.y / cell.y).round());
            let (across, down) = (ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
            for ((x, y), chunk) in layer.chunks() {
                if (0..across * down).any(|nth| chunk.get_tile(nth % across, nth / across).is_some()) {
                    for min in [Vec2::ZERO, shift].map(|shift| whole(x * across, y * down) + shift) {
                        bounds = bounds.union(Rect { min, max: min + whole(across, down) });
                    }
                }
            }
        }
        if bounds == Rect::NOWHERE {
            bounds = Rect { min: Vec2::ZERO, max: whole(map.width.max(1), map.height.max(1)) };
        }
        for at in things.filter(|_| map.infinite()) {
            let min = Vec2::new((at.x / cell.x).floor(), (at.y / cell.y).floor());
            bounds = bounds.union(Rect { min, max: min + Vec2::splat(1.0) });
        }
        // Positions stay as Tiled shows them where they can.
        let from_zero = bounds.union(Rect { min: Vec2::ZERO, max: bounds.max });
        if from_zero.size().x.max(from_zero.size().y) <= limits::MAP_SIDE as f64 {
            bounds = from_zero;
        }
        let (columns, rows) = (bounds.size().x as usize, bounds.size().y as usize);
        check_size(columns, rows)?;
        vet::check_layer_tiles(
            columns * rows * leaves.iter().filter_map(|leaf| leaf.layer.as_tile_layer()).count(),
        )?;
        Ok(Self { columns, rows, first: [bounds.min.x as i32, bounds.min.y as i32], cell, tile_size })
    }

    /// From Tiled's pixels to the level's.
    pub fn shift(&self) -> Vec2 {
        -Vec2::new(f64::from(self.first[0]) * self.cell.x, f64::from(self.first[1]) * self.cell.y)
    }

    pub fn in_tiles(&self, pixels: Vec2) -> Vec2 {
        Vec2::new(pixels.x / self.cell.x, pixels.y / self.cell.y)
    }

    pub fn in_units(&self, pixels: Vec2) -> Vec2 {
        Vec2::new(pixels.x * (self.tile_size / self.cell.x), pixels.y * (self.tile_size / self.cell.y))
    }

    pub fn bounds(&self) -> Rect {
        Rect { min: Vec2::ZERO, max: Vec2::new(self.columns as f64, self.rows as f64) * self.tile_size }
    }

    /// The tiles that a layer has, row by row, each with its column and row.
    pub fn painted<'m>(&self, layer: &TileLayer<'m>) -> impl Iterator<Item = ([i64; 2], LayerTile<'m>)> {
        let (columns, [left, top]) = (self.columns as i32, self.first);
        (0..self.rows as i32).flat_map(move |row| (0..columns).map(move |column| (column, row))).filter_map(
            move |(column, row)| {
                Some(([column.into(), row.into()], layer.get_tile(left + column, top + row)?))
            },
        )
    }
}
