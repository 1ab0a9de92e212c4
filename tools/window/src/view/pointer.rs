//! Choosing, placing and dragging things, painting tiles, and moving the camera.

use eframe::egui::{Color32, CursorIcon, Event, MouseWheelUnit, Painter, PointerButton, Response, vec2};
use trapline::{Game, Rect, ThingId, Vec2};

use super::{Lens, overlays};
use crate::desk::{Brush, Desk};
use crate::session::Session;
use crate::theme;

/// Units from a thing's body within which its picture may lie.
const PICTURE_REACH: f64 = 3.0;
/// Points of a touchpad's scrolling that make one step of zoom.
const NOTCH: f32 = 60.0;

pub fn handle(response: &Response, painter: &Painter, lens: &Lens, session: &mut Session, desk: &mut Desk) {
    let Some(game) = session.stage.game() else { return };
    let ctx = &response.ctx;
    let (pressed_at, freely) = ctx.input(|input| (input.pointer.press_origin(), input.modifiers.shift));
    let Some(point) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
    let at = lens.world(point);
    let spot = snapped(at, (!freely).then(|| game.tile_size()));

    if response.hovered() {
        desk.camera.roll(ctx.input(|input| input.events.iter().map(notches).sum()));
    }
    let is_the_games = |button| {
        let in_use =
            response.clicked_by(button) || response.dragged_by(button) || response.drag_stopped_by(button);
        let is_idle = !response.dragged() && button == PointerButton::Primary;
        (in_use || is_idle) && desk.controls.has_mouse(button, ctx.input(|input| input.modifiers))
    };
    if [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle].into_iter().any(is_the_games)
    {
        return ctx.set_cursor_icon(CursorIcon::Crosshair);
    }

    if response.drag_started_by(PointerButton::Primary)
        && desk.brush.is_none()
        && session.stage.run().is_some()
    {
        desk.carried = pressed_at.and_then(|point| pick(game, desk, lens.world(point)));
        desk.selected = desk.carried.or(desk.selected);
    }
    if response.dragged()
        && desk.carried.is_none()
        && !(desk.brush.is_some() && response.dragged_by(PointerButton::Primary))
    {
        desk.camera.pan(lens.world(point - response.drag_delta()) - at);
        ctx.set_cursor_icon(CursorIcon::Grabbing);
    }

    let carried = desk.carried.and_then(|thing| game.thing(thing));
    let hovered = if desk.brush.is_none() && carried.is_none() { pick(game, desk, at) } else { None };
    if let Some(Brush::Tile(name)) = desk.brush.clone() {
        let size = game.tile_size();
        let tile = lens.rect(Rect::centred(snapped(at, Some(size)), [size; 2]));
        overlays::brackets(painter, tile.shrink(4.0), Color32::WHITE);
        if (response.clicked() || response.dragged_by(PointerButton::Primary)) && lens.screen.contains(point)
        {
            // A quick stroke crosses several tiles in a frame.
            let from = lens.world(
                pressed_at.filter(|_| response.drag_started()).unwrap_or(point - response.drag_delta()),
            );
            let steps = (4.0 * (at - from).length() / size).ceil().max(1.0);
            let mut stroke = (0..=steps as u32).map(|step| from + (at - from) * (f64::from(step) / steps));
            session.with_run(|run| stroke.try_for_each(|at| run.paint(&name, snapped(at, Some(size)))));
        }
    } else if let Some(brush) =
        carried.map(|thing| Brush::Thing(thing.name().to_string())).or(desk.brush.clone())
    {
        let picture = &desk.pictures.get(game.project(), &brush).draws;
        desk.canvas.paint(painter, &lens.shifted(spot), picture, Color32::WHITE.gamma_multiply(0.75));
        let tile = Rect::centred(spot, [game.tile_size(); 2]);
        overlays::brackets(painter, lens.rect(tile).shrink(4.0), Color32::WHITE);
    } else if let Some(thing) = hovered.and_then(|thing| game.thing(thing)) {
        let body = lens.rect(thing.body().bounds(thing.position()));
        overlays::tag(painter, body.center_bottom() + vec2(0.0, 16.0), &thing.name(), theme::TEXT);
        ctx.set_cursor_icon(CursorIcon::PointingHand);
    }

    let released = response.clicked() || response.drag_stopped_by(PointerButton::Primary);
    if response.secondary_clicked() {
        desk.brush = None;
    } else if released && !lens.screen.contains(point) {
        desk.carried = None;
    } else if released && let Some(Brush::Thing(name)) = &desk.brush {
        session.with_run(|run| run.place(name, spot));
    } else if released && let Some(thing) = desk.carried.take() {
        session.with_run(|run| run.shift(thing, Some(spot)));
    } else if response.clicked() && desk.brush.is_none() {
        desk.selected = hovered;
        desk.inspector |= hovered.is_some();
    }
}

/// The centre of the tile at `at`; or with no tiles, `at` to a hundredth.
fn snapped(at: Vec2, tile_size: Option<f64>) -> Vec2 {
    let part = |part: f64| match tile_size {
        Some(size) => (((part / size).floor() + 0.5) * size * 1e9).round() / 1e9,
        None => (part * 100.0).round() / 100.0,
    };
    Vec2::new(part(at.x), part(at.y))
}

/// The thing whose body is at `at`, the smallest first; or else the nearest whose picture is.
fn pick(game: &Game, desk: &mut Desk, at: Vec2) -> Option<ThingId> {
    let holds = |rect: Rect, at: Vec2| {
        (rect.min.x..=rect.max.x).contains(&at.x) && (rect.min.y..=rect.max.y).contains(&at.y)
    };
    let ranked = game.things_in(Rect::centred(at, [2.0 * PICTURE_REACH; 2])).filter_map(|thing| {
        let (offset, body) = (at - thing.position(), thing.body());
        if holds(body.bounds(Vec2::ZERO), offset) {
            return Some(((0, body.size().length()), thing.id()));
        }
        let picture = desk.pictures.get(game.project(), &Brush::Thing(thing.name().to_string())).bounds?;
        holds(picture, offset).then(|| ((1, offset.length()), thing.id()))
    });
    ranked.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, thing)| thing)
}

fn notches(event: &Event) -> f32 {
    match event {
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => delta.y / NOTCH,
        Event::MouseWheel { delta, .. } => delta.y.clamp(-1.0, 1.0),
        _ => 0.0,
    }
}
