//! How a status comes to be on a thing.

use std::collections::BTreeMap;

use super::health::thousandths;
use super::status::{Nature, Status, Statuses};
use super::{Arguments, EventKind, Incoming, Owner, Reply, Sim, StatusRef};
use crate::base::{Name, Origin, ThingId, Ticks, limits};
use crate::content::{Hook, Stacking, StatusDef};

/// How long an application is meant to last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Term {
    AsDefined,
    For(Ticks),
    /// Until the zone that applies it lets go.
    Held,
}

impl From<Option<Ticks>> for Term {
    fn from(duration: Option<Ticks>) -> Self {
        duration.map_or(Self::AsDefined, Self::For)
    }
}

impl Term {
    fn duration(self, defined: Option<Ticks>) -> Option<Ticks> {
        match self {
            Self::AsDefined => defined,
            Self::For(ticks) => Some(ticks),
            Self::Held => None,
        }
    }
}

impl Sim {
    pub(super) fn apply_status(
        &mut self,
        owner: ThingId,
        name: &Name,
        term: Term,
        power: Option<f64>,
        origin: Option<&Origin>,
    ) -> Result<Reply, String> {
        let (def, version) = self.definition("status", name, |content| &content.statuses)?;
        if !self.is_alive(owner) {
            return Ok(Reply::Refused("dead"));
        }
        let mut incoming = Incoming {
            name: def.name.clone(),
            tags: def.tags.clone(),
            duration: term.duration(def.duration),
            power: power.unwrap_or(def.power),
            source: self.chain.acting.source,
            first: false,
        };
        if let Some(reason) = self.objection(owner, &def, &mut incoming) {
            return Ok(self.refuse(owner, name, reason));
        }
        self.remove_statuses(owner, &def.removes, Some(name));
        if incoming.duration == Some(0) {
            return Ok(Reply::Refused("instant"));
        }

        let present = self.statuses_where(owner, |status| status.name() == Some(name));
        let separate = matches!(def.stacking, Stacking::Independent | Stacking::Strongest);
        let full = separate && def.max_stacks.is_some_and(|most| present.len() >= most as usize);
        if full || (def.stacking == Stacking::Ignore && !present.is_empty() && term != Term::Held) {
            return Ok(self.refuse(owner, name, "ignored"));
        }
        let now = self.now();
        incoming.first = separate || present.is_empty();
        let which = if incoming.first {
            self.add_status(owner, Nature::Named(def.name.clone()))?
        } else {
            present[0]
        };
        // Only one of the strongest acts at a time, so they share one rhythm.
        let rival = present.first().filter(|_| def.stacking == Stacking::Strongest);
        let beat = rival.and_then(|&rival| self.status_mut(rival)?.pulse);
        if let Some(status) = self.status_mut(which) {
            stack(status, &def, &incoming, term, now);
            status.pulse = beat.or(status.pulse);
            (status.def, status.version) = (Some(def.clone()), version);
        }
        if def.has_hook(Hook::OnTick) {
            self.index.tickers.insert(Owner::Status(which));
        }
        self.admitted(which, origin);
        self.call(Owner::Status(which), Hook::OnApply, Arguments::Incoming(&mut incoming));
        Ok(Reply::Status(which))
    }

    fn objection(
        &mut self,
        owner: ThingId,
        def: &StatusDef,
        incoming: &mut Incoming,
    ) -> Option<&'static str> {
        let names_it = |labels: &[Name]| labels.iter().any(|label| def.tags.contains(label));
        let blocks =
            |status: &Status| !status.dormant && status.def.as_ref().is_some_and(|own| names_it(&own.blocks));
        if self.def(owner).is_some_and(|thing| names_it(&thing.immune)) {
            Some("immune")
        } else if !self.statuses_where(owner, blocks).is_empty() {
            Some("blocked")
        } else {
            let agreed = self.ask(owner, Hook::BeforeStatus, |sim, who, hook| {
                sim.call(who, hook, Arguments::Incoming(incoming))
            });
            (!agreed).then_some("cancelled")
        }
    }

    fn refuse(&mut self, target: ThingId, name: &Name, reason: &'static str) -> Reply {
        self.record(EventKind::StatusRefused { target, name: name.clone(), reason });
        Reply::Refused(reason)
    }

    pub(super) fn scale_speed(
        &mut self,
        owner: ThingId,
        factor: f64,
        term: Term,
        key: Option<Name>,
        origin: Option<&Origin>,
    ) -> Result<Reply, String> {
        self.apply_nameless(owner, Nature::Speed { factor, key }, term, origin)
    }

    pub(super) fn start_flow(
        &mut self,
        owner: ThingId,
        total: f64,
        damage_type: Option<Name>,
        over: Ticks,
        key: Option<Name>,
        origin: Option<&Origin>,
    ) -> Result<Reply, String> {
        let nature = Nature::Flow { damage_type, total: thousandths(total), paid: 0, over, key };
        self.apply_nameless(owner, nature, Term::For(over), origin)
    }

    /// It takes the place of the one that the same verb made with the same key.
    fn apply_nameless(
        &mut self,
        owner: ThingId,
        nature: Nature,
        term: Term,
        origin: Option<&Origin>,
    ) -> Result<Reply, String> {
        if !self.is_alive(owner) || term == Term::For(0) {
            return Ok(Reply::Nil);
        }
        let replaced = |status: &Status| match (&status.nature, &nature) {
            (Nature::Speed { key: a, .. }, Nature::Speed { key: b, .. }) => a.is_some() && a == b,
            (Nature::Flow { key: a, damage_type: x, .. }, Nature::Flow { key: b, damage_type: y, .. }) => {
                a.is_some() && a == b && x.is_some() == y.is_some()
            }
            _ => false,
        };
        let which = match self.statuses_where(owner, replaced).first() {
            Some(&which) => which,
            None => self.add_status(owner, nature.clone())?,
        };
        let now = self.now();
        if let Some(status) = self.status_mut(which) {
            status.pulse = matches!(nature, Nature::Flow { .. }).then_some(now + 1);
            (status.nature, status.started) = (nature, now);
            if term == Term::Held {
                status.holders += 1;
            } else {
                status.duration = term.duration(None);
                status.ends = status.duration.map(|ticks| now + ticks);
            }
        }
        self.admitted(which, origin);
        Ok(Reply::Status(which))
    }

    /// A new instance with no time of its own yet.
    fn add_status(&mut self, owner: ThingId, nature: Nature) -> Result<StatusRef, String> {
        let (now, version, id) = (self.now(), self.version(), self.run.last_status + 1);
        let statuses = self.things.get_or_default::<Statuses>(owner).ok_or("the thing is gone")?;
        if statuses.list.len() >= limits::STATUSES {
            return Err(format!(
                "a thing can hold {} statuses at most; give this one a `duration`, or a `key` or `stacking` that merges it",
                limits::STATUSES
            ));
        }
        self.run.last_status = id;
        statuses.list.reserve_exact(usize::from(statuses.list.len() < 4));
        statuses.list.push(Status {
            id,
            nature,
            def: None,
            version,
            source: None,
            origin: None,
            started: now,
            ends: Some(now),
            duration: None,
            pulse: None,
            power: 1.0,
            stacks: 1,
            own: BTreeMap::new(),
            holders: 0,
            dormant: false,
        });
        Ok(StatusRef { owner, id })
    }

    fn admitted(&mut self, which: StatusRef, origin: Option<&Origin>) {
        let source = self.chain.acting.source;
        let Some(status) = self.status_mut(which) else { return };
        (status.source, status.origin) = (source.or(status.source), origin.cloned());
        let (name, key) = (status.name().cloned(), status.key().cloned());
        self.record(EventKind::StatusApplied {
            target: which.owner,
            name,
            key,
            source,
            origin: origin.cloned(),
        });
        self.restat(which.owner);
    }
}

/// Works one application into an instance. A zone's hold adds no time: the instance keeps its own.
fn stack(status: &mut Status, def: &StatusDef, incoming: &Incoming, term: Term, now: Ticks) {
    let replaces = incoming.first || def.stacking == Stacking::Replace;
    status.power = if replaces { incoming.power } else { status.power.max(incoming.power) };
    if incoming.first {
        status.pulse = def.every.map(|every| now + every);
    } else if def.stacking == Stacking::Stack {
        status.stacks = status.stacks.saturating_add(1).min(def.max_stacks.unwrap_or(u32::MAX));
    }
    if term == Term::Held {
        status.holders += 1;
        return;
    }
    let left = status.ends.map(|ends| ends.saturating_sub(now));
    let left = match def.stacking {
        _ if replaces => incoming.duration,
        Stacking::Extend => {
            left.zip(incoming.duration).map(|(left, more)| (left + more).min(limits::DURATION_TICKS))
        }
        _ => left.zip(incoming.duration).map(|(left, new)| left.max(new)),
    };
    status.duration = left.map(|left| left.min(def.max_duration.unwrap_or(Ticks::MAX)));
    status.ends = status.duration.map(|left| now + left);
}
