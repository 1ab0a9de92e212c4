//! The game's own HUD and screens, from the runtime's overlay.

use eframe::egui::{Color32, CursorIcon, Painter, Response, Stroke, StrokeKind};
use trapline::{Draw, Vec2};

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
        let in_corner =
            overlay.draws.iter().filter_map(corner).filter(|at| at.x < CARD_WIDTH && at.y < size.y / 3.0);
        desk.hud_top = in_corner.fold(0.0, |lowest, at| at.y.max(lowest)) as f32;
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

/// About its bottom left corner.
fn corner(draw: &Draw) -> Option<Vec2> {
    match draw {
        Draw::Shape { shape, at, .. } => Some(Vec2::new(shape.bounds(*at).min.x, shape.bounds(*at).max.y)),
        Draw::Text { at, height, .. } => Some(*at + Vec2::new(0.0, height / 2.0)),
        _ => None,
    }
}
