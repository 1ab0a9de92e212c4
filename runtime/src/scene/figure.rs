//! How one thing is drawn.

use super::{Draw, WHITE, ground, shadow};
use crate::base::Ticks;
use crate::content::{Anchor, Figure, Layer, SpriteDef, ThingDef, Turn};
use crate::sim::{Frame, World, triangles};
use crate::{Color, Kind, Rect, Shape, ThingId, Vec2};

const BAR: Vec2 = Vec2::new(0.5, 0.0625);
const BAR_BACK: Color = [20, 16, 24, 220];
const BAR_FILL: Color = [222, 72, 72, 255];
const DEAD: Color = [120, 110, 120, 200];
const SEE_THROUGH: Color = [255, 255, 255, 90];
/// A longer beam stretches its sprite.
const MOST_REPEATS: f64 = 256.0;
const UNARMED: Color = [255, 255, 255, 110];

pub(super) fn layer(world: &World, id: ThingId) -> Option<Layer> {
    Some(world.sprite_of(id).and_then(|sprite| sprite.layer).unwrap_or(match world.kind(id)? {
        Kind::Trap => Layer::Floor,
        Kind::Projectile => Layer::Air,
        _ => Layer::Upright,
    }))
}

pub(super) fn draw(world: &World, id: ThingId, draws: &mut Vec<Draw>) {
    let Some((def, at)) = world.def(id).zip(world.position(id)).filter(|_| !world.is_hidden(id)) else {
        return;
    };
    let looks = |which| {
        world.with_status(which, |status| {
            status.def.clone().filter(|_| !status.dormant).zip(Some(status.started))
        })?
    };
    let mut statuses: Vec<_> = world.statuses(id).into_iter().filter_map(looks).collect();
    // Several instances of one status look like one.
    statuses.sort_by(|a, b| a.0.name.cmp(&b.0.name));
    statuses.dedup_by(|a, b| a.0.name == b.0.name);
    let greyed = !world.is_alive(id)
        && world.sprite_of(id).is_none_or(|sprite| sprite.dying.is_none() && sprite.fired.is_none());
    let tint = statuses
        .iter()
        .filter_map(|(status, _)| status.tint)
        .chain(world.tint_color(id))
        .fold(if greyed { DEAD } else { WHITE }, multiply);
    let (scale, mut centre) = (world.scale(id), at);
    // What turns with a shape is the picture of that shape, unless it is somebody.
    let shows_shape = |sprite: &SpriteDef| {
        let has_shape = || def.figure().is_some() || def.region().is_some_and(|area| area.figure.is_some());
        def.in_sight && sprite.turn == Turn::Rotate && has_shape()
    };

    if let Some((frame, beam)) = world.frame(id).zip(def.beam()) {
        let start = at + beam.offset.turned(world.facing(id));
        draws.extend(along_beam(
            frame,
            def.body,
            (start, world.facing(id), world.reach(id).unwrap_or(0.0)),
            scale,
            tint,
        ));
    } else if let Some(frame) = world.frame(id) {
        let turn = turn_of(world, id, frame.sprite);
        // One that stands on its feet grows upwards.
        centre.y += if frame.sprite.anchor == Anchor::Feet { def.body.size().y / 2.0 } else { 0.0 };
        let whole = scaled(image(frame, def.body, at, turn, tint), centre, scale);
        if shows_shape(frame.sprite) && !def.traits.creature {
            shadow::cut_image(world, id, whole, draws);
        } else {
            draws.push(whole);
        }
    } else if world.sprite_of(id).is_none() && !world.looks_spent(id) {
        let resting = world.is_alive(id) && !world.is_armed(id) && !world.is_solid(id);
        let tint = if resting { multiply(tint, UNARMED) } else { tint };
        let color = multiply(plain_color(&def), tint);
        let area = def.region().and_then(|area| area.figure).filter(|area| Some(&**area) != def.figure());
        for figure in area.as_deref().into_iter().chain(def.figure()).filter(|_| world.is_alive(id)) {
            let points = outline(world, id, figure);
            let color = if figure.beam().is_some() { color } else { multiply(color, SEE_THROUGH) };
            draws.push(Draw::Polygon { triangles: triangles(&points), points, color });
        }
        let body = match world.picture(id) {
            Some(stamp) => ground::stamped(stamp, at, world.tick(), tint),
            None => Draw::Shape { shape: def.body, at, color },
        };
        draws.push(scaled(body, centre, scale));
    }
    for (status, started) in statuses {
        let sprite = status.sprite.as_ref().and_then(|name| world.sprite_def(name, None));
        let Some(frame) = sprite.and_then(|sprite| idle_frame(sprite, world.tick() - started)) else {
            continue;
        };
        let whole =
            scaled(image(frame, def.body, at, turn_of(world, id, frame.sprite), WHITE), centre, scale);
        if shows_shape(frame.sprite) {
            shadow::cut_image(world, id, whole, draws);
        } else {
            draws.push(whole);
        }
    }
}

/// One of its shapes, as far as that reaches now.
pub(crate) fn outline(world: &World, id: ThingId, figure: &Figure) -> Vec<Vec2> {
    let whole = world.outline_of(id, figure);
    let needs_sight = figure.beam().is_none() && world.def(id).is_some_and(|def| def.in_sight);
    if needs_sight { shadow::cut_outline(world, id, &whole) } else { whole }
}

/// Whether a sprite on this thing is mirrored, and by how many degrees it is turned.
fn turn_of(world: &World, id: ThingId, sprite: &SpriteDef) -> (bool, f64) {
    let degrees = if sprite.turn == Turn::Rotate { world.facing(id) } else { 0.0 };
    (sprite.turn == Turn::Flip && world.looks_left(id), degrees)
}

fn scaled(mut draw: Draw, centre: Vec2, scale: f64) -> Draw {
    let moved = |point: Vec2| centre + (point - centre) * scale;
    match &mut draw {
        _ if scale == 1.0 => {}
        Draw::Image { rect, .. } => *rect = Rect { min: moved(rect.min), max: moved(rect.max) },
        Draw::Shape { shape: Shape::Circle(radius), .. } => *radius *= scale,
        Draw::Shape { shape: Shape::Box(size), .. } => *size = *size * scale,
        _ => {}
    }
    draw
}

/// A bar under a thing that has been hurt.
pub(super) fn draw_health(world: &World, id: ThingId, draws: &mut Vec<Draw>) {
    let is_shown = || !world.is_hidden(id) && world.def(id).is_some_and(|def| def.health_bar);
    let share = world.health(id).zip(world.max_health(id)).map(|(now, max)| now / max);
    let Some((share, (body, at))) =
        share.filter(|&share| 0.0 < share && share < 1.0 && is_shown()).zip(world.body_at(id))
    else {
        return;
    };
    let centre = Vec2::new(at.x, body.bounds(at).max.y + 1.5 * BAR.y);
    draws.push(Draw::Shape { shape: Shape::Box(BAR + Vec2::splat(BAR.y)), at: centre, color: BAR_BACK });
    let left = centre - Vec2::new(BAR.x * (1.0 - share) / 2.0, 0.0);
    draws.push(Draw::Shape { shape: Shape::Box(Vec2::new(BAR.x * share, BAR.y)), at: left, color: BAR_FILL });
}

/// A sprite that belongs to no thing: it appears, and then idles.
pub(super) fn idling(sprite: &SpriteDef, age: Ticks, body: Shape, at: Vec2, tint: Color) -> Option<Draw> {
    Some(image(idle_frame(sprite, age)?, body, at, (false, 0.0), tint))
}

fn idle_frame(sprite: &SpriteDef, age: Ticks) -> Option<Frame<'_>> {
    let appearing = sprite.appear.as_ref();
    let idle = || sprite.idle.looped(age - appearing.map_or(0, |clip| clip.duration()));
    let (shown, index) = appearing.and_then(|clip| clip.frame(age)).or_else(idle)?;
    Some(Frame { sprite, image: shown, index })
}

fn image(frame: Frame, body: Shape, at: Vec2, (mirrored, degrees): (bool, f64), tint: Color) -> Draw {
    let sprite = frame.sprite;
    let cell = Vec2::new(sprite.cell[0].into(), sprite.cell[1].into());
    let size = sprite.size.unwrap_or(cell * (body.size().x / cell.x));
    let mut shift = Vec2::new(sprite.offset.x * size.x / cell.x, sprite.offset.y * size.y / cell.y);
    if sprite.anchor == Anchor::Feet {
        shift.y += (body.size().y - size.y) / 2.0;
    }
    if mirrored {
        shift.x = -shift.x;
    }
    let rect = Rect::centred(at + shift.turned(degrees), size);
    Draw::Image { image: frame.image.clone(), source: source(frame), rect, mirrored, degrees, tint }
}

/// The frame again and again along a beam, the last one cut short.
fn along_beam(
    frame: Frame,
    body: Shape,
    (start, degrees, reach): (Vec2, f64, f64),
    scale: f64,
    tint: Color,
) -> impl Iterator<Item = Draw> {
    let [left, top, width, height] = source(frame);
    let size =
        frame.sprite.size.unwrap_or(Vec2::new(1.0, f64::from(height) / f64::from(width)) * body.size().x);
    let size = size * scale;
    let each = size.x.max(reach / MOST_REPEATS);
    (0..(reach / each).ceil() as u32).map(move |nth| {
        let (before, ahead) = (f64::from(nth) * each, Vec2::from_degrees(degrees));
        let length = each.min(reach - before);
        let source = [left, top, (f64::from(width) * length / each).round().max(1.0) as u32, height];
        let rect = Rect::centred(start + ahead * (before + length / 2.0), [length, size.y]);
        Draw::Image { image: frame.image.clone(), source, rect, mirrored: false, degrees, tint }
    })
}

pub(super) fn source(Frame { sprite, image, index }: Frame) -> [u32; 4] {
    let [width, height] = sprite.cell;
    let columns = (image.width / width).max(1);
    [index % columns * width, index / columns * height, width, height]
}

pub(super) fn plain_color(def: &ThingDef) -> Color {
    match def.kind {
        Kind::Actor if def.is_player() => [110, 190, 255, 255],
        Kind::Actor => [150, 205, 110, 255],
        Kind::Trap => [225, 95, 80, 200],
        Kind::Obstacle => [160, 135, 105, if def.solid { 255 } else { 150 }],
        Kind::Pickup => [245, 205, 90, 255],
        Kind::Projectile => [245, 240, 225, 255],
    }
}

pub(super) fn multiply(a: Color, b: Color) -> Color {
    std::array::from_fn(|channel| (u16::from(a[channel]) * u16::from(b[channel]) / 255) as u8)
}
