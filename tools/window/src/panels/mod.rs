//! The panels round the game and the cards over it. Each is a function of the session and the desk.

mod dialogs;
mod hud;
mod inspector;
mod keys;
mod log;
mod messages;
mod palette;
mod problems;
mod profile;
mod redo;
mod timeline;
mod toolbar;
mod track;
pub mod widgets;

pub use dialogs::dialogs;
use eframe::egui::{Align2, Area, AreaState, Context, Id, Order, Rect, Ui};
pub use inspector::inspector;
pub use keys::Keys;
pub use log::log;
pub use palette::palette;
pub use timeline::timeline;
pub use toolbar::toolbar;

use crate::desk::Desk;
use crate::session::Session;
use crate::theme;

/// All that floats over the game, which fills `screen`.
pub fn cards(ctx: &Context, screen: Rect, session: &mut Session, desk: &mut Desk) {
    let inner = screen.shrink(theme::INSET);
    let at = |name: &str, corner: Align2, clickable: bool, add: &mut dyn FnMut(&mut Ui)| {
        let id = Id::unique(name);
        let size = || AreaState::load(ctx, id).map(|state| state.rect().size());
        let before = size();
        // Notices lie over the game's menus too.
        let order = if name == "notices" { Order::Foreground } else { Order::Middle };
        let area = Area::new(id).order(order).interactable(clickable).fade_in(false);
        area.pivot(corner).fixed_pos(corner.pos_in_rect(&inner)).constrain_to(screen).show(ctx, add);
        // A card is placed by the size that it had in the frame before, and a paused game draws no next one.
        if size() != before {
            ctx.request_repaint();
        }
    };
    if session.stage.game().is_none() {
        return at("waiting", Align2::CENTER_CENTER, true, &mut |ui| problems::waiting(ui, inner, session));
    }
    if !(desk.is_on_title || (desk.is_game && session.screen().is_some())) {
        at("hud", Align2::LEFT_TOP, false, &mut |ui| hud::hud(ui, session, desk));
    }
    at("notices", Align2::RIGHT_TOP, false, &mut |ui| messages::notices(ui, inner, session));
    at("problems", Align2::LEFT_BOTTOM, true, &mut |ui| problems::problems(ui, inner, session, desk));
    if desk.is_game {
        return;
    }
    at("captions", Align2::CENTER_BOTTOM, false, &mut |ui| messages::captions(ui, inner, session, desk));
    at("ending", Align2::CENTER_TOP, true, &mut |ui| messages::ending(ui, inner, session, desk));
    at("profile", Align2::RIGHT_CENTER, true, &mut |ui| {
        session.stage.game().into_iter().for_each(|game| profile::profile(ui, game, desk))
    });
    at("redo", Align2::RIGHT_BOTTOM, true, &mut |ui| redo::redo(ui, session));
}
