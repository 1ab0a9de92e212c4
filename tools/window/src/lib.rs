//! The window of `trapline play`.
//!
//! `session` holds the game and does everything to it, and names no egui type. `view` draws the
//! world from the runtime's draw list, `panels` draws the rest, and `workbench` joins the three.

mod command;
mod desk;
mod error;
mod options;
mod panels;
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
    // A path that cannot be written is better refused before the game than after it.
    workbench.session.write_recording().map_err(Error::Project)?;

    let viewport = ViewportBuilder::default().with_title(title).with_inner_size([1280.0, 720.0]);
    let viewport = viewport.with_min_inner_size([900.0, 520.0]);
    let native = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let app = &mut workbench;
    let shown = eframe::run_native(
        "trapline",
        native,
        Box::new(move |creation| {
            let ctx = creation.egui_ctx.clone();
            theme::install(&ctx);
            app.session.on_change(move || ctx.request_repaint());
            Ok(Box::new(app))
        }),
    );
    workbench.session.write_recording().map_err(Error::Project)?;
    shown.map_err(|error| {
        // winit puts a line of its own source before the cause.
        let text = error.to_string();
        let cause = text.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
        Error::Display(cause.map_or(text.as_str(), |(_, cause)| cause).into())
    })
}
