use eframe::egui::{Context, Frame, Id, Key, Margin, Modal, RichText, Stroke, StrokeKind, Ui};

use super::widgets::{clipped, field, header, primary, section};
use crate::command::{Binding, FILES, PLAY, TIME, WORKBENCH};
use crate::controls::keys_of;
use crate::desk::Desk;
use crate::quit::{self, Quitting};
use crate::session::folder::test_file;
use crate::session::keep::BUILT_IN;
use crate::session::{Session, count};
use crate::theme;

const LISTED_LEVELS: usize = 8;
const MOUSE: [(&str, &str); 5] = [
    ("Click", "Inspect, or place"),
    ("Drag", "Move a thing or the view"),
    ("Shift", "Off the grid"),
    ("Right-click", "Stop placing"),
    ("Wheel", "Zoom"),
];

pub fn dialogs(ctx: &Context, session: &mut Session, desk: &mut Desk) {
    if desk.help {
        let help = Modal::new(Id::unique("help")).frame(theme::dialog()).show(ctx, |ui| help(ui, desk));
        desk.help = !help.inner && !help.backdrop_response.clicked();
    }
    if desk.naming.is_some() {
        let dialog = Modal::new(Id::unique("test"))
            .frame(theme::dialog())
            .show(ctx, |ui| name_test(ui, session, desk));
        if dialog.inner || dialog.should_close() {
            desk.naming = None;
        }
    }
    if desk.quitting.is_asking() {
        let dialog = Modal::new(Id::unique("quit")).frame(theme::dialog());
        if dialog.show(ctx, |ui| ask_to_save(ui, session, desk)).should_close() {
            quit::cancel(desk);
        }
    }
}

fn ask_to_save(ui: &mut Ui, session: &mut Session, desk: &mut Desk) {
    ui.set_width(400.0);
    ui.heading("Save your changes before quitting?");
    let unsaved = session.unsaved();
    for (level, changes) in unsaved.iter().take(LISTED_LEVELS) {
        ui.label(format!("{}: {}", clipped(level, 40), count(changes.len(), "unsaved change")));
    }
    if unsaved.len() > LISTED_LEVELS {
        ui.label(format!("and {}", count(unsaved.len() - LISTED_LEVELS, "more level")));
    }
    let can_save = session.folder.is_some();
    if let Quitting::Asking(Some(refusal)) = &desk.quitting {
        ui.colored_label(theme::BAD, clipped(refusal, 400));
    } else if !can_save {
        ui.weak(BUILT_IN);
    }
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        let save = ui.add_enabled(can_save, primary("Save and quit"));
        let (discard, cancel) = (ui.button("Quit without saving"), ui.button("Cancel"));
        // Enter must never be the answer that loses work.
        if ui.memory(|memory| memory.focused().is_none()) {
            if can_save { &save } else { &cancel }.request_focus();
        }
        if let Some(focused) = [&save, &discard, &cancel].into_iter().find(|button| button.has_focus()) {
            ui.painter().rect_stroke(
                focused.rect.expand(1.0),
                6,
                Stroke::new(1.5, theme::TEXT),
                StrokeKind::Outside,
            );
        }
        if save.clicked() {
            session.seek(u64::MAX);
            match session.save_to_level() {
                Ok(()) => quit::confirm(ui.ctx(), desk),
                Err(refusal) => desk.quitting = Quitting::Asking(Some(refusal)),
            }
        } else if discard.clicked() {
            quit::confirm(ui.ctx(), desk);
        } else if cancel.clicked() {
            quit::cancel(desk);
        }
    });
}

/// Returns whether it was closed.
fn help(ui: &mut Ui, desk: &Desk) -> bool {
    ui.set_width(850.0);
    let closed = header(ui, "Keys", "help");
    ui.weak("Save a file in content/ or scripts/, and the running game changes.");
    let actions = desk.controls.actions.iter().filter(|action| !action.keys.is_empty());
    let actions = Vec::from_iter(actions.map(|action| format!("{}: {}", keys_of(action), action.name)));
    if !actions.is_empty() {
        ui.colored_label(theme::ACCENT, clipped(&actions.join("    "), 300));
        ui.label("While the game plays, its keys win over those below. To reach one of those, pause first or hold Alt.");
    }
    let keys = |bindings: &'static [Binding]| bindings.iter().map(|binding| (binding.keys, binding.meaning));
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.columns_const(|[first, second, third]| {
        group(first, "Play", [("WASD, arrows", "Walk")].into_iter().chain(keys(PLAY)));
        group(first, "Mouse", MOUSE.into_iter());
        group(second, "Time", keys(TIME));
        group(third, "Workbench", keys(WORKBENCH));
        group(third, "Files", keys(FILES));
    });
    closed
}

fn group(ui: &mut Ui, title: &str, rows: impl Iterator<Item = (&'static str, &'static str)>) {
    section(ui, title);
    ui.spacing_mut().interact_size.y = 18.0;
    for (keys, meaning) in rows {
        ui.horizontal(|ui| {
            let cap = Frame::new().fill(theme::RAISED).corner_radius(4).inner_margin(Margin::symmetric(6, 0));
            let cap = cap.show(ui, |ui| ui.label(RichText::new(keys).monospace().color(theme::ACCENT)));
            ui.add_space((96.0 - cap.response.rect.width()).max(0.0));
            ui.label(meaning);
        });
    }
}

/// Returns whether it is done with.
fn name_test(ui: &mut Ui, session: &mut Session, desk: &mut Desk) -> bool {
    let Some(naming) = &mut desk.naming else { return true };
    ui.set_width(400.0);
    ui.heading("Save as test");
    ui.weak("Writes this run as a scenario that passes now, and fails when the behaviour changes.");
    ui.add_space(4.0);
    let typed = field(ui, &mut naming.name, "Name", "What it shows, such as: fire deals 10", f32::INFINITY);
    if typed.changed() {
        naming.refusal = None;
    }
    let entered = typed.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        typed.request_focus();
    }
    let name = naming.name.trim().to_owned();
    match &naming.refusal {
        Some(refusal) => ui.colored_label(theme::BAD, refusal),
        None if name.is_empty() => ui.weak("It is written into tests/."),
        None => ui.weak(test_file(&name)),
    };
    ui.add_space(4.0);
    let buttons = |ui: &mut Ui| {
        (ui.add_enabled(!name.is_empty(), primary("Save")).clicked(), ui.button("Cancel").clicked())
    };
    let (saved, cancelled) = ui.horizontal(buttons).inner;
    if (saved || entered) && !name.is_empty() {
        naming.refusal = session.save_as_test(&name).err();
        return naming.refusal.is_none();
    }
    cancelled
}
