//! Small parts that several panels share.

use eframe::egui::{
    Button, Color32, Label, Response, RichText, Role, Sense, Shape, Sides, Stroke, TextEdit, Ui, WidgetInfo,
    vec2,
};
use trapline::Origin;

use crate::command::Command;
use crate::desk::Desk;
use crate::session::clock::seconds;
use crate::theme;

pub fn button(ui: &mut Ui, desk: &mut Desk, text: &str, command: Command) {
    ask(ui.button(text), desk, command);
}

pub fn toggle(ui: &mut Ui, desk: &mut Desk, text: &str, on: bool, command: Command) {
    ask(ui.add(Button::selectable(on, text)), desk, command);
}

/// The button that the designer most likely wants.
pub fn primary(text: &str) -> Button<'_> {
    Button::new(RichText::new(text).color(theme::VOID)).fill(theme::ACCENT)
}

/// Makes a click on `response` ask for `command`.
pub fn ask(response: Response, desk: &mut Desk, command: Command) {
    if response.on_hover_text(command.tooltip()).clicked() {
        desk.commands.push(command);
    }
}

/// Pictures that are drawn, so that they need no font.
#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    StepBack,
    StepOn,
    Close,
}

pub fn icon(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(28.0, 24.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let (look, painter) = (ui.style().interact(&response), ui.painter());
    if response.hovered() || !matches!(icon, Icon::Close) {
        painter.rect_filled(rect, look.corner_radius, look.bg_fill);
    }
    let color = look.fg_stroke.color;
    let at = |x: f32, y: f32| rect.center() + vec2(x, y);
    let bar = |x: f32, width: f32| painter.line_segment([at(x, -5.0), at(x, 5.0)], Stroke::new(width, color));
    let arrow = |base: f32, tip: f32| {
        painter.add(Shape::convex_polygon(
            vec![at(base, -5.5), at(tip, 0.0), at(base, 5.5)],
            color,
            Stroke::NONE,
        ))
    };
    match icon {
        Icon::Play => _ = arrow(-4.0, 6.0),
        Icon::Pause => _ = [bar(-3.0, 3.0), bar(3.0, 3.0)],
        Icon::StepBack => _ = [arrow(5.0, -3.0), bar(-4.0, 2.0)],
        Icon::StepOn => _ = [arrow(-5.0, 3.0), bar(4.0, 2.0)],
        Icon::Close => {
            _ = [-4.0, 4.0]
                .map(|y| painter.line_segment([at(-4.0, y), at(4.0, -y)], Stroke::new(1.3, theme::DIM)))
        }
    }
    response
}

/// A title with a button that closes what it heads. Returns whether that was clicked.
pub fn header(ui: &mut Ui, title: impl Into<RichText>, what: &str) -> bool {
    let title = Label::new(title.into().size(15.0)).truncate();
    let close = |ui: &mut Ui| icon(ui, Icon::Close, &format!("Close {what}")).clicked();
    Sides::new().shrink_left().show(ui, |ui| ui.add(title), close).1
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(title.to_uppercase()).size(10.5).extra_letter_spacing(0.8).color(theme::DIM));
}

/// One line with `left` at its start and `right` at its end.
pub fn pair(ui: &mut Ui, left: impl Into<RichText>, right: impl Into<RichText>) {
    let (left, right) = (Label::new(left.into()).truncate(), right.into());
    Sides::new().height(16.0).shrink_left().show(ui, |ui| ui.add(left), |ui| ui.label(right));
}

/// A bar that is `share` full.
pub fn meter(ui: &mut Ui, share: f64, height: f32, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    ui.painter().rect_filled(rect, height / 2.0, theme::VOID);
    if share > 0.0 {
        let full = rect.with_max_x(rect.left() + rect.width() * share.min(1.0) as f32);
        ui.painter().rect_filled(full, height / 2.0, color);
    }
}

/// A dot of `color` and what it stands for.
pub fn swatch(ui: &mut Ui, text: &str, color: Color32) {
    let galley =
        ui.painter().layout_no_wrap(text.into(), eframe::egui::FontId::proportional(11.5), theme::DIM);
    let (rect, response) = ui.allocate_exact_size(galley.size() + vec2(15.0, 0.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    ui.painter().circle_filled(rect.left_center() + vec2(4.0, 0.0), 3.0, color);
    ui.painter().galley(rect.min + vec2(11.0, 0.0), galley, theme::DIM);
}

pub fn field(ui: &mut Ui, text: &mut String, name: &str, hint: &str, width: f32) -> Response {
    let edit =
        TextEdit::singleline(text).hint_text(hint.to_owned()).desired_width(width).margin(vec2(7.0, 4.0));
    ui.add(edit).accessible_name(name)
}

/// A file and line, which a click copies.
pub fn origin(ui: &mut Ui, origin: &Origin) {
    let text = RichText::new(origin.to_string()).small().color(theme::INFO);
    if ui.add(Label::new(text).truncate().sense(Sense::click())).on_hover_text("Click to copy").clicked() {
        ui.ctx().copy_text(origin.to_string());
    }
}

pub fn dim(text: impl Into<String>) -> RichText {
    RichText::new(text).color(theme::DIM)
}

/// Such as `1:04.25`.
pub fn time(tick: u64) -> String {
    let seconds = seconds(tick);
    format!("{}:{:05.2}", (seconds / 60.0).floor(), seconds % 60.0)
}

/// At most `limit` characters of `text`, so that a huge value cannot stall the drawing.
pub fn clipped(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
