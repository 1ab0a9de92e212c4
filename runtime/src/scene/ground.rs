//! The level's tiles and scenery.

use super::{Draw, OVERHANG, WHITE, figure};
use crate::content::{LevelDef, Scenery, Stamp, Tile, TileDef};
use crate::sim::{Frame, Stream, Version, World};
use crate::{Color, Rect, Vec2};

const FLOOR: [Color; 2] = [[44, 42, 56, 255], [48, 46, 61, 255]];
const WALL: Color = [92, 88, 112, 255];
const WATER: Color = [48, 92, 150, 255];

pub(super) fn draw(world: &World, view: Rect, draws: &mut Vec<Draw>) {
    let Some((level, version)) = world.level() else { return };
    let terrain = world.terrain();
    if level.scenery.is_empty() {
        draws.extend(terrain.tiles_under(view, 0).map(|tile| draw_tile(world, level, version, tile)));
    }
    let columns = level.map.as_ref().map_or(0, |map| map.columns);
    for layer in &level.scenery {
        let in_view = |draw: &Draw| draw.may_show_in(view);
        match layer {
            Scenery::Loose(stamps) => {
                draws.extend(stamps.iter().map(|stamp| stamped(stamp, Vec2::ZERO)).filter(in_view))
            }
            Scenery::Tiles { cells, stamps } => {
                let tiles = terrain.tiles_under(view.grown(OVERHANG), 0).filter_map(|[column, row]| {
                    let stamp = stamps
                        .get(cells.get(row as usize * columns + column as usize)?.checked_sub(1)? as usize)?;
                    Some(stamped(stamp, Vec2::new(column as f64, row as f64) * terrain.tile_size))
                });
                draws.extend(tiles.filter(in_view));
            }
        }
    }
    if !level.scenery.is_empty() {
        let changed = terrain.tiles_under(view, 0).filter(|&tile| world.is_changed(tile));
        draws.extend(changed.map(|tile| draw_tile(world, level, version, tile)));
    }
}

fn stamped(stamp: &Stamp, shift: Vec2) -> Draw {
    Draw::Image {
        image: stamp.image.clone(),
        source: stamp.source,
        rect: Rect { min: stamp.rect.min + shift, max: stamp.rect.max + shift },
        mirrored: stamp.mirrored,
        degrees: stamp.degrees,
        tint: [255, 255, 255, (stamp.opacity * 255.0) as u8],
    }
}

/// It tells a kind without a sprite from the plain tile that it extends.
pub(super) fn plain_color(def: &TileDef) -> Color {
    match def.base {
        Tile::Floor if def.acts() => [150, 70, 56, 255],
        Tile::Floor => [70, 66, 58, 255],
        Tile::Wall => [124, 108, 112, 255],
        Tile::Water => [48, 120, 140, 255],
    }
}

fn draw_tile(world: &World, level: &LevelDef, version: Version, tile @ [column, row]: [i64; 2]) -> Draw {
    let (terrain, sprites) = (world.terrain(), &level.tiles);
    let (edge, usual, color) = match terrain.tile(tile) {
        Tile::Floor => (None, &sprites.floor, FLOOR[((column + row) % 2) as usize]),
        Tile::Wall => (
            sprites.wall_face.as_ref().filter(|_| terrain.tile([column, row + 1]) != Tile::Wall),
            &sprites.wall,
            WALL,
        ),
        Tile::Water => (
            sprites.shore.as_ref().filter(|_| terrain.tile([column, row - 1]) != Tile::Water),
            &sprites.water,
            WATER,
        ),
    };
    let (shape, at, own) = (terrain.shape(), terrain.centre(tile), terrain.def(tile));
    let color = own.map_or(color, |def| plain_color(def));
    let name = own.map_or(edge.or(usual.as_ref()), |def| def.surface.sprite.as_ref());
    let sprite = name.and_then(|name| world.sprite_def(name, Some(version)));
    let Some((sprite, (image, animated))) =
        sprite.and_then(|sprite| Some((sprite, sprite.idle.looped(world.tick())?)))
    else {
        return Draw::Shape { shape, at, color };
    };
    let pick =
        Stream::new(column as u64, row as u64).between(0, sprite.variants.len().saturating_sub(1) as u64);
    let index = sprite.variants.get(pick as usize).copied().unwrap_or(animated);
    let source = figure::source(Frame { sprite, image, index });
    Draw::Image {
        image: image.clone(),
        source,
        rect: shape.bounds(at),
        mirrored: false,
        degrees: 0.0,
        tint: WHITE,
    }
}
