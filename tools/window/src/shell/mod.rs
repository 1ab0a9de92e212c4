//! A player's window: the game and a few menus, with no workbench.

mod keep;
mod menu;
mod settings;

use std::path::Path;

use eframe::egui::{self, CentralPanel, Context, Event, Frame, Key, Ui, ViewportCommand};

use self::keep::Keeper;
use self::menu::Item;
use self::settings::Settings;
use crate::controls::Share;
use crate::desk::Desk;
use crate::session::Session;
use crate::session::clock::Pace;
use crate::session::folder::{SAVES, stem};
use crate::sound::Speaker;
use crate::{Error, Options, panels, theme, view};

/// Ticks after a death in which the game may revive the player, or show a screen of its own.
const MOURNING: u64 = 90;
/// The window is this many points high, whatever its pixels.
const HEIGHT: f32 = 600.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Page {
    Title,
    Playing,
    Paused,
    /// The game runs on behind it.
    Died,
    Saves,
}

pub struct Shell {
    pub session: Session,
    pub page: Page,
    pub speaker: Speaker,
    desk: Desk,
    name: String,
    keeper: Keeper,
    settings: Settings,
    /// As they are on the disk.
    written: Settings,
    /// As the window was last asked to be.
    is_fullscreen: bool,
    /// The page before this one.
    back: Page,
    /// The menu's row.
    selected: usize,
    /// Whether a key has gone down since the page opened.
    is_listening: bool,
    /// Newest first.
    saves: Vec<String>,
}

impl Shell {
    /// The game's saves go into a folder in `data` that is named after it.
    pub fn open(options: Options, name: &str, data: &Path) -> Result<Self, Error> {
        let page =
            if options.load.is_some() || options.level.is_some() { Page::Playing } else { Page::Title };
        let mut session = Session::open(options)?;
        session.trouble.is_for_player = true;
        let keeper = Keeper::new(data.join(stem(&title(&session, name))));
        let (settings, mut desk) = (Settings::read(&keeper.home), Desk::default());
        desk.is_game = true;
        Ok(Self {
            saves: keeper.home.list(SAVES),
            session,
            page,
            speaker: Speaker::default(),
            desk,
            name: name.into(),
            keeper,
            settings,
            written: settings,
            is_fullscreen: false,
            back: page,
            selected: 0,
            is_listening: false,
        })
    }

    pub fn title(&self) -> String {
        title(&self.session, &self.name)
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let (ctx, seconds) = (&ui.ctx().clone(), f64::from(ui.input(|input| input.stable_dt)));
        self.read_keys(ctx);
        let runs = matches!(self.page, Page::Playing | Page::Died);
        self.session.clock.pace = if runs { Pace::Running } else { Pace::Paused };
        // The checkpoint of a new run is taken before its first tick.
        self.keep(|keeper, session| keeper.follow(session));
        self.session.advance(seconds);
        self.keep(|keeper, session| keeper.follow(session));
        self.desk.catch_up(&self.session);
        let is_over =
            self.session.death().is_some_and(|death| self.session.stage.tick() >= death.tick + MOURNING);
        if runs {
            self.turn_to(if is_over && self.session.screen().is_none() { Page::Died } else { Page::Playing });
        }

        CentralPanel::no_frame().frame(Frame::new().fill(theme::VOID)).show(ui, |ui| {
            let screen = ui.max_rect();
            self.desk.is_on_title =
                self.page == Page::Title || (self.page, self.back) == (Page::Saves, Page::Title);
            view::game(ui, &mut self.session, &mut self.desk, seconds, self.page == Page::Playing);
            if self.page != Page::Playing {
                ui.painter().rect_filled(screen, 0, theme::VOID.gamma_multiply(0.6));
            }
            panels::cards(ctx, screen, &mut self.session, &mut self.desk);
        });
        if let Some(item) = self.session.stage.game().is_some().then(|| self.menu(ctx)).flatten() {
            self.choose(item, ctx);
            ctx.request_repaint();
        }
        self.apply_settings(ctx);
        // The ear hears loudness about as the square root of amplitude.
        let volume =
            if self.settings.muted { 0.0 } else { (f64::from(self.settings.volume) / 100.0).powi(2) };
        let ear = self.desk.ear(&self.session);
        self.speaker.follow(&mut self.session, ear, volume, true);
        if runs || self.speaker.is_busy() || !self.session.notices.all().is_empty() {
            ctx.request_repaint();
        }
    }

    fn turn_to(&mut self, page: Page) {
        if page != self.page {
            (self.back, self.page, self.selected, self.is_listening) = (self.page, page, 0, false);
            self.saves = self.keeper.home.list(SAVES);
        }
    }

    /// Shows what went wrong, and returns whether all went well.
    fn keep(&mut self, work: impl FnOnce(&mut Keeper, &mut Session) -> Result<(), String>) -> bool {
        work(&mut self.keeper, &mut self.session).map_err(|cause| self.session.notices.bad(cause)).is_ok()
    }

    fn read_keys(&mut self, ctx: &Context) {
        let is_playing = self.page == Page::Playing;
        self.desk.controls.read(
            ctx,
            &mut self.session,
            if is_playing { Share::KeysAndMouse } else { Share::Nothing },
        );
        for event in ctx.input(|input| input.events.clone()) {
            let (key, modifiers) = match event {
                Event::Key { key, pressed: true, repeat: false, modifiers, .. } => (key, modifiers),
                Event::WindowFocused(false) if is_playing => (Key::Escape, Default::default()),
                _ => continue,
            };
            match (key, self.page) {
                (Key::Escape | Key::P, Page::Playing) => self.turn_to(Page::Paused),
                (Key::Escape | Key::P, Page::Paused) => self.turn_to(Page::Playing),
                (Key::Escape, Page::Saves) => self.choose(Item::Back, ctx),
                (Key::E, Page::Playing) => self.session.use_nearest(),
                (Key::F5, Page::Playing | Page::Paused) => self.choose(Item::Save, ctx),
                (Key::F6, _) => self.choose(Item::Report, ctx),
                (Key::M, _) => {
                    self.choose(Item::Volume, ctx);
                    self.session.notices.muted(self.settings.muted);
                }
                (Key::F11, _) => self.choose(Item::Fullscreen, ctx),
                (Key::Q, _) if modifiers.command => self.choose(Item::Quit, ctx),
                _ => {}
            }
        }
    }

    fn choose(&mut self, item: Item, ctx: &Context) {
        match item {
            Item::Continue if !self.session.stage.has_begun() => {
                if let Some(newest) = self.saves.first().cloned() {
                    self.choose(Item::Load(newest), ctx);
                }
            }
            Item::Continue | Item::Resume => self.turn_to(Page::Playing),
            Item::NewGame => {
                self.keep(|keeper, session| keeper.end_run(session));
                self.session.start_over();
                self.turn_to(Page::Playing);
            }
            Item::TryAgain => {
                self.keep(Keeper::try_again);
                self.turn_to(Page::Playing);
            }
            Item::Save => {
                if self.keep(|keeper, session| keeper.save(session)) {
                    self.session.notices.good("Saved");
                    self.saves = self.keeper.home.list(SAVES);
                }
            }
            Item::Saves => self.turn_to(Page::Saves),
            Item::Load(file) => {
                if self.keep(|keeper, session| keeper.load(session, &file)) {
                    self.turn_to(Page::Playing);
                }
            }
            Item::Back => self.turn_to(self.back),
            Item::Report => match self.keeper.report(&self.session) {
                Ok(files) => {
                    let files = Vec::from_iter(files.iter().map(|file| file.display().to_string()));
                    self.session.notices.lasting(format!("Send this to the designer:\n{}", files.join("\n")));
                }
                Err(cause) => self.session.notices.bad(cause),
            },
            Item::Volume => self.settings.muted ^= true,
            Item::Fullscreen => self.settings.fullscreen ^= true,
            Item::ToTitle => {
                self.keep(|keeper, session| keeper.save_progress(session));
                self.turn_to(Page::Title);
            }
            Item::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    fn apply_settings(&mut self, ctx: &Context) {
        let size = ctx.content_rect().size() * ctx.zoom_factor();
        // In steps, or dragging the window's edge would draw the font anew on each frame.
        let zoom = (size.y.min(size.x) / HEIGHT * 10.0).round().max(1.0) / 10.0;
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        ctx.set_zoom_factor(zoom);

        let settings = self.settings;
        if std::mem::replace(&mut self.is_fullscreen, settings.fullscreen) != settings.fullscreen {
            ctx.send_viewport_cmd(ViewportCommand::Fullscreen(settings.fullscreen));
        }
        if settings != self.written && !ctx.input(|input| input.pointer.any_down()) {
            self.written = settings;
            self.keep(|keeper, _| settings.write(&keeper.home));
        }
    }

    /// Keeps the game and its recording.
    pub fn close(&mut self) -> Result<(), String> {
        let Self { keeper, session, .. } = self;
        let results = [keeper.save_progress(session), keeper.end_run(session), keeper.finish()];
        results.into_iter().chain([session.write_recording()]).collect()
    }
}

fn title(session: &Session, name: &str) -> String {
    session.project().and_then(|project| project.title()).unwrap_or(name).into()
}

/// Borrowed, so that the game is still there when the window has closed.
impl eframe::App for &mut Shell {
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        self.session.poll();
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
