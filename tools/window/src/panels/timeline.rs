use eframe::egui::{ComboBox, RichText, Sides, Ui};

use super::track::{LANES, track};
use super::widgets::{Icon, ask, dim, icon, primary, swatch, time, toggle};
use crate::command::Command;
use crate::desk::Desk;
use crate::session::Session;
use crate::session::clock::{Pace, SPEEDS};
use crate::session::run::REDO_SECONDS;
use crate::theme;

pub fn timeline(ui: &mut Ui, session: &mut Session, desk: &mut Desk) {
    ui.horizontal(|ui| {
        transport(ui, session, desk);
        Sides::new().show(ui, |_| {}, |ui| redo_controls(ui, session, desk));
    });
    track(ui, session);
}

fn transport(ui: &mut Ui, session: &mut Session, desk: &mut Desk) {
    let (picture, name) = if session.clock.running() { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
    ask(icon(ui, Icon::StepBack, "One tick back"), desk, Command::StepBack);
    ask(icon(ui, picture, name), desk, Command::Pause);
    ask(icon(ui, Icon::StepOn, "One tick on"), desk, Command::StepOn);
    let speed = &mut session.clock.speed;
    let picker =
        ComboBox::from_id_salt("speed").width(68.0).selected_text(format!("{speed}×")).show_ui(ui, |ui| {
            for choice in SPEEDS {
                ui.selectable_value(speed, choice, format!("{choice}×"));
            }
        });
    picker.response.accessible_name("Speed");

    let stage = &session.stage;
    ui.add_space(6.0);
    ui.label(RichText::new(time(stage.tick())).monospace().size(13.0));
    ui.label(dim(format!("tick {:<6}", stage.tick())).monospace());
    let rewound = stage.run().is_some_and(|run| run.in_past());
    let (state, color) = match session.clock.pace {
        Pace::Running if rewound => ("Replaying", theme::INFO),
        Pace::Running if stage.run().is_some() => ("Live", theme::GOOD),
        Pace::Running => ("Playing", theme::GOOD),
        _ if rewound => ("Rewound", theme::INFO),
        Pace::Waiting if stage.run().is_some() => ("Paused: walk to go on", theme::ACCENT),
        Pace::Waiting => ("Finished", theme::DIM),
        Pace::Paused => ("Paused", theme::ACCENT),
    };
    ui.colored_label(color, state);
    if rewound {
        ask(ui.add(primary("Play on from here")), desk, Command::PlayFromHere);
        let has_later = stage.run().is_some_and(|run| run.edits.has_later(stage.tick()));
        let hint = "Play on, and take back what was placed, moved, deleted or painted after this tick";
        if has_later && ui.button("Undo later changes").on_hover_text(hint).clicked() {
            session.undo_later_changes();
        }
    }
}

fn redo_controls(ui: &mut Ui, session: &Session, desk: &mut Desk) {
    if let Some(run) = session.stage.run() {
        let mut on = session.redo_on_save;
        ask(ui.checkbox(&mut on, "Redo on save"), desk, Command::RedoOnSave);
        if session.redo_on_save || run.mark.is_some() {
            let from =
                run.mark.map_or(format!("Last {REDO_SECONDS} s"), |mark| format!("From {}", time(mark)));
            toggle(ui, desk, &from, run.mark.is_some(), Command::Mark);
        }
        ui.add_space(10.0);
    }
    if ui.available_width() > 200.0 {
        LANES.into_iter().rev().for_each(|(_, name, color)| swatch(ui, name, color));
    }
}
