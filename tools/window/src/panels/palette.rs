use eframe::egui::{Align2, FontId, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};

use super::widgets::{field, header, section};
use crate::command::Command;
use crate::desk::{Brush, Desk};
use crate::session::Session;
use crate::theme;

const ROW: f32 = 38.0;

/// Every definition, by kind. The one that is chosen is placed or painted by a click in the world.
pub fn palette(ui: &mut Ui, session: &Session, desk: &mut Desk) {
    let Some(project) = session.project() else { return };
    if header(ui, "Palette", "palette") {
        desk.commands.push(Command::Palette);
    }
    field(ui, &mut desk.search, "Search", "Search by name or kind", f32::INFINITY);

    let search = desk.search.to_lowercase();
    let mut things: Vec<_> = project.things().collect();
    things.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
    let things = things
        .into_iter()
        .map(|def| (def.kind.as_str(), Brush::Thing(def.name.to_string()), Some(def.origin)));
    let has_map = session.stage.game().is_some_and(|game| game.bounds().is_some());
    let tiles = project.tiles().filter(|_| has_map).map(|name| ("tile", Brush::Tile(name.into()), None));
    let mut found: Vec<_> = things.chain(tiles).collect();
    found.retain(|(kind, brush, _)| {
        let name = brush.name().to_lowercase();
        search.split_whitespace().all(|word| kind.starts_with(word) || name.contains(word))
    });
    if found.is_empty() {
        ui.weak("No definition matches.");
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for kind in found.chunk_by(|a, b| a.0 == b.0) {
            section(ui, &format!("{}s", kind[0].0));
            for (_, brush, origin) in kind {
                let chosen = desk.brush.as_ref() == Some(brush);
                let mut response = row(ui, brush.name(), chosen);
                if ui.is_rect_visible(response.rect) {
                    let frame = Rect::from_min_size(response.rect.min + vec2(3.0, 3.0), vec2(32.0, 32.0));
                    ui.painter().rect_filled(frame, 4, theme::RAISED);
                    desk.canvas.portrait(ui.painter(), frame, desk.pictures.get(project, brush));
                }
                if let Some(origin) = origin {
                    response = response.on_hover_text(origin.to_string());
                }
                if response.clicked() {
                    desk.brush = (!chosen).then(|| brush.clone());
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
