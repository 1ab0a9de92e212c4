//! Closing the window, which asks first while a level has unsaved changes.

use std::sync::atomic::{AtomicBool, Ordering};

use eframe::egui::{Context, ViewportCommand};

use crate::desk::Desk;
use crate::session::Session;

/// Whether a signal has asked to quit, and has had no answer.
static SIGNALLED: AtomicBool = AtomicBool::new(false);

#[derive(Debug, Default, PartialEq)]
pub enum Quitting {
    #[default]
    No,
    /// The question shows, with why the last try to save failed.
    Asking(Option<String>),
    Yes,
}

impl Quitting {
    pub fn is_asking(&self) -> bool {
        matches!(self, Self::Asking(_))
    }
}

/// Quits, or asks.
pub fn request(ctx: &Context, session: &mut Session, desk: &mut Desk) {
    if session.unsaved().is_empty() {
        return confirm(ctx, desk);
    }
    session.hold();
    if !desk.quitting.is_asking() {
        (desk.quitting, desk.help, desk.naming) = (Quitting::Asking(None), false, None);
    }
    ctx.request_repaint();
}

pub fn confirm(ctx: &Context, desk: &mut Desk) {
    desk.quitting = Quitting::Yes;
    ctx.send_viewport_cmd(ViewportCommand::Close);
}

pub fn cancel(desk: &mut Desk) {
    desk.quitting = Quitting::No;
    SIGNALLED.store(false, Ordering::Relaxed);
}

/// Turns the system's request to close the window into the question, if there is one to ask.
pub fn intercept(ctx: &Context, session: &mut Session, desk: &mut Desk) {
    let closing = ctx.input(|input| input.viewport().close_requested());
    if closing && desk.quitting != Quitting::Yes && !session.unsaved().is_empty() {
        request(ctx, session, desk);
        for command in
            [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus]
        {
            ctx.send_viewport_cmd(command);
        }
    }
}

/// Lets Ctrl-C and SIGTERM close the window as its button does. A second signal ends the process at once.
pub fn on_signal(ctx: Context) {
    let close = move || {
        if SIGNALLED.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
        ctx.send_viewport_cmd(ViewportCommand::Close);
    };
    // It fails if the program has a handler of its own, which then stays.
    ctrlc::set_handler(close).ok();
}
