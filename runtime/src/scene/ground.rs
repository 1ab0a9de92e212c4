//! The level's tiles and scenery.

use super::repaint::{self, Look};
use super::{Draw, WHITE, figure};
use crate::base::Ticks;
use crate::content::{Content, Cut, Drawing, LevelDef, Stamp, Tile, TileDef};
use crate::sim::{Frame, Rng, Version, World};
use crate::{Color, Rect, Shape, Vec2};

const FLOOR: [Color; 2] = [[44, 42, 56, 255], [48, 46, 61, 255]];
const WALL: Color = [92, 88, 112, 255];
const WATER: Color = [48, 92, 150, 255];
/// Copies of a repeating image along one side of a view.
const MOST_REPEATS: usize = 1024;

pub(super) fn draw(world: &World, view: Rect, draws: &mut Vec<Draw>) {
    let Some((level, version)) = world.level() else { return };
    let terrain = world.terrain();
    if level.scenery.is_empty() {
        draws.extend(terrain.tiles_under(view, 0).map(|tile| draw_tile(world, level, version, tile)));
    }
    draw_scenery(world, view, false, draws);
}

/// The layers of a Tiled map that lie `above` things, or else the others.
pub(super) fn draw_scenery(world: &World, view: Rect, above: bool, draws: &mut Vec<Draw>) {
    let Some((level, version)) = world.level() else { return };
    let Some(map) = &level.map else { return };
    let (terrain, tick) = (world.terrain(), world.tick());
    let in_view = |draw: &Draw| draw.may_show_in(view);
    let look = |tile| if above { Look::Own } else { repaint::look(level, terrain, tile) };
    let lowest = repaint::lowest_layer(level);
    let draw_apart = |draws: &mut Vec<Draw>| {
        let apart = terrain.tiles_under(view, 0).filter(|&tile| look(tile) == Look::Apart);
        draws.extend(apart.map(|tile| draw_tile(world, level, version, tile)));
    };
    if lowest.is_none() && !level.scenery.is_empty() {
        draw_apart(draws);
    }
    for (nth, layer) in level.scenery.iter().enumerate().filter(|(_, layer)| layer.is_above == above) {
        match &layer.drawing {
            Drawing::Fill(rect, color) => {
                draws.push(Draw::Shape { shape: Shape::Box(rect.size()), at: rect.centre(), color: *color });
            }
            Drawing::Loose(stamps) => draws
                .extend(stamps.iter().map(|stamp| stamped(stamp, Vec2::ZERO, tick, WHITE)).filter(in_view)),
            Drawing::Image { stamp, repeats } => {
                let size = Vec2::new(map.columns as f64, map.rows as f64) * terrain.tile_size;
                let [min, max, end, start, step] =
                    [view.min, view.max, size, stamp.rect.min, stamp.rect.size()].map(<[f64; 2]>::from);
                let along = |axis: usize| {
                    let nth = |at: f64| (at.clamp(0.0, end[axis]) - start[axis]) / step[axis];
                    let all = if repeats[axis] {
                        nth(min[axis]).floor() as i64..nth(max[axis]).ceil() as i64
                    } else {
                        0..1
                    };
                    all.take(MOST_REPEATS).map(move |nth| nth as f64 * step[axis])
                };
                let shifts = along(1).flat_map(|y| along(0).map(move |x| Vec2::new(x, y)));
                draws.extend(shifts.map(|shift| stamped(stamp, shift, tick, WHITE)).filter(in_view));
            }
            Drawing::Tiles { cells, stamps, reach, backwards } => {
                // A tall tile shows from a cell far below the view.
                let (min, max) = (terrain.locate(view.min - reach.max), terrain.locate(view.max - reach.min));
                let along = |axis: usize, count: usize| {
                    let (first, last) = (min[axis].max(0), max[axis].min(count as i64 - 1));
                    (first..=last)
                        .map(move |nth| if backwards[axis] { first + last - nth } else { nth } as usize)
                };
                let tiles =
                    along(1, map.rows).flat_map(|row| along(0, map.columns).map(move |column| (column, row)));
                let tiles = tiles.filter_map(|(column, row)| {
                    let cell = match look([column as i64, row as i64]) {
                        Look::Like(model) => cells[model],
                        Look::Apart if Some(nth) != lowest => 0,
                        _ => cells[row * map.columns + column],
                    };
                    let stamp = &stamps[cell.checked_sub(1)? as usize];
                    Some(stamped(
                        stamp,
                        Vec2::new(column as f64, row as f64) * terrain.tile_size,
                        tick,
                        WHITE,
                    ))
                });
                draws.extend(tiles.filter(in_view));
            }
        }
        if Some(nth) == lowest {
            draw_apart(draws);
        }
    }
}

pub(super) fn stamped(stamp: &Stamp, shift: Vec2, tick: Ticks, tint: Color) -> Draw {
    let Cut { image, source } = stamp.frame(tick);
    Draw::Image {
        image: image.clone(),
        source: *source,
        rect: Rect { min: stamp.rect.min + shift, max: stamp.rect.max + shift },
        mirrored: stamp.mirrored,
        degrees: stamp.degrees,
        tint: figure::multiply(stamp.tint, tint),
    }
}

pub(super) fn preview(content: &Content, name: &str) -> Option<Draw> {
    let (shape, at, own) = (Shape::Box(Vec2::splat(1.0)), Vec2::ZERO, content.tiles.get(name));
    let sprite = own.and_then(|def| content.sprites.get(def.surface.sprite.as_ref()?));
    if let Some((sprite, (image, index))) = sprite.and_then(|sprite| Some((sprite, sprite.idle.looped(0)?))) {
        let index = sprite.variants.first().copied().unwrap_or(index);
        return Some(tile_image(Frame { sprite, image, index }, shape.bounds(at)));
    }
    let color = own
        .map(|def| plain_color(def))
        .or(Tile::named(name).map(|tile| [FLOOR[0], WALL, WATER][tile as usize]))?;
    Some(Draw::Shape { shape, at, color })
}

/// It tells a kind without a sprite from the plain tile that it extends.
fn plain_color(def: &TileDef) -> Color {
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
    let pick = Rng::new(column as u64, row as u64).between(0, sprite.variants.len().saturating_sub(1) as u64);
    let index = sprite.variants.get(pick as usize).copied().unwrap_or(animated);
    tile_image(Frame { sprite, image, index }, shape.bounds(at))
}

fn tile_image(frame: Frame, rect: Rect) -> Draw {
    let image = frame.image.clone();
    Draw::Image { image, source: figure::source(frame), rect, mirrored: false, degrees: 0.0, tint: WHITE }
}
