use eframe::egui::{Color32, RichText, Ui};
use trapline::{StatusInfo, Thing};

use super::widgets::{dim, meter, pair, swatch};
use crate::desk::Desk;
use crate::session::{Session, number};
use crate::theme;
use crate::view::LEGEND;

const WIDTH: f32 = 176.0;
/// The most statuses, and the most resources, that are listed.
const LISTED: usize = 8;

/// The player's health, statuses and resources, less what the content hides.
pub fn hud(ui: &mut Ui, session: &Session, desk: &Desk) {
    ui.add_space(desk.hud_top);
    if let Some(player) = session.hero() {
        card(ui, &player, desk);
    } else if !desk.is_game && session.stage.run().is_some() && session.death().is_none() {
        theme::card().show(ui, |ui| ui.weak("Nothing here is tagged `player`. Drag to look around."));
    }
    if desk.outlines {
        theme::card().show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            ui.horizontal(|ui| LEGEND.into_iter().for_each(|(name, color)| swatch(ui, name, color)));
        });
    }
}

fn card(ui: &mut Ui, player: &Thing<'_>, desk: &Desk) {
    let has_health = player.health_bar() && player.health().is_some();
    let statuses = Vec::from_iter(player.statuses().into_iter().filter(|status| !status.hidden));
    // A game that hides the health has a HUD of its own, and shows a player what it wants to.
    let is_shown = |&(_, held): &(_, f64)| held > 0.0 && (player.health_bar() || !desk.is_game);
    let resources = Vec::from_iter(player.resources().filter(is_shown).take(LISTED));
    if !has_health && statuses.is_empty() && resources.is_empty() {
        return;
    }
    theme::card().show(ui, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 4.0;
        if has_health {
            health(ui, player);
        }
        statuses.iter().take(LISTED).for_each(|each| status(ui, each));
        if statuses.len() > LISTED {
            ui.weak(format!("and {} more", statuses.len() - LISTED));
        }
        if !resources.is_empty() && (has_health || !statuses.is_empty()) {
            ui.separator();
        }
        resources.iter().for_each(|(name, held)| pair(ui, dim(name.as_str()), number(*held)));
    });
}

pub fn health(ui: &mut Ui, thing: &Thing<'_>) {
    let (Some(health), Some(most)) = (thing.health(), thing.max_health()) else { return };
    let share = health / most;
    pair(ui, dim("Health"), format!("{} / {}", number(health), number(most)));
    let color = match share {
        0.5.. => theme::GOOD,
        0.25.. => theme::ACCENT,
        _ => theme::BAD,
    };
    meter(ui, share, 8.0, color);
}

pub fn status(ui: &mut Ui, status: &StatusInfo) {
    let color = status.tint.map_or(theme::INFO, |[red, green, blue, _]| {
        // Lightened, so that a dark tint can be read.
        Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, 0.2)
    });
    let name = match status.stacks {
        0 | 1 => status.name.to_string(),
        stacks => format!("{} ×{stacks}", status.name),
    };
    ui.add_space(2.0);
    let left = status.remaining.map_or("no end".into(), |left| format!("{left:.1} s"));
    pair(ui, RichText::new(name).color(color), dim(left));
    if let (Some(left), Some(whole)) = (status.remaining, status.duration) {
        meter(ui, left / whole, 3.0, color);
    }
}
