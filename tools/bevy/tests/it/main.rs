//! The plugin in an app with no window, on a clock that the tests turn.

mod actions;
mod carried;
mod clock;
mod controls;
mod harness;
mod mirror;
mod project;
