//! What sets a thing off, and what it does then.

mod arming;
mod contacts;
mod firing;
mod sensing;
mod signals;
mod victims;

pub(crate) use arming::*;
pub(in crate::sim) use contacts::*;
pub(in crate::sim) use firing::*;
pub(in crate::sim) use signals::*;
