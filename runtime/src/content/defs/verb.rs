use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Script;
use crate::base::{Name, Origin, Ticks, Value, Vec2};

/// How far a projectile flies in a `direction`.
pub(crate) const DEFAULT_RANGE: f64 = 20.0;

/// A number that is settled when its verb runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Amount {
    Exact(f64),
    /// Whole numbers, both ends included.
    Between(u64, u64),
    /// Of the victim's maximum health.
    Percent(f64),
}

/// A verb's duration: from `least` to `most` ticks, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub least: Ticks,
    pub most: Ticks,
}

/// One line of `effects`.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub verb: Verb,
    pub chance: Option<f64>,
    /// Any one of them will do; empty asks nothing.
    pub if_tag: Vec<Name>,
    pub unless_tag: Vec<Name>,
    pub origin: Origin,
}

/// A change to the world with its arguments checked. TOML, Lua and the host all make these.
#[derive(Clone, Debug)]
pub(crate) enum Verb {
    Damage {
        amount: Amount,
        damage_type: Name,
        over: Span,
        key: Option<Name>,
    },
    Heal {
        amount: Amount,
        over: Span,
        key: Option<Name>,
    },
    ApplyStatus {
        name: Name,
        duration: Option<Span>,
        power: Option<f64>,
    },
    RemoveStatus {
        label: Name,
    },
    ScaleSpeed {
        factor: f64,
        duration: Option<Span>,
        key: Option<Name>,
    },
    /// Away from `from`, or else from the source.
    Knockback {
        distance: Amount,
        from: Option<Spot>,
    },
    Teleport {
        to: Destination,
    },
    Give {
        resource: Name,
        amount: Amount,
    },
    Take {
        resource: Name,
        amount: Amount,
    },
    Popup {
        name: Name,
    },
    /// `options` are a placement's keys, or nil.
    Shoot {
        name: Name,
        aim: Aim,
        range: f64,
        options: Value,
    },
    /// At `at`, or else at the firing thing.
    Spawn {
        name: Name,
        at: Option<Vec2>,
        options: Value,
    },
    Signal {
        name: Name,
        data: Value,
    },
    Emit {
        name: Name,
        data: Value,
    },
    Effect {
        name: Name,
        params: Value,
    },
    /// A verb of the host game's; `arguments` is the entry without its conditions.
    Host {
        name: Name,
        arguments: Value,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spot {
    Point(Vec2),
    Thing(crate::base::ThingId),
}

#[derive(Clone, Debug)]
pub(crate) enum Destination {
    Point(Vec2),
    /// The nearest other thing with this tag.
    Tagged(Name),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Aim {
    Victim,
    At(Spot),
    /// TOML's `direction`: it turns with the shooter's `facing`.
    Ahead(Vec2),
    /// Lua's `direction`: as the world lies.
    Along(Vec2),
}

impl Verb {
    /// Whether it runs once a victim, rather than once a firing.
    pub fn needs_victim(&self) -> bool {
        match self {
            Self::Spawn { .. } | Self::Signal { .. } | Self::Emit { .. } => false,
            Self::Shoot { aim, .. } => matches!(aim, Aim::Victim),
            _ => true,
        }
    }
}

/// One line of `while_inside`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Held {
    pub hold: Hold,
    pub chance: Option<f64>,
    pub if_tag: Vec<Name>,
    pub unless_tag: Vec<Name>,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Hold {
    Status {
        name: Name,
        power: Option<f64>,
    },
    ScaleSpeed {
        factor: f64,
        key: Option<Name>,
    },
    /// Units a second, written as if facing right.
    Drift(Vec2),
}

/// `[effect.NAME]`
#[derive(Clone, Debug)]
pub(crate) struct EffectDef {
    pub origin: Origin,
    pub effects: Arc<[Entry]>,
    pub script: Option<Arc<Script>>,
    /// Always a table.
    pub params: Value,
}
