//! The life of a status, from its admission to its end.

mod admission;
mod ending;
mod holds;
mod pulse;

pub(in crate::sim) use admission::*;
pub(crate) use ending::*;
pub(in crate::sim) use holds::*;
pub(in crate::sim) use pulse::pulse_and_expire;
