//! The world on the screen.

mod camera;
mod canvas;
mod overlays;
mod pictures;
mod pointer;
mod screen;

pub use camera::{Camera, Lens};
pub use canvas::Canvas;
use eframe::egui::{Color32, Painter, Response, Role, Sense, Ui, WidgetInfo};
pub use overlays::LEGEND;
pub use pictures::Pictures;
use trapline::Vec2;

use crate::desk::Desk;
use crate::session::{Session, emits};

/// Fills `ui` with the game, and lets the pointer work on it.
pub fn world(ui: &mut Ui, session: &mut Session, desk: &mut Desk, seconds: f64) {
    let Some((response, painter, lens)) = scene(ui, session, desk, seconds) else { return };
    let Some(game) = session.stage.game() else { return };
    if let Some(ghost) = session.stage.run().and_then(|run| run.ghost()) {
        overlays::ghost(&painter, &lens, &mut desk.canvas, ghost, session.hero().map(|hero| hero.position()));
    }
    if desk.outlines {
        overlays::outlines(&painter, &lens, game);
    }
    if desk.wires {
        overlays::wires(&painter, &lens, game, &session.stage);
    }
    if let Some(thing) = desk.selected.and_then(|thing| game.thing(thing)) {
        overlays::selection(&painter, &lens, &thing);
    }
    if !screen::show(&response, &painter, session, desk) {
        pointer::handle(&response, &painter, &lens, session, desk);
    }
}

/// Fills `ui` with the game as a player sees it. Under a menu it has no HUD or screen of its own.
pub fn game(ui: &mut Ui, session: &mut Session, desk: &mut Desk, seconds: f64, is_on_top: bool) {
    let Some(game) = session.stage.game() else { return };
    desk.camera.fit(ui.available_size() * ui.pixels_per_point(), game.bounds(), game.tile_size());
    if let Some((response, painter, _)) = scene(ui, session, desk, seconds).filter(|_| is_on_top) {
        screen::show(&response, &painter, session, desk);
    }
}

fn scene(ui: &mut Ui, session: &Session, desk: &mut Desk, seconds: f64) -> Option<(Response, Painter, Lens)> {
    let game = session.stage.game()?;
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "World"));

    let (screen, density, tile_size) = (response.rect, ui.pixels_per_point(), game.tile_size());
    // A scenario may have no player.
    let subject = session.hero().or_else(|| game.things().next().filter(|_| game.level().is_none()));
    let steady = desk.camera.lens(screen, density, tile_size, Vec2::ZERO);
    desk.camera.follow(subject.map(|thing| thing.position()), game.bounds(), &steady, tile_size, seconds);
    let lens = desk.camera.lens(screen, density, tile_size, emits::shake(&session.stage));

    // A shake must not throw the aim.
    desk.controls.lens = Some(desk.camera.lens(screen, density, tile_size, Vec2::ZERO));

    desk.canvas.paint(&painter, &lens, &game.scene(lens.view()).draws, Color32::WHITE);
    if session.death().is_some() {
        painter.rect_filled(screen, 0, Color32::from_rgba_unmultiplied(36, 4, 8, 120));
    }
    Some((response, painter, lens))
}
