use eframe::egui::{Align2, FontId, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};

use super::widgets::{field, header, section};
use crate::command::Command;
use crate::desk::Desk;
use crate::session::Session;
use crate::theme;

const ROW: f32 = 38.0;

/// Every definition, by kind. The one that is chosen is placed by a click in the world.
pub fn palette(ui: &mut Ui, session: &Session, desk: &mut Desk) {
    let Some(project) = session.project() else { return };
    if header(ui, "Palette", "palette") {
        desk.commands.push(Command::Palette);
    }
    field(ui, &mut desk.search, "Search", "Search by name or kind", f32::INFINITY);

    let search = desk.search.to_lowercase();
    let mut found: Vec<_> = project.things().collect();
    found.retain(|def| {
        let text = format!("{} {}", def.kind.as_str(), def.name.to_lowercase());
        search.split_whitespace().all(|word| text.contains(word))
    });
    found.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
    if found.is_empty() {
        ui.weak("No definition matches.");
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for kind in found.chunk_by(|a, b| a.kind == b.kind) {
            section(ui, &format!("{}s", kind[0].kind.as_str()));
            for def in kind {
                let chosen = desk.brush.as_deref() == Some(&def.name);
                let response = row(ui, &def.name, chosen);
                if ui.is_rect_visible(response.rect) {
                    let frame = Rect::from_min_size(response.rect.min + vec2(3.0, 3.0), vec2(32.0, 32.0));
                    ui.painter().rect_filled(frame, 4, theme::RAISED);
                    desk.canvas.portrait(ui.painter(), frame, desk.pictures.get(project, &def.name));
                }
                if response.on_hover_text(def.origin.to_string()).clicked() {
                    desk.brush = (!chosen).then(|| def.name.to_string());
                }
            }
        }
    });
}

fn row(ui: &mut Ui, name: &str, chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, chosen, name));
    if ui.is_rect_visible(rect) {
        if chosen || response.hovered() || response.has_focus() {
            ui.painter().rect_filled(
                rect,
                5,
                if chosen { ui.visuals().selection.bg_fill } else { theme::HOVERED },
            );
        }
        let (at, color) =
            (rect.left_center() + vec2(44.0, 0.0), if chosen { theme::ACCENT } else { theme::TEXT });
        ui.painter_at(rect).text(at, Align2::LEFT_CENTER, name, FontId::proportional(13.5), color);
    }
    response
}
