//! How a tile of a Tiled map looks once it is of another kind than its layers show.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::base::Name;
use crate::content::{Drawing, LevelDef, Scenery, TileMap};
use crate::sim::Terrain;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    /// As the layers have it.
    Own,
    /// In every layer, as the tile with this index.
    Like(usize),
    /// As on a text map, on the lowest layer. The other layers leave it bare.
    Apart,
}

pub(super) fn look(level: &LevelDef, terrain: &Terrain, tile: [i64; 2]) -> Look {
    let Some(pictured) = &level.pictured else { return Look::Own };
    let Some(index) = pictured.map.index(tile) else { return Look::Own };
    let kind = terrain.kind(tile);
    if kind.name() == pictured.map.kind(index).name() {
        return Look::Own;
    }
    let has_sprite = kind.own().is_some_and(|def| def.surface.sprite.is_some());
    let models = || pictured.models.get_or_init(|| models(level, &pictured.map));
    match (!has_sprite).then(|| models().get(kind.name())).flatten() {
        // Where shapes alone tell the kinds apart, the layers would show no change.
        Some(&model) if !stack(level, model).eq(stack(level, index)) => Look::Like(model),
        _ => Look::Apart,
    }
}

/// The first tile layer under things; or else the last image or background, which is then the ground.
pub(super) fn lowest_layer(level: &LevelDef) -> Option<usize> {
    let is_ground = |layer: &Scenery| !layer.is_above && !matches!(layer.drawing, Drawing::Loose(_));
    let first = level.scenery.iter().position(|layer| cells(layer).is_some());
    first.or_else(|| level.scenery.iter().rposition(is_ground))
}

fn cells(layer: &Scenery) -> Option<&[u32]> {
    match &layer.drawing {
        Drawing::Tiles { cells, .. } if !layer.is_above => Some(cells),
        _ => None,
    }
}

/// What each layer under things has on one tile.
fn stack(level: &LevelDef, index: usize) -> impl Iterator<Item = u32> {
    level.scenery.iter().filter_map(cells).map(move |cells| cells[index])
}

fn models(level: &LevelDef, map: &TileMap) -> BTreeMap<Name, usize> {
    let has_image =
        level.scenery.iter().any(|it| !it.is_above && matches!(it.drawing, Drawing::Image { .. }));
    let mut seen = BTreeMap::<(&str, Vec<u32>), (usize, Reverse<usize>)>::new();
    // The empty space round a map is no model, unless an image shows through it.
    for index in (0..map.tiles.len()).filter(|&index| has_image || stack(level, index).any(|cell| cell != 0))
    {
        let kind = map.def(index).map_or(map.tiles[index].as_str(), |def| &def.surface.name);
        seen.entry((kind, stack(level, index).collect())).or_insert((0, Reverse(index))).0 += 1;
    }
    let mut rarest_first = Vec::from_iter(seen);
    rarest_first.sort_by_key(|&(_, rank)| rank);
    let mut models = BTreeMap::new();
    models.extend(rarest_first.into_iter().map(|((kind, _), (_, Reverse(index)))| (kind.into(), index)));
    models
}
