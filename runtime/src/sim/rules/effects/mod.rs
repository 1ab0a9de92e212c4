//! The lines of `effects`, and what each verb does.

mod lines;
mod verbs;
mod victims;

pub(in crate::sim) use lines::*;
pub(in crate::sim) use verbs::*;
pub(in crate::sim) use victims::Filter;
