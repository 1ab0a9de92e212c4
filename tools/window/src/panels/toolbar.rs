use eframe::egui::{Button, ComboBox, RichText, Sides, Ui};

use super::widgets::{ask, button, clipped, primary, toggle};
use crate::command::{Command, FILES};
use crate::desk::Desk;
use crate::session::folder::SAVES;
use crate::session::keep::BUILT_IN;
use crate::session::stage::Stage;
use crate::session::{Session, count};
use crate::theme;

const LISTED_SAVES: usize = 12;

pub fn toolbar(ui: &mut Ui, session: &mut Session, desk: &mut Desk) {
    let (showing, playing) = (session.stage.game().is_some(), session.stage.run().is_some());
    let toggles = [
        ("Help", desk.help, true, Command::Help),
        ("Wires", desk.wires, showing, Command::Wires),
        ("Outlines", desk.outlines, showing, Command::Outlines),
        ("Log", desk.log, showing, Command::Log),
        ("Inspector", desk.inspector, showing, Command::Inspector),
        ("Palette", desk.palette, playing, Command::Palette),
    ];
    ui.horizontal(|ui| {
        ui.label(RichText::new("Trapline").size(16.0).color(theme::ACCENT));
        ui.add_space(10.0);
        if playing {
            levels(ui, session);
            button(ui, desk, "Restart", Command::Restart);
            button(ui, desk, "Rearm", Command::Rearm);
            ui.menu_button("File", |ui| files(ui, session, desk));
            unsaved(ui, session, desk);
        } else {
            scenarios(ui, session);
        }
        Sides::new().show(
            ui,
            |_| {},
            |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for (text, on, _, command) in toggles.into_iter().filter(|&(_, _, offered, _)| offered) {
                    toggle(ui, desk, text, on, command);
                }
            },
        );
    });
}

fn levels(ui: &mut Ui, session: &mut Session) {
    let (Some(project), Some(game)) = (session.project(), session.stage.game()) else { return };
    let (mut chosen, unsaved) = (None, session.unsaved());
    let picker = ComboBox::from_id_salt("level").width(120.0).height(400.0).truncate();
    let picker = picker.selected_text(game.level().unwrap_or("no level")).show_ui(ui, |ui| {
        for level in project.levels() {
            let text = if unsaved.contains_key(level) { format!("{level} (unsaved)") } else { level.into() };
            if ui.selectable_label(game.level() == Some(level), text).clicked() {
                chosen = Some(level.to_owned());
            }
        }
    });
    picker.response.accessible_name("Level");
    if let Some(level) = chosen {
        session.start(Some(&level));
    }
}

fn scenarios(ui: &mut Ui, session: &mut Session) {
    let Stage::Test(showing) = &session.stage else { return };
    let mut chosen = None;
    let picker = ComboBox::from_id_salt("scenario").width(380.0).height(400.0).truncate();
    let picker = picker.selected_text(clipped(&showing.scenario().name, 60)).show_ui(ui, |ui| {
        for (index, scenario) in showing.scenarios.iter().enumerate() {
            if ui.selectable_label(index == showing.chosen, scenario.name.as_str()).clicked() {
                chosen = Some(index);
            }
        }
    });
    picker.response.accessible_name("Scenario");
    ui.weak(format!("{} of {}", showing.chosen + 1, showing.scenarios.len()));
    if let Some(index) = chosen {
        session.show_scenario(index);
    }
}

fn files(ui: &mut Ui, session: &mut Session, desk: &mut Desk) {
    ui.set_width(230.0);
    let Some(folder) = &session.folder else {
        ui.weak(BUILT_IN);
        return;
    };
    for binding in FILES {
        if ui.add(Button::new(binding.meaning).shortcut_text(binding.keys)).clicked() {
            desk.commands.push(binding.command);
        }
    }
    let saves = folder.list(SAVES);
    if !saves.is_empty() {
        ui.separator();
    }
    for save in saves.into_iter().take(LISTED_SAVES) {
        if ui.button(format!("Load {save}")).clicked() {
            session.load_world(Some(save));
        }
    }
}

fn unsaved(ui: &mut Ui, session: &mut Session, desk: &mut Desk) {
    let Some(run) = session.stage.run() else { return };
    let levels = session.unsaved();
    let here = run.game().level().is_some_and(|level| levels.contains_key(level));
    let target = match (levels.len(), here) {
        (0, _) => return,
        (1, true) => "level".into(),
        (1, false) => "another level".into(),
        (many, _) => count(many, "level"),
    };
    let changes = count(levels.values().map(Vec::len).sum(), "change");
    ui.add_space(10.0);
    ask(ui.add(primary(&format!("Save {changes} to {target}"))), desk, Command::SaveToLevel);
    if here && ui.button("Discard").on_hover_text("Restart this level as its file has it").clicked() {
        session.discard_changes();
    }
}
