//! What scripts ask about what lies around them. These change nothing.

mod flood;
mod raycast;

pub(crate) use flood::flood;
pub(crate) use raycast::raycast;
