//! The window of `trapline play`.
//!
//! `session` holds the game and does everything to it, and names no egui type. `view` draws the
//! world from the runtime's draw list, `panels` draws the rest, and `sound` plays it. The `workbench`
//! joins those for a designer, and the `shell` for a player.

mod command;
mod controls;
mod desk;
mod error;
mod options;
mod panels;
mod quit;
mod session;
mod shell;
mod sound;
#[cfg(test)]
mod tests;
mod theme;
mod view;
mod workbench;

use eframe::egui::{Context, ViewportBuilder};
pub use error::Error;
use etcetera::BaseStrategy;
pub use options::Options;
use session::Session;
use shell::Shell;
use sound::Speaker;
use workbench::Workbench;

/// Opens the workbench and returns when it is closed. Call it from the main thread.
pub fn play(options: Options) -> Result<(), Error> {
    let folder =
        options.root.as_ref().and_then(|root| Some(root.root().canonicalize().ok()?.file_name()?.to_owned()));
    let title = folder.map_or("Trapline".into(), |name| format!("{} - Trapline", name.display()));
    let mut workbench = Workbench::new(Session::open(options)?);
    workbench.speaker = Speaker::on_device();
    let mut opened = false;
    let (app, has_opened) = (&mut workbench, &mut opened);
    let shown = show(&title, [900.0, 520.0], move |ctx| {
        *has_opened = true;
        wake_on_change(&app.session, ctx);
        Box::new(app)
    });
    // With no window nothing was played, and an earlier recording is worth more than an empty one.
    if opened {
        workbench.session.write_recording().map_err(Error::Project)?;
    }
    shown
}

/// As [`play`], with no workbench. `name` stands in for a title that the project lacks.
pub fn play_game(options: Options, name: &str) -> Result<(), Error> {
    let system = etcetera::base_strategy::choose_native_strategy();
    let data = system.map_err(|error| Error::Project(format!("there is nowhere to keep saves: {error}")))?;
    let mut shell = Shell::open(options, name, &data.data_dir().join("trapline"))?;
    shell.speaker = Speaker::on_device();
    let app = &mut shell;
    show(&app.title(), [480.0, 320.0], move |ctx| {
        wake_on_change(&app.session, ctx);
        Box::new(app)
    })?;
    shell.close().map_err(Error::Project)
}

fn wake_on_change(session: &Session, ctx: &Context) {
    let ctx = ctx.clone();
    session.on_change(move || ctx.request_repaint());
}

fn show<'a>(
    title: &str,
    smallest: [f32; 2],
    app: impl FnOnce(&Context) -> Box<dyn eframe::App + 'a> + 'a,
) -> Result<(), Error> {
    let viewport = ViewportBuilder::default().with_title(title).with_inner_size([1280.0, 720.0]);
    let viewport = viewport.with_min_inner_size(smallest);
    let native = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let shown = eframe::run_native(
        "trapline",
        native,
        Box::new(move |creation| {
            theme::install(&creation.egui_ctx);
            quit::on_signal(creation.egui_ctx.clone());
            Ok(app(&creation.egui_ctx))
        }),
    );
    shown.map_err(|error| {
        // winit puts a line of its own source before the cause.
        let text = error.to_string();
        let cause = text.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
        Error::Display(cause.map_or(text.as_str(), |(_, cause)| cause).into())
    })
}
