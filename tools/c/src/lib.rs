//! Trapline's C interface. The comments on what is public become those of `include/trapline.h`.
//!
//! Every function trusts that a pointer is null or valid, and checks all else.
//! `.ci/c` says how to generate the header.

mod actions;
mod draw;
mod error;
mod events;
mod extensions;
mod game;
mod handles;
mod json;
mod project;
mod text;
mod things;
