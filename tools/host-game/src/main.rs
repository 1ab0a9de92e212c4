//! A small game that embeds Trapline: the stock project, drawn by macroquad, with a verb of its own.

mod draw;
mod input;
mod rune;

use macroquad::prelude::*;
use trapline::{Action, Error, EventKind, Files, Game, Project, Setup, TICKS_PER_SECOND, Watcher};

const STOCK_PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const KEYS: &str = "WASD walk   E use   R lay a rune   F5 save   F9 load   H watch   Esc quit";
const TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// After a longer frame the game falls behind the clock instead of racing to catch up.
const LONGEST_FRAME: f32 = 0.25;

#[macroquad::main("Trapline in macroquad")]
async fn main() -> Result<(), Error> {
    let mut host = Host::new()?;
    let mut renderer = draw::Renderer::default();
    while !is_key_pressed(KeyCode::Escape) {
        if let Err(error) = host.obey_keys().and_then(|()| host.take_edits()) {
            eprintln!("{error}");
            host.notice = error.to_string().lines().next().unwrap_or_default().into();
        }
        host.advance(get_frame_time().min(LONGEST_FRAME));
        clear_background(BLACK);
        renderer.draw(&host.game, host.camera);
        host.draw_overlay();
        next_frame().await;
    }
    Ok(())
}

struct Host {
    game: Game,
    watcher: Option<Watcher>,
    saved: Option<Vec<u8>>,
    /// Seconds that have passed and are not yet ticks.
    owed: f32,
    camera: trapline::Vec2,
    /// Seconds left of a `flash`.
    flash: f32,
    notice: String,
}

impl Host {
    fn new() -> Result<Self, Error> {
        let watcher = Some(Watcher::new(STOCK_PROJECT)?);
        let project = Project::load_with(rune::added_to(Files::read(STOCK_PROJECT)), rune::extensions())?;
        let (game, camera) = (Game::new(&project, Setup::new())?, trapline::Vec2::ZERO);
        Ok(Self { game, watcher, saved: None, owed: 0.0, camera, flash: 0.0, notice: String::new() })
    }

    fn obey_keys(&mut self) -> Result<(), Error> {
        if self.game.screen().is_some() {
            input::choice(&self.game).into_iter().try_for_each(|choice| self.game.act(choice))?;
        } else if let Some(thing) = self.game.player() {
            let actions = self.player().map(|player| input::actions(player, self.camera));
            actions.into_iter().flatten().try_for_each(|action| self.game.act(action))?;
            let axis = |less, more| f64::from(is_key_down(more)) - f64::from(is_key_down(less));
            self.game.steer(thing, [axis(KeyCode::A, KeyCode::D), axis(KeyCode::W, KeyCode::S)]);
            if is_key_pressed(KeyCode::E) {
                self.game.act(Action::Use { thing })?;
            }
            if is_key_pressed(KeyCode::R) {
                self.game.spawn("swap_rune", self.camera + trapline::Vec2::new(0.0, 0.75))?;
            }
        }
        if is_key_pressed(KeyCode::F5) {
            self.saved = Some(self.game.save());
            self.notice = "saved".into();
        }
        if let Some(saved) = self.saved.as_ref().filter(|_| is_key_pressed(KeyCode::F9)) {
            self.game = Game::load(self.game.project(), saved)?;
            self.notice = "loaded".into();
        }
        if is_key_pressed(KeyCode::H) && self.watcher.take().is_none() {
            self.watcher = Some(Watcher::new(STOCK_PROJECT)?);
            // It reports only what changes from now on.
            self.game.reload(rune::added_to(Files::read(STOCK_PROJECT)))?;
        }
        Ok(())
    }

    fn take_edits(&mut self) -> Result<(), Error> {
        if let Some(files) = self.watcher.as_ref().and_then(Watcher::poll) {
            self.game.reload(rune::added_to(files))?;
        }
        Ok(())
    }

    fn advance(&mut self, seconds: f32) {
        self.owed += seconds;
        self.flash = (self.flash - seconds).max(0.0);
        while self.owed >= TICK {
            self.owed -= TICK;
            self.game.step();
        }
        for event in self.game.drain_events() {
            match &event.kind {
                EventKind::Emit { name, data, .. } if name == "flash" => {
                    self.flash = data.get("duration").as_seconds().unwrap_or(0.0) as f32;
                }
                EventKind::Reloaded { .. } | EventKind::ScriptError { .. } | EventKind::Warning { .. } => {
                    self.notice = event.to_string();
                }
                _ => {}
            }
        }
        self.camera = self.player().map_or(self.camera, |player| player.position());
    }

    fn player(&self) -> Option<trapline::Thing<'_>> {
        self.game.thing(self.game.player()?)
    }

    fn draw_overlay(&self) {
        let (width, height) = (screen_width(), screen_height());
        draw_rectangle(0.0, 0.0, width, height, VIOLET.with_alpha(self.flash.min(1.0)));

        let health = self.player().and_then(|player| player.health()).unwrap_or(0.0);
        let statuses =
            self.player().into_iter().flat_map(|player| player.statuses()).filter(|status| !status.hidden);
        let statuses: String = statuses.map(|status| format!("   {}", status.name)).collect();
        let watching = if self.watcher.is_some() { "on" } else { "off" };
        let summary = format!("health {health}{statuses}   watching {watching}   {}", self.notice);
        for (line, top) in [(summary.as_str(), height - 56.0), (KEYS, height - 28.0)] {
            draw_rectangle(0.0, top, width, 28.0, BLACK.with_alpha(0.7));
            draw_text(line, 10.0, top + 19.0, 20.0, WHITE);
        }
    }
}
