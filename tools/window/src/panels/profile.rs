use eframe::egui::{Grid, RichText, Ui};
use trapline::{Game, TICKS_PER_SECOND};

use super::widgets::{clipped, dim, header, meter};
use crate::desk::Desk;
use crate::theme;

const LISTED: usize = 12;

/// Time by script and hook since the card was opened.
pub fn profile(ui: &mut Ui, game: &Game, desk: &mut Desk) {
    game.set_profiling(desk.profile);
    if !desk.profile {
        return;
    }
    let profile = game.profile();
    let total: f64 = profile.functions.iter().map(|cost| profile.ms_a_tick(cost)).sum::<f64>().abs();
    theme::card().show(ui, |ui| {
        ui.set_width(380.0);
        desk.profile = !header(ui, RichText::new("Time in scripts"), "profile");
        let tick = 1e3 / f64::from(TICKS_PER_SECOND);
        meter(ui, total / tick, 4.0, if total < tick / 2.0 { theme::GOOD } else { theme::ACCENT });
        ui.label(dim(format!("{total:.3} ms of a tick's {tick:.1}, over {} ticks", profile.ticks)));
        ui.spacing_mut().interact_size.y = 0.0;
        Grid::new("profile").num_columns(4).show(ui, |ui| {
            for title in ["Script", "Function", "Calls", "ms a tick"] {
                ui.label(dim(title));
            }
            ui.end_row();
            for cost in profile.functions.iter().take(LISTED) {
                ui.label(clipped(cost.script.trim_start_matches("scripts/"), 26));
                ui.label(clipped(&cost.function, 18));
                ui.label(cost.calls.to_string());
                ui.label(format!("{:.3}", profile.ms_a_tick(cost)));
                ui.end_row();
            }
        });
    });
}
