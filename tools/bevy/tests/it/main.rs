//! The plugin in an app with no window, on a clock that the tests turn.

mod actions;
mod carried;
mod clock;
mod controls;
#[cfg(feature = "draw")]
mod draw;
mod harness;
mod mirror;
mod project;
