//! How a status comes to be on a thing.

use super::ending::end_labelled;
use super::holds::suspend_blocked;
use crate::base::{Name, Origin, ThingId, Ticks, limits};
use crate::content::{Stacking, StatusDef};
use crate::sim::rules::health;
use crate::sim::world::{StatusKind, Topic, thousandths};
use crate::sim::{Arguments, EventKind, Incoming, Owner, Reply, Sim, Status, StatusRef};
use crate::vocabulary::Hook;

/// How long an application is meant to last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) enum Term {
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

pub(in crate::sim) fn apply_status(
    sim: &mut Sim,
    owner: ThingId,
    name: &Name,
    term: Term,
    power: Option<f64>,
    origin: Option<&Origin>,
) -> Result<Reply, String> {
    let (def, version) = sim.definition("status", name, |content| &content.statuses)?;
    if !sim.world.is_alive(owner) {
        return Ok(Reply::Refused("dead"));
    }
    let mut incoming = Incoming {
        name: def.name.clone(),
        tags: def.tags.clone(),
        duration: term.duration(def.duration),
        power: power.unwrap_or(def.power),
        source: sim.acting().source,
        first: false,
    };
    if let Some(reason) = objection(sim, owner, &def, &mut incoming) {
        return Ok(refuse(sim, owner, name, reason));
    }
    end_labelled(sim, owner, &def.removes, Some(name));
    if incoming.duration == Some(0) {
        return Ok(Reply::Refused("instant"));
    }

    let present = sim.world.statuses_about(owner, (Topic::Named, name), 1);
    let separate = matches!(def.stacking, Stacking::Independent | Stacking::Strongest);
    let full =
        separate && def.max_stacks.is_some_and(|most| sim.world.count_statuses(owner, name) >= most as usize);
    if full || (def.stacking == Stacking::Ignore && !present.is_empty() && term != Term::Held) {
        return Ok(refuse(sim, owner, name, "ignored"));
    }
    let now = sim.world.now();
    incoming.first = separate || present.is_empty();
    // Only one of the strongest acts at a time, so they share one rhythm.
    let rival = present.first().filter(|_| def.stacking == Stacking::Strongest);
    let beat = rival.and_then(|&rival| sim.world.with_status(rival, |status| status.pulse)?);
    let onto = present.first().copied().filter(|_| !incoming.first);
    let which = admit(sim, (owner, onto), StatusKind::Named(def.name.clone()), origin, |status| {
        stack(status, &def, &incoming, term, now);
        status.pulse = beat.or(status.pulse);
        (status.def, status.version) = (Some(def.clone()), version);
    })?;
    if !def.blocks.is_empty() {
        suspend_blocked(sim, owner);
    }
    sim.call(Owner::Status(which), Hook::OnApply, Arguments::Incoming(&mut incoming));
    Ok(Reply::Status(which))
}

fn objection(
    sim: &mut Sim,
    owner: ThingId,
    def: &StatusDef,
    incoming: &mut Incoming,
) -> Option<&'static str> {
    let names_it = |labels: &[Name]| labels.iter().any(|label| def.tags.contains(label));
    if sim.world.def(owner).is_some_and(|thing| names_it(&thing.immune)) {
        Some("immune")
    } else if sim.world.is_blocked(owner, def, None) {
        Some("blocked")
    } else {
        let agreed = health::run_before_hooks(sim, owner, Hook::BeforeStatus, |sim, who, hook| {
            sim.call(who, hook, Arguments::Incoming(incoming))
        });
        (!agreed).then_some("cancelled")
    }
}

fn refuse(sim: &mut Sim, target: ThingId, name: &Name, reason: &'static str) -> Reply {
    sim.record(EventKind::StatusRefused { target, name: name.clone(), reason });
    Reply::Refused(reason)
}

pub(in crate::sim) fn scale_speed(
    sim: &mut Sim,
    owner: ThingId,
    factor: f64,
    term: Term,
    key: Option<Name>,
    origin: Option<&Origin>,
) -> Result<Reply, String> {
    apply_nameless(sim, owner, StatusKind::Speed { factor, key }, term, origin)
}

pub(in crate::sim) fn start_over_time(
    sim: &mut Sim,
    owner: ThingId,
    total: f64,
    damage_type: Option<Name>,
    over: Ticks,
    key: Option<Name>,
    origin: Option<&Origin>,
) -> Result<Reply, String> {
    let kind = StatusKind::OverTime { damage_type, total: thousandths(total), paid: 0, over, key };
    apply_nameless(sim, owner, kind, Term::For(over), origin)
}

/// It takes the place of the one that the same verb made with the same key.
fn apply_nameless(
    sim: &mut Sim,
    owner: ThingId,
    kind: StatusKind,
    term: Term,
    origin: Option<&Origin>,
) -> Result<Reply, String> {
    if !sim.world.is_alive(owner) || term == Term::For(0) {
        return Ok(Reply::Nil);
    }
    let replaced = |status: &Status| match (&status.kind, &kind) {
        (StatusKind::Speed { key: a, .. }, StatusKind::Speed { key: b, .. }) => a.is_some() && a == b,
        (
            StatusKind::OverTime { key: a, damage_type: x, .. },
            StatusKind::OverTime { key: b, damage_type: y, .. },
        ) => a.is_some() && a == b && x.is_some() == y.is_some(),
        _ => false,
    };
    let keyed = kind
        .key()
        .into_iter()
        .flat_map(|key| sim.world.statuses_about(owner, (Topic::Labelled, key), usize::MAX));
    let onto = keyed.into_iter().find(|&which| sim.world.with_status(which, replaced) == Some(true));
    let now = sim.world.now();
    let which = admit(sim, (owner, onto), kind.clone(), origin, |status| {
        status.pulse = matches!(kind, StatusKind::OverTime { .. }).then_some(now + 1);
        (status.kind, status.started) = (kind, now);
        if term == Term::Held {
            status.holders += 1;
        } else {
            status.duration = term.duration(None);
            status.ends = status.duration.map(|ticks| now + ticks);
        }
    })?;
    Ok(Reply::Status(which))
}

/// Works an application into the instance that is `present`, or else into a new one.
fn admit(
    sim: &mut Sim,
    (owner, present): (ThingId, Option<StatusRef>),
    kind: StatusKind,
    origin: Option<&Origin>,
    apply: impl FnOnce(&mut Status),
) -> Result<StatusRef, String> {
    let (source, mut new) = (sim.acting().source, Status::new(kind, sim.world.version(), sim.world.now()));
    let (name, key) = (new.name().cloned(), new.key().cloned());
    let earner = health::earner(sim);
    let apply = |status: &mut Status| {
        apply(status);
        status.earner = earner.or(status.earner);
        (status.source, status.origin) = (source.or(status.source), origin.cloned());
    };
    let which = match present {
        Some(which) => sim.world.edit_status(which, apply).map(|()| which).ok_or("the thing is gone")?,
        None => {
            apply(&mut new);
            sim.world.add_status(owner, new)?
        }
    };
    sim.record(EventKind::StatusApplied { target: owner, name, key, source, origin: origin.cloned() });
    Ok(which)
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
