//! The game's own HUD and screens, from the runtime's overlay.

use eframe::egui::{Color32, CursorIcon, Painter, Response, Stroke, StrokeKind};
use trapline::{Draw, Rect, Vec2};

use super::Lens;
use crate::desk::Desk;
use crate::session::Session;
use crate::theme;

/// Points from the left edge within which the game's HUD would meet the player's card.
const CARD_WIDTH: f64 = 220.0;

/// Returns whether a screen has the pointer.
pub fn show(response: &Response, painter: &Painter, session: &mut Session, desk: &mut Desk) -> bool {
    let Some(game) = session.stage.game() else { return false };
    let (rect, density) = (response.rect, painter.pixels_per_point());
    let size = Vec2::new(rect.width().into(), rect.height().into());
    let (overlay, lens) = (game.overlay(size), Lens::new(rect, density, size / 2.0, density.into()));
    desk.canvas.paint(painter, &lens, &overlay.draws, Color32::WHITE);
    if overlay.buttons.is_empty() {
        let parts = || overlay.draws.iter().filter_map(bounds);
        let in_corner = parts().filter(|it| it.min.x < CARD_WIDTH && it.max.y < size.y / 3.0);
        desk.hud_top = in_corner.fold(0.0, |taken, it| it.max.y.max(taken)) as f32;
        let at_foot =
            parts().filter(|it| it.min.y > size.y * 0.75 && (it.centre().x / size.x - 0.5).abs() < 0.25);
        desk.hud_bottom = at_foot.fold(0.0, |taken, it| (size.y - it.min.y).max(taken)) as f32;
    }
    if session.screen().is_none() {
        return false;
    }

    let under = |at| overlay.buttons.iter().position(|button| lens.rect(button.rect).contains(at));
    if let Some(index) = response.hover_pos().and_then(under) {
        response.ctx.set_cursor_icon(CursorIcon::PointingHand);
        if response.ctx.input(|input| input.pointer.is_moving()) {
            desk.controls.choice = index;
        }
    }
    if let Some(button) = overlay.buttons.get(desk.controls.choice) {
        painter.rect_stroke(lens.rect(button.rect), 2, Stroke::new(2.0, theme::ACCENT), StrokeKind::Outside);
    }
    let clicked = response.interact_pointer_pos().filter(|_| response.clicked()).and_then(under);
    if let Some(index) = clicked.filter(|_| desk.controls.is_screen_ready()) {
        desk.controls.choose(session, &overlay.buttons[index].choice);
    }
    true
}

/// Text counts as having no width.
fn bounds(draw: &Draw) -> Option<Rect> {
    match draw {
        Draw::Shape { shape, at, .. } => Some(shape.bounds(*at)),
        Draw::Text { at, height, .. } => Some(Rect::centred(*at, [0.0, *height])),
        _ => None,
    }
}
