use eframe::egui::{self, CentralPanel, Context, Event, Frame, Panel, Popup, Ui};
use trapline::TICKS_PER_SECOND;

use crate::command::{self, Command};
use crate::controls::Share;
use crate::desk::{Desk, Naming};
use crate::session::Session;
use crate::session::keep::BUILT_IN;
use crate::session::run::Run;
use crate::sound::Speaker;
use crate::{panels, quit, theme, view};

/// The whole window: it lays out the panels, and carries out what keys and buttons ask for.
pub struct Workbench {
    pub session: Session,
    pub desk: Desk,
    pub speaker: Speaker,
}

impl Workbench {
    pub fn new(session: Session) -> Self {
        Self { session, desk: Desk::default(), speaker: Speaker::default() }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let seconds = f64::from(ui.input(|input| input.stable_dt));
        self.read_keys(ui.ctx());
        self.session.advance(seconds);
        self.desk.catch_up(&self.session);
        self.lay_out(ui, seconds);

        let asked = std::mem::take(&mut self.desk.commands);
        asked.iter().for_each(|&command| self.carry_out(command, ui.ctx()));
        let (ear, volume) = (self.desk.ear(&self.session), f64::from(!self.desk.muted));
        let with_music = self.session.clock.running();
        self.speaker.follow(&mut self.session, ear, volume, with_music);
        let playing = self.session.clock.running() && self.session.stage.game().is_some();
        if playing
            || !asked.is_empty()
            || self.desk.camera.gliding()
            || !self.session.notices.all().is_empty()
        {
            ui.ctx().request_repaint();
        }
    }

    fn lay_out(&mut self, ui: &mut Ui, seconds: f64) {
        let Self { session, desk, .. } = self;
        let side = |panel: Panel, size: f32| {
            panel.frame(theme::panel()).default_size(size).size_range(180.0..=560.0)
        };
        Panel::top("toolbar").frame(theme::panel()).show(ui, |ui| panels::toolbar(ui, session, desk));
        if session.stage.game().is_some() {
            Panel::bottom("timeline")
                .frame(theme::panel())
                .show(ui, |ui| panels::timeline(ui, session, desk));
            if desk.inspector {
                side(Panel::right("inspector"), 280.0).show(ui, |ui| panels::inspector(ui, session, desk));
            }
            if desk.palette && session.stage.run().is_some() {
                side(Panel::left("palette"), 210.0).show(ui, |ui| panels::palette(ui, session, desk));
            }
            if desk.log {
                let log = Panel::bottom("log").frame(theme::panel()).resizable(true);
                log.default_size(170.0)
                    .size_range(110.0..=420.0)
                    .show(ui, |ui| panels::log(ui, session, desk));
            }
        }
        CentralPanel::no_frame().frame(Frame::new().fill(theme::VOID)).show(ui, |ui| {
            let screen = ui.max_rect();
            view::world(ui, session, desk, seconds);
            panels::cards(ui.ctx(), screen, session, desk);
        });
        panels::dialogs(ui.ctx(), session, desk);
    }

    fn read_keys(&mut self, ctx: &Context) {
        let typing = ctx.text_edit_focused()
            || self.desk.naming.is_some()
            || self.desk.quitting.is_asking()
            || Popup::is_any_open(ctx);
        let is_live =
            self.session.clock.running() && self.session.stage.run().is_some_and(|run| !run.in_past());
        let share = match is_live && !self.desk.help {
            _ if typing => Share::Nothing,
            false => Share::Walking,
            true if self.desk.brush.is_some() || self.desk.carried.is_some() => Share::Keys,
            true => Share::KeysAndMouse,
        };
        self.desk.controls.read(ctx, &mut self.session, share);
        let commands = ctx.input(command::pressed);
        if ctx.input(|input| input.events.contains(&Event::WindowFocused(false))) {
            self.session.look_away();
        }
        // Space and Enter press a button that Tab has reached.
        let on_widget = ctx.memory(|memory| memory.focused().is_some());
        for command in commands {
            let taken = typing || (on_widget && matches!(command, Command::Pause | Command::PlayFromHere));
            if !taken || command == Command::Quit {
                self.carry_out(command, ctx);
            }
        }
    }

    fn carry_out(&mut self, command: Command, ctx: &Context) {
        let Self { session, desk, .. } = self;
        let second = i64::from(TICKS_PER_SECOND);
        match command {
            Command::Use => session.use_nearest(),
            Command::Rearm if session.stage.run().is_some() => {
                session.with_run(Run::rearm);
                session.notices.good("Rearmed every trap");
            }
            Command::Rearm => {}
            Command::Restart => session.restart(),
            Command::ZoomIn => desk.camera.zoom(1),
            Command::ZoomOut => desk.camera.zoom(-1),
            Command::Follow => desk.camera.following = true,
            Command::Mute => {
                desk.muted ^= true;
                session.notices.muted(desk.muted);
            }
            Command::Quit => quit::request(ctx, session, desk),
            Command::Pause => session.toggle_pause(),
            Command::StepBack => session.step(-1),
            Command::StepOn => session.step(1),
            Command::SecondBack => session.step(-second),
            Command::SecondOn => session.step(second),
            Command::ToStart => session.seek(0),
            Command::ToEnd => session.seek(u64::MAX),
            Command::PlayFromHere => session.play_from_here(),
            Command::Slower => session.clock.shift(-1),
            Command::Faster => session.clock.shift(1),
            Command::RedoOnSave => session.redo_on_save ^= true,
            Command::Mark => session.toggle_mark(),
            Command::Palette => {
                desk.palette ^= true;
                desk.brush = None;
            }
            Command::Inspector => desk.inspector ^= true,
            Command::Log => desk.log ^= true,
            Command::Outlines => desk.outlines ^= true,
            Command::Wires => desk.wires ^= true,
            Command::Profile => desk.profile ^= true,
            Command::Help => desk.help ^= true,
            Command::Delete => {
                if let Some(thing) = desk.selected.take() {
                    session.with_run(|run| run.shift(thing, None));
                }
            }
            Command::Cancel if desk.help => desk.help = false,
            Command::Cancel if desk.brush.is_some() || desk.carried.is_some() => {
                (desk.brush, desk.carried) = (None, None)
            }
            Command::Cancel => (desk.selected, desk.inspector, desk.problems) = (None, false, false),
            Command::Reload => session.reload(),
            // A notice says how it went.
            Command::SaveToLevel => _ = session.save_to_level(),
            Command::SaveWorld => session.save_world(),
            Command::LoadWorld => session.load_world(None),
            Command::SaveRecording => session.save_recording(),
            Command::SaveAsTest if session.folder.is_none() => session.notices.bad(BUILT_IN),
            Command::SaveAsTest => {
                if session.stage.run().is_some() {
                    session.hold();
                    desk.naming = Some(Naming::default());
                }
            }
        }
    }
}

/// Borrowed, so that the session is still there when the window has closed.
impl eframe::App for &mut Workbench {
    /// This runs while the window is hidden behind an editor, too.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.session.poll();
        // Hidden, the window draws no frames, and so its game stands still.
        if ctx.input(|input| input.viewport().visible()) == Some(false) {
            self.speaker.follow(&mut self.session, Default::default(), 0.0, false);
        }
        quit::intercept(ctx, &mut self.session, &mut self.desk);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
