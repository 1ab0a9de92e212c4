//! The real binary, used as a designer would use it.

mod calls;
mod check;
mod docs;
mod editor;
#[cfg(feature = "window")]
mod export;
mod harness;
#[cfg(target_os = "linux")]
mod limits;
mod output;
mod packs;
mod render;
mod replay;
mod run;
mod start;
mod sweep;
mod test;
mod watch;
