//! The ways in which a status ends.

use std::collections::BTreeSet;

use crate::base::{Name, ThingId, Ticks};
use crate::sim::dispatch::Job;
use crate::sim::world::Topic;
use crate::sim::{EventKind, Owner, Sim, Status, StatusRef};
use crate::vocabulary::Hook;

/// None takes its end away, and 0 ends it.
pub(crate) fn set_remaining(sim: &mut Sim, which: StatusRef, remaining: Option<Ticks>) {
    if remaining == Some(0) {
        return sim.scope(|sim| end(sim, which, "expired"));
    }
    let ends = remaining.map(|ticks| sim.world.now() + ticks);
    sim.world.edit_status(which, |status| status.ends = ends);
}

/// No more than `max_stacks`; 0 ends it.
pub(crate) fn set_stacks(sim: &mut Sim, which: StatusRef, stacks: u32) {
    if stacks == 0 {
        return sim.scope(|sim| end(sim, which, "removed"));
    }
    sim.world.edit_status(which, |status| {
        status.stacks = stacks.min(status.def.as_ref().and_then(|def| def.max_stacks).unwrap_or(u32::MAX));
    });
}

/// Ends every status that answers to one of `labels`, but for those named `spared`.
pub(in crate::sim) fn end_labelled(sim: &mut Sim, owner: ThingId, labels: &[Name], spared: Option<&Name>) {
    let labelled =
        labels.iter().flat_map(|label| sim.world.statuses_about(owner, (Topic::Labelled, label), usize::MAX));
    let is_spared = |&which: &StatusRef| {
        spared.is_some() && sim.world.with_status(which, |own| own.name() == spared) == Some(true)
    };
    let going: BTreeSet<StatusRef> = labelled.filter(|which| !is_spared(which)).collect();
    going.into_iter().for_each(|which| end(sim, which, "removed"));
}

pub(in crate::sim) fn end_all(sim: &mut Sim, owner: ThingId, reason: &'static str) {
    sim.world.statuses(owner).into_iter().for_each(|which| end(sim, which, reason));
}

pub(in crate::sim) fn end(sim: &mut Sim, which: StatusRef, reason: &'static str) {
    let about =
        |status: &Status| (status.name().cloned(), status.key().cloned(), status.has_hook(Hook::OnRemove));
    let ended = sim.world.end_status(which, reason).then(|| sim.world.with_status(which, about)).flatten();
    let Some((name, key, has_hook)) = ended else { return };
    sim.record(EventKind::StatusEnded { target: which.owner, name, key, reason });
    if has_hook {
        sim.defer(Job::OnRemove(Owner::Status(which), reason));
    }
}
