//! Damage, healing and death, and what the dead and the harvested yield.

mod damage;
mod death;
mod resources;

pub(in crate::sim) use damage::*;
pub(in crate::sim) use death::revive;
pub(in crate::sim) use resources::*;
