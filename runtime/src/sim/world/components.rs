//! The components that no index depends on.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::SmallVec;

use super::{Plain, World};
use crate::base::{Name, ThingId, Vec2, limits};
use crate::save::current as stored;

/// Thousandths in a point. Health and resources count in them, so that their sums are exact.
pub(in crate::sim) const POINT: i64 = 1000;

pub(in crate::sim) fn thousandths(amount: f64) -> i64 {
    (amount.min(limits::AMOUNT) * POINT as f64).round() as i64
}

pub(in crate::sim) fn points(thousandths: i64) -> f64 {
    thousandths as f64 / POINT as f64
}

/// In thousandths.
pub(in crate::sim) struct Health {
    pub now: i64,
    pub max: i64,
}

impl Health {
    pub fn full(max: f64) -> Self {
        let max = thousandths(max).max(1);
        Self { now: max, max }
    }
}

/// In thousandths.
#[derive(Default)]
pub(in crate::sim) struct Resources(pub BTreeMap<Name, i64>);

#[derive(Default)]
pub(in crate::sim) struct Flight {
    pub mark: Option<ThingId>,
    pub shooter: Option<ThingId>,
    /// The solids that do not stop it: its shooter, and those that it started in.
    pub passes: SmallVec<[ThingId; 1]>,
    /// It started in a wall and has yet to come out.
    pub in_wall: bool,
    /// How much further `move` can send it.
    pub range: f64,
    /// Those that have set it off by entering, and will not again until it bounces.
    pub hit: BTreeSet<ThingId>,
    pub bounced: u32,
    /// What it struck in this tick and can bounce off: the way that faces, and how far it had yet to go.
    pub struck: Option<(Vec2, f64)>,
    /// It ends so after this tick's contacts, unless a hook sends it on.
    pub ending: Option<FlightEnd>,
    /// It has ended so, and the thing only stays for what it has begun.
    pub landed: Option<FlightEnd>,
}

#[derive(Clone, Copy)]
pub(in crate::sim) enum FlightEnd {
    Arrived,
    Blocked,
}

impl FlightEnd {
    /// What `on_remove` is told.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Arrived => "arrived",
            Self::Blocked => "blocked",
        }
    }
}

/// Whom its kills pay, where its line of sources would not say.
#[derive(Default)]
pub(in crate::sim) struct Credit {
    pub earner: Option<ThingId>,
    /// Whom its own death paid.
    pub killer: Option<ThingId>,
}

impl Flight {
    /// Takes note of a movement, and says whether the flight is at its end.
    pub fn advance(&mut self, distance: f64, arrived: bool, blocked: bool) -> bool {
        self.range = (self.range - distance).max(0.0);
        self.ending = if blocked { Some(FlightEnd::Blocked) } else { arrived.then_some(FlightEnd::Arrived) };
        self.ending.is_some()
    }
}

impl Plain for Health {}
impl Plain for Resources {}
impl Plain for Flight {}
impl Plain for Credit {}

stored_as!(Health => stored::Health { now, max });
stored_as!(Flight => stored::Flight { mark, shooter, passes, in_wall, range, hit, landed, bounced; ending, struck });
stored_as!(enum FlightEnd => stored::FlightEnd { Arrived, Blocked });
stored_as!(Credit => stored::Credit { earner, killer });

impl World {
    pub fn health(&self, id: ThingId) -> Option<f64> {
        self.get::<Health>(id).map(|health| points(health.now)).or_else(|| self.remains(id)?.health)
    }

    pub fn max_health(&self, id: ThingId) -> Option<f64> {
        self.get::<Health>(id).map(|health| points(health.max))
    }

    pub fn count(&self, id: ThingId, resource: &str) -> f64 {
        points(self.get::<Resources>(id).and_then(|held| held.0.get(resource).copied()).unwrap_or(0))
    }

    /// All that it holds, by name.
    pub fn resources(&self, id: ThingId) -> Vec<(Name, f64)> {
        let held = self.get::<Resources>(id);
        held.iter().flat_map(|held| &held.0).map(|(name, &count)| (name.clone(), points(count))).collect()
    }

    /// How its flight ended, if it is only staying for what that began.
    pub(in crate::sim) fn landed(&self, id: ThingId) -> Option<FlightEnd> {
        self.get::<Flight>(id)?.landed
    }

    /// What it was shot at.
    pub fn mark(&self, id: ThingId) -> Option<ThingId> {
        self.get::<Flight>(id)?.mark
    }
}
