//! Notices, captions, and how a run or a scenario ended.

use eframe::egui::{Align, Color32, Label, Layout, Rect, RichText, ScrollArea, Stroke, Ui};
use trapline::Action;

use super::widgets::{button, clipped, dim, pair, primary, time};
use crate::command::Command;
use crate::controls::keys_of;
use crate::desk::{Brush, Desk};
use crate::session::clock::ticks;
use crate::session::notices::Tone;
use crate::session::showing::Showing;
use crate::session::stage::Stage;
use crate::session::{Death, Session, emits, number};
use crate::theme;

/// Seconds before a death that "Rewind" goes back to.
const REWIND: u32 = 3;
/// Seconds of play for which the first keys show.
const WELCOME: u32 = 6;

pub fn notices(ui: &mut Ui, screen: Rect, session: &Session) {
    ui.set_width((screen.width() * 0.4).min(380.0));
    ui.with_layout(Layout::top_down(Align::Max), |ui| {
        for notice in session.notices.all() {
            let color = if notice.tone == Tone::Good { theme::GOOD } else { theme::BAD };
            ui.scope(|ui| {
                ui.set_opacity((notice.seconds_left as f32 * 3.0).min(1.0));
                let card = theme::card().stroke(Stroke::new(1.0, color.gamma_multiply(0.6)));
                card.show(ui, |ui| ui.add(Label::new(clipped(&notice.text, 400)).wrap().halign(Align::Min)));
            });
        }
    });
}

pub fn captions(ui: &mut Ui, screen: Rect, session: &Session, desk: &Desk) {
    let mut lines = emits::captions(&session.stage);
    let is_new = session.games == 1 && *session.stage.span().end() < ticks(WELCOME);
    if let Some(brush) = &desk.brush {
        lines.push(match brush {
            Brush::Thing(name) => format!("Click to place {name}. Shift: off the grid. Esc: stop."),
            Brush::Tile(name) => format!("Click or drag to paint {name}. Esc: stop."),
        });
    } else if !desk.camera.following {
        lines.push("F follows the player again".into());
    } else if is_new
        && session.trouble.reports().next().is_none()
        && session.clock.running()
        && session.stage.run().is_some()
    {
        let actions = desk.controls.actions.iter().filter(|action| !action.keys.is_empty());
        lines.push(
            match actions.map(|it| format!("{}: {}. ", keys_of(it), it.name)).take(3).collect::<String>() {
                none if none.is_empty() => {
                    "WASD or the arrows walk. Click a thing to inspect it. H for help.".into()
                }
                keys => format!("WASD: walk. {keys}P: pause and inspect. H: help."),
            },
        );
    }
    ui.set_width(screen.width().min(520.0));
    ui.vertical_centered(|ui| {
        for line in lines {
            let text = RichText::new(format!("  {}  ", clipped(&line, 160))).line_height(Some(22.0));
            ui.label(text.color(Color32::WHITE).background_color(theme::VOID.gamma_multiply(0.85)));
        }
    });
    ui.add_space(desk.hud_bottom);
}

pub fn ending(ui: &mut Ui, screen: Rect, session: &mut Session, desk: &mut Desk) {
    if let Stage::Test(showing) = &session.stage {
        outcome(ui, screen, showing, session.stage.at_end());
    } else if let Some(death) = session.death() {
        dead(ui, &death, session, desk);
    }
}

fn dead(ui: &mut Ui, death: &Death, session: &mut Session, desk: &mut Desk) {
    theme::card().inner_margin(16).stroke(Stroke::new(1.0, theme::BAD)).show(ui, |ui| {
        ui.label(RichText::new("You died").size(22.0).color(theme::BAD));
        let killer = death.killer.map(|killer| format!(", killed by {}", session.journal.name(killer)));
        ui.weak(format!("At {}{}", time(death.tick), killer.unwrap_or_default()));
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            if ui.add(primary(&format!("Rewind {REWIND} s"))).clicked() {
                session.seek(death.tick.saturating_sub(ticks(REWIND)));
            }
            let remains = session.stage.game().is_some_and(|game| game.thing(death.thing).is_some());
            if remains && ui.button("Revive").clicked() {
                session.act(Action::Revive { thing: death.thing });
            }
            button(ui, desk, "Restart", Command::Restart);
        });
    });
}

fn outcome(ui: &mut Ui, screen: Rect, showing: &Showing, finished: bool) {
    let (outcome, scenario) = (&showing.outcome, showing.scenario());
    let (verdict, color) = match (finished, outcome.passed) {
        (false, _) => ("Running", theme::DIM),
        (true, true) => ("Passed", theme::GOOD),
        (true, false) => ("Failed", theme::BAD),
    };
    theme::card().stroke(Stroke::new(1.0, color.gamma_multiply(0.7))).show(ui, |ui| {
        let widest = if finished && !outcome.passed { 640.0 } else { 420.0 };
        ui.set_width((screen.width() - 440.0).clamp(260.0, widest));
        pair(
            ui,
            RichText::new(scenario.name.as_str()).size(15.0),
            RichText::new(verdict).size(15.0).color(color),
        );
        ui.label(dim(format!("{}:{}, seed {}", scenario.file, scenario.line, outcome.seed)).small());
        if !finished {
            return;
        }
        for (name, figure) in outcome.measures.iter().take(8) {
            pair(ui, dim(name.as_str()), number(*figure));
        }
        if !outcome.passed {
            let height = screen.height() * 0.35;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                ui.add(
                    Label::new(RichText::new(clipped(&outcome.message, 4000)).monospace()).selectable(true),
                );
            });
        }
    });
}
