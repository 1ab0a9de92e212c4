use eframe::egui::{Button, Color32, Label, Rect, RichText, ScrollArea, Stroke, Ui};

use super::widgets::{clipped, header};
use crate::desk::Desk;
use crate::session::trouble::Trouble;
use crate::session::{Session, count};
use crate::theme;

/// `trapline check` lists the rest.
const LISTED: usize = 30;

/// Errors and warnings, over the game that plays on.
pub fn problems(ui: &mut Ui, screen: Rect, session: &Session, desk: &mut Desk) {
    let trouble = &session.trouble;
    let Some((tally, color)) = tally(trouble) else { return };
    let stroke = Stroke::new(1.0, color.gamma_multiply(0.7));
    if !desk.problems {
        let chip = Button::new(RichText::new(tally).color(color)).fill(theme::PANEL).stroke(stroke);
        desk.problems = ui.add(chip).clicked();
        return;
    }
    theme::card().stroke(stroke).show(ui, |ui| {
        ui.set_width((screen.width() - 26.0).min(660.0));
        let title = match trouble.refused.is_empty() {
            true => tally,
            false => format!("Not reloaded: {tally}. The last good version plays on."),
        };
        desk.problems = !header(ui, RichText::new(title).color(color), "problems");
        list(ui, trouble, screen.height() * 0.3);
    });
}

/// In place of the game, until the project loads.
pub fn waiting(ui: &mut Ui, screen: Rect, session: &Session) {
    let Some((tally, color)) = tally(&session.trouble) else { return };
    theme::dialog().show(ui, |ui| {
        ui.set_width((screen.width() - 46.0).min(820.0));
        ui.label(RichText::new(format!("The project has {tally}")).heading().color(color));
        ui.weak(match session.folder {
            Some(_) => "The game starts as soon as you save files that load.",
            None => "Take out any pack that you have added, or get a fresh copy of the game.",
        });
        ui.add_space(6.0);
        list(ui, &session.trouble, screen.height() - 140.0);
    });
}

fn tally(trouble: &Trouble) -> Option<(String, Color32)> {
    let errors = trouble.reports().filter(|report| report.is_error).count();
    match (errors, trouble.reports().count() - errors) {
        (0, 0) => None,
        (0, warnings) => Some((count(warnings, "warning"), theme::ACCENT)),
        (errors, 0) => Some((count(errors, "error"), theme::BAD)),
        (errors, warnings) => {
            Some((format!("{} and {}", count(errors, "error"), count(warnings, "warning")), theme::BAD))
        }
    }
}

fn list(ui: &mut Ui, trouble: &Trouble, height: f32) {
    ScrollArea::both().max_height(height).min_scrolled_height(height).auto_shrink([false, true]).show(
        ui,
        |ui| {
            let width = ui.available_width();
            for report in trouble.reports().take(LISTED) {
                let (cause, source) = report.text.split_once('\n').unwrap_or((&report.text, ""));
                let color = if report.is_error { theme::BAD } else { theme::ACCENT };
                ui.scope(|ui| {
                    ui.set_max_width(width);
                    ui.add(
                        Label::new(RichText::new(clipped(cause, 1000)).monospace().color(color))
                            .wrap()
                            .selectable(true),
                    );
                });
                // Source lines do not wrap, or the caret would point at the wrong place.
                ui.add(
                    Label::new(RichText::new(clipped(source, 4000)).monospace()).extend().selectable(true),
                );
            }
            if trouble.reports().count() > LISTED {
                ui.weak("`trapline check` lists them all.");
            }
        },
    );
}
