use std::fmt;

use serde::{Deserialize, Serialize};

/// Names one thing for a whole run. Ids count up from 1 in spawn order and are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ThingId(pub(crate) u64);

impl ThingId {
    /// The id that Lua and JSON show as `number`.
    pub const fn new(number: u64) -> Self {
        Self(number)
    }

    /// The number that Lua and JSON show.
    pub const fn get(self) -> u64 {
        self.0
    }
}

impl fmt::Display for ThingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}
