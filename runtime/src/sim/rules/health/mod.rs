//! Damage, healing and death, and who earns a kill.

mod credit;
mod damage;
mod death;

pub(in crate::sim) use credit::*;
pub(in crate::sim) use damage::*;
pub(in crate::sim) use death::{revive, tell_of_death};
