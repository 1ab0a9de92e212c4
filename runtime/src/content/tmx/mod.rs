//! A level made in the Tiled editor.

mod objects;
mod open;
mod stamps;
mod vet;

use std::collections::BTreeSet;
use std::sync::Arc;

use tiled::{Layer, LayerType, Map};

use self::open::Opened;
use self::stamps::Stamps;
use super::files::composed;
use super::keys::level::Legend;
use super::node::Node;
use super::reader::{Read, Reader};
use super::{LevelDef, Named, ThingDef, Tile, TileMap, paths};
use crate::base::{Vec2, unknown};

/// A layer that is no group, with what the groups around it add.
struct Leaf<'m> {
    layer: Layer<'m>,
    /// Its groups' and its own.
    names: Vec<String>,
    /// In pixels.
    offset: Vec2,
    /// 0 if it is hidden.
    opacity: f32,
}

/// Fills in the level's tiles, things and scenery from the map that `table` names.
pub(super) fn read(
    reader: &mut Reader,
    table: &Node,
    legend: &Legend,
    things: &Named<ThingDef>,
    level: &mut LevelDef,
) -> Read<()> {
    let typed = table.field("tiled").and_then(|field| field.node.as_str()).unwrap_or_default().trim();
    if typed.contains('.') && !paths::has_ending(typed, "tmx") && !paths::has_ending(typed, "xml") {
        return Err(format!("`{typed}` is not a TMX file; in Tiled, save the map as `.tmx`").into());
    }
    let path = reader.file("content", typed)?;
    let Opened { map, source, outline } = open::open(reader, &path)?;
    let mut leaves = Vec::new();
    flatten(map.layers(), None, &mut leaves);
    level.map = Some(Arc::new(terrain(reader, table, &map, &leaves)));

    let level_source = std::mem::replace(&mut reader.source, source);
    let mut stamps = Stamps::new(&map, level.tile_size);
    let mut objects = objects::Objects { legend, things, unknown: BTreeSet::new() };
    let mut object_spans = outline.objects.iter();
    for (leaf, span) in leaves.iter().zip(&outline.layers) {
        let shown = leaf.opacity > 0.0;
        level.scenery.extend(match leaf.layer.layer_type() {
            LayerType::Tiles(tiles) if shown => Some(stamps.of_tiles(reader, leaf, &tiles, span)),
            LayerType::Image(image) if shown => stamps.of_image(reader, leaf, &image, span),
            LayerType::Objects(layer) => {
                let spanned = layer.objects().zip(object_spans.by_ref());
                objects.read(reader, &mut stamps, leaf, spanned, &mut level.placements)
            }
            _ => None,
        });
    }
    reader.source = level_source;
    Ok(())
}

fn flatten<'m>(layers: impl Iterator<Item = Layer<'m>>, group: Option<&Leaf>, leaves: &mut Vec<Leaf<'m>>) {
    for layer in layers {
        let (mut names, offset, opacity) =
            group.map_or((Vec::new(), Vec2::ZERO, 1.0), |g| (g.names.clone(), g.offset, g.opacity));
        names.push(composed(&layer.name).into_owned());
        let leaf = Leaf {
            layer,
            names,
            offset: offset + pixels(layer.offset_x, layer.offset_y),
            opacity: if layer.visible { opacity * layer.opacity.clamp(0.0, 1.0) } else { 0.0 },
        };
        match layer.as_group_layer() {
            Some(inner) => flatten(inner.layers(), Some(&leaf), leaves),
            None => leaves.push(leaf),
        }
    }
}

fn terrain(reader: &mut Reader, table: &Node, map: &Map, leaves: &[Leaf]) -> TileMap {
    let (columns, rows) = (map.width as usize, map.height as usize);
    let mut tiles = vec![Tile::Floor; columns * rows];
    let tile_layers = || leaves.iter().filter_map(|leaf| Some((leaf, leaf.layer.as_tile_layer()?)));
    for (key, tile) in [("water", Tile::Water), ("walls", Tile::Wall)] {
        for item in table.field(key).map_or(&[][..], |field| field.node.items()) {
            let Some(name) = item.as_str() else { continue };
            let is_named = |leaf: &Leaf| leaf.names.iter().any(|own| own == name);
            if !tile_layers().any(|(leaf, _)| is_named(leaf)) {
                let known: BTreeSet<&str> =
                    tile_layers().flat_map(|(leaf, _)| &leaf.names).map(String::as_str).collect();
                reader.error(&item.span, unknown("tile layer", name, known));
            }
            for (leaf, layer) in tile_layers().filter(|(leaf, _)| is_named(leaf)) {
                let across = (leaf.offset.x / f64::from(map.tile_width)).round() as i32;
                let down = (leaf.offset.y / f64::from(map.tile_height)).round() as i32;
                for (nth, place) in tiles.iter_mut().enumerate() {
                    if layer
                        .get_tile((nth % columns) as i32 - across, (nth / columns) as i32 - down)
                        .is_some()
                    {
                        *place = tile;
                    }
                }
            }
        }
    }
    TileMap::new(columns, rows, tiles)
}

/// The number that was written, which widening alone would miss: 0.1 and not 0.10000000149.
fn decimal(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

fn pixels(x: f32, y: f32) -> Vec2 {
    Vec2::new(decimal(x), decimal(y))
}
