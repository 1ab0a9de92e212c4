//! A tile layer, as scenery, terrain and things.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiled::{LayerTile, TileLayer};

use super::figure::Pose;
use super::layers::Leaf;
use super::terrain::Run;
use super::{Maker, properties};
use crate::base::{Rect, Vec2, limits};
use crate::content::{Drawing, Placement, Stamp, ThingDef, TileKind, Written};

/// What one tile of a tileset does wherever a layer has it.
#[derive(Default)]
struct Brush {
    /// 0 for none, or 1 + an index of the layer's stamps.
    stamp: u32,
    kind: Option<TileKind>,
    thing: Option<(Arc<ThingDef>, Option<Arc<Stamp>>)>,
    /// What its collision shapes cover, from its own cell.
    blocks: Vec<Run>,
}

impl Maker<'_, '_> {
    pub(super) fn tiles(&mut self, leaf: &Leaf, layer: &TileLayer) -> Option<Drawing> {
        let grid = self.grid;
        let (mut cells, mut stamps) = (vec![0; grid.columns * grid.rows], Vec::new());
        let (mut brushes, shift) = (FxHashMap::default(), grid.in_tiles(leaf.offset));
        for ([column, row], tile) in grid.painted(layer) {
            let key = (tile.tileset_index(), tile.id(), tile.flip_h, tile.flip_v, tile.flip_d);
            let brush = brushes.entry(key).or_insert_with(|| self.brush(leaf, &tile, &mut stamps));
            let (own, under) =
                ([(0, 0..=0)], [column + shift.x.round() as i64, row + shift.y.round() as i64]);
            self.terrain.name(leaf, &own, under);
            self.terrain.block(&brush.blocks, [column, row]);
            if let Some(kind) = &brush.kind {
                self.terrain.paint(kind, &own, under);
            }
            let index = row as usize * grid.columns + column as usize;
            // A thing takes its tile with it, unless that would leave a hole in the ground.
            if brush.thing.is_none() || !self.drawn[index] {
                cells[index] = brush.stamp;
                self.drawn[index] |= brush.stamp > 0;
            }
            if let Some((def, picture)) = brush.thing.as_ref().filter(|_| self.later.len() <= limits::THINGS)
            {
                let at = (Vec2::new(column as f64, row as f64) + Vec2::splat(0.5) + shift) * grid.tile_size;
                let (def, picture) = (def.clone(), picture.clone());
                self.later.push(Placement { def, at, written: Written::Tiled, tiled_id: None, picture });
            }
        }
        let reach = stamps.iter().map(Stamp::bounds).fold(Rect::NOWHERE, Rect::union);
        leaf.is_shown().then_some(Drawing::Tiles { cells, stamps, reach, backwards: self.backwards })
    }

    fn brush(&mut self, leaf: &Leaf, tile: &LayerTile, stamps: &mut Vec<Stamp>) -> Brush {
        let (tileset, data, span) = (tile.get_tileset(), tile.get_tile(), &leaf.span);
        let class = data.as_ref().map_or("", |data| &data.user_type);
        let (meaning, mut brush) = (self.meanings.of_tile(class), Brush::default());
        let is_named = leaf.is_wall || leaf.is_water;
        let is_plain = meaning.thing.is_none() && meaning.tile.is_none() && !is_named;
        let shapes = data.as_ref().and_then(|data| data.collision.as_ref());
        let shapes = shapes.filter(|_| is_plain && self.uses_collision).map(|shapes| shapes.object_data());
        let source = match leaf.is_shown() || shapes.is_some() {
            true => self.stamps.size(self.reader, tileset, tile.id(), span),
            false => self.grid.cell,
        };
        let mut pose = Pose::of_tile(tile, source, self.grid.cell);
        pose.centre += leaf.offset;
        let stamp = leaf
            .is_shown()
            .then(|| self.stamps.of_tile(self.reader, (tileset, tile.id()), pose, leaf.tint, span));
        let stamp = stamp.flatten();
        if let Some(shapes) = shapes {
            brush.blocks = self.collide(tileset, pose.collision(shapes, source), span);
        } else if let Some(data) = data.as_ref().filter(|_| is_plain && self.uses_collision) {
            self.note_solid_property(&data.properties, span);
        }
        if is_plain {
            self.note_unknown_class(class, span);
        }
        if let Some(base) = &meaning.thing {
            let written = properties::table(data.iter().map(|data| &data.properties), &self.classes);
            let centre = self.grid.in_units(self.grid.cell / 2.0 + leaf.offset);
            let picture = stamp.as_ref().map(|stamp| Arc::new(stamp.moved(-centre)));
            brush.thing = self.define(base, class, &written, pose.facing(), span).map(|def| (def, picture));
        }
        brush.stamp = stamp.map_or(0, |stamp| {
            stamps.push(stamp);
            stamps.len() as u32
        });
        Brush { kind: meaning.tile, ..brush }
    }
}
