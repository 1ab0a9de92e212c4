//! Damage, healing and death, and what the dead and the harvested yield.

mod credit;
mod damage;
mod death;
mod resources;
mod use_key;

pub(in crate::sim) use credit::*;
pub(in crate::sim) use damage::*;
pub(in crate::sim) use death::{revive, tell_of_death};
pub(in crate::sim) use resources::*;
pub(in crate::sim) use use_key::*;
