//! The lines of `effects`, and what each verb does.

mod lines;
mod verbs;

pub(in crate::sim) use lines::*;
pub(in crate::sim) use verbs::*;
