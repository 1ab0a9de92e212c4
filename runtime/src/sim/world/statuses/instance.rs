//! One instance of a status.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::{Name, Origin, ThingId, Ticks};
use crate::content::StatusDef;
use crate::save::current as stored;
use crate::sim::world::Version;
use crate::vocabulary::{Hook, Modifier};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StatusRef {
    pub owner: ThingId,
    /// Counts up through the run, so the lower is the older.
    pub id: u64,
}

pub(crate) struct Status {
    pub id: u64,
    pub kind: StatusKind,
    /// None for one without a name. A save finds it again by name and version.
    pub def: Option<Arc<StatusDef>>,
    pub version: Version,
    pub source: Option<ThingId>,
    /// Whom its kills pay.
    pub earner: Option<ThingId>,
    /// The line that last applied it.
    pub origin: Option<Origin>,
    pub started: Ticks,
    pub ends: Option<Ticks>,
    /// Its time left at the last application.
    pub duration: Option<Ticks>,
    pub pulse: Option<Ticks>,
    pub power: f64,
    pub stacks: u32,
    /// What `set_modifier` put in place of its definition's.
    pub own: BTreeMap<Name, Modifier>,
    /// The zones that keep it from expiring.
    pub holders: u32,
    /// A stronger one of its name is acting.
    pub dormant: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum StatusKind {
    Named(Name),
    Speed {
        factor: f64,
        key: Option<Name>,
    },
    /// Damage of a type, or healing, over time. Amounts are thousandths.
    OverTime {
        damage_type: Option<Name>,
        total: i64,
        paid: i64,
        over: Ticks,
        key: Option<Name>,
    },
}

stored_as!(StatusRef => stored::StatusRef { owner, id });
stored_as!(Status => stored::Status {
    id, kind, version, source, origin, started, ends, duration, pulse, power, stacks, own, holders, earner; def, dormant
});
stored_as!(enum StatusKind => stored::StatusKind {
    Named(name), Speed { factor, key }, OverTime { damage_type, total, paid, over, key }
});
stored_as!(Modifier => stored::Modifier { add, mul, set });

impl StatusKind {
    pub fn key(&self) -> Option<&Name> {
        match self {
            Self::Named(_) => None,
            Self::Speed { key, .. } | Self::OverTime { key, .. } => key.as_ref(),
        }
    }
}

impl Status {
    /// A new instance with no time of its own yet. The world numbers it.
    pub fn new(kind: StatusKind, version: Version, now: Ticks) -> Self {
        let (id, def, source, origin, duration, pulse, own, holders, dormant) = Default::default();
        let (started, ends, power, stacks) = (now, Some(now), 1.0, 1);
        Self {
            id,
            kind,
            def,
            version,
            source,
            earner: None,
            origin,
            started,
            ends,
            duration,
            pulse,
            power,
            stacks,
            own,
            holders,
            dormant,
        }
    }

    pub fn name(&self) -> Option<&Name> {
        if let StatusKind::Named(name) = &self.kind { Some(name) } else { None }
    }

    pub fn key(&self) -> Option<&Name> {
        self.kind.key()
    }

    /// Its name or key, or else the verb that made it.
    pub fn title(&self) -> Name {
        let verb = || match &self.kind {
            StatusKind::OverTime { damage_type: Some(_), .. } => "damage".into(),
            StatusKind::OverTime { .. } => "heal".into(),
            _ => "scale_speed".into(),
        };
        self.name().or(self.key()).cloned().unwrap_or_else(verb)
    }

    pub fn has_hook(&self, hook: Hook) -> bool {
        self.def.as_ref().is_some_and(|def| def.has_hook(hook))
    }

    /// The tick of its next pulse or of its end.
    pub(super) fn next_due(&self) -> Option<Ticks> {
        self.pulse.into_iter().chain(self.deadline()).min()
    }

    /// The tick on which it expires, unless it has no end or a zone holds it.
    pub fn deadline(&self) -> Option<Ticks> {
        self.ends.filter(|_| self.holders == 0)
    }
}
