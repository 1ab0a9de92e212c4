use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{Color32, FontId, Label, RichText, ScrollArea, Sense, Sides, Ui};
use trapline::{Event, EventKind};

use super::widgets::{Icon, clipped, field, icon, time};
use crate::desk::Desk;
use crate::session::{Session, count};
use crate::theme;

const ROW: f32 = 15.0;

/// The events up to the tick that shows. A click on one goes to its tick.
pub fn log(ui: &mut Ui, session: &mut Session, desk: &mut Desk) {
    session.journal.set_filter(&desk.filter, &session.stage);
    let (events, now) = (session.stage.events(), session.stage.tick());
    let rows = &session.journal.rows;
    let rows = &rows[..rows.partition_point(|&index| events[index].tick <= now)];

    let title = |ui: &mut Ui| {
        ui.label(RichText::new("Events").size(15.0));
        ui.add_space(6.0);
        field(ui, &mut desk.filter, "Filter", "Filter, such as: player -skipped", 240.0);
        ui.weak(count(rows.len(), "event"));
    };
    desk.log = !Sides::new().show(ui, title, |ui| icon(ui, Icon::Close, "Close log").clicked()).1;

    let mut wanted = None;
    ui.spacing_mut().item_spacing.y = 1.0;
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
        ui,
        ROW,
        rows.len(),
        |ui, shown| {
            for event in rows[shown].iter().map(|&index| &events[index]) {
                let mut line = LayoutJob::default();
                let mut add = |text: String, color: Color32| {
                    line.append(
                        &text,
                        0.0,
                        TextFormat {
                            line_height: Some(ROW),
                            ..TextFormat::simple(FontId::monospace(11.5), color)
                        },
                    );
                };
                add(format!("{}  ", time(event.tick)), theme::DIM);
                add(format!("{:<17}", event.name()), color(event));
                add(clipped(&session.journal.details(event), 300), theme::TEXT);
                if ui.add(Label::new(line).truncate().sense(Sense::click())).clicked() {
                    wanted = Some(event.tick);
                }
            }
        },
    );
    if let Some(tick) = wanted {
        session.seek(tick);
    }
}

fn color(event: &Event) -> Color32 {
    use EventKind::*;
    match event.kind {
        Damaged { .. } | Died { .. } | ScriptError { .. } | ReloadFailed { .. } => theme::BAD,
        Triggered { .. } | Signal { .. } | Warning { .. } => theme::ACCENT,
        Healed { .. } | Revived { .. } | Harvested { .. } => theme::GOOD,
        StatusApplied { .. } | StatusEnded { .. } | StatusRefused { .. } => theme::GHOST,
        Reloaded { .. } | LevelLoaded { .. } | Log { .. } | Emit { .. } => theme::INFO,
        _ => theme::DIM,
    }
}
