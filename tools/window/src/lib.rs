//! The window of `trapline play`.
//!
//! `session` holds the game and does everything to it, and names no egui type. `view` draws the
//! world from the runtime's draw list, `panels` draws the rest, and `workbench` joins the three.

mod command;
mod desk;
mod error;
mod options;
mod panels;
mod quit;
mod session;
#[cfg(test)]
mod tests;
mod theme;
mod view;
mod workbench;

use eframe::egui::ViewportBuilder;
pub use error::Error;
pub use options::Options;
use session::Session;
use workbench::Workbench;

/// Opens the window and returns when it is closed. Call it from the main thread.
pub fn play(options: Options) -> Result<(), Error> {
    let folder =
        options.root.as_ref().and_then(|root| Some(root.canonicalize().ok()?.file_name()?.to_owned()));
    let title = folder.map_or("Trapline".into(), |name| format!("{} - Trapline", name.display()));
    let mut workbench = Workbench::new(Session::open(options)?);

    let viewport = ViewportBuilder::default().with_title(title).with_inner_size([1280.0, 720.0]);
    let viewport = viewport.with_min_inner_size([900.0, 520.0]);
    let native = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let mut opened = false;
    let (app, has_opened) = (&mut workbench, &mut opened);
    let shown = eframe::run_native(
        "trapline",
        native,
        Box::new(move |creation| {
            let ctx = creation.egui_ctx.clone();
            *has_opened = true;
            theme::install(&ctx);
            quit::on_signal(ctx.clone());
            app.session.on_change(move || ctx.request_repaint());
            Ok(Box::new(app))
        }),
    );
    // With no window nothing was played, and an earlier recording is worth more than an empty one.
    if opened {
        workbench.session.write_recording().map_err(Error::Project)?;
    }
    shown.map_err(|error| {
        // winit puts a line of its own source before the cause.
        let text = error.to_string();
        let cause = text.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
        Error::Display(cause.map_or(text.as_str(), |(_, cause)| cause).into())
    })
}
