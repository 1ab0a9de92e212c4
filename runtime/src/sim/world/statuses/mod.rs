//! The statuses on things. Each change works out again the stats, tags and clocks that follow from them.

mod holds;
mod instance;
mod stats;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(in crate::sim) use holds::{ActiveHold, Holds};
pub(super) use instance::Statuses;
pub(crate) use instance::{Status, StatusKind, StatusRef};

use super::{Owner, Swap, World};
use crate::base::{ThingId, Ticks, limits};
use crate::content::StatusDef;
use crate::vocabulary::Hook;

#[derive(Default)]
pub(super) struct History {
    pub last_id: u64,
    /// Those that have ended in this tick, with why.
    ended: BTreeMap<StatusRef, (Status, &'static str)>,
}

impl History {
    pub fn has_ended(&self) -> bool {
        !self.ended.is_empty()
    }

    pub fn take_ended(&mut self) -> impl Iterator<Item = StatusRef> {
        std::mem::take(&mut self.ended).into_keys()
    }
}

impl World {
    /// Its statuses, oldest first.
    pub fn statuses(&self, owner: ThingId) -> Vec<StatusRef> {
        self.statuses_where(owner, |_| true)
    }

    /// Its oldest status of that name or key, or else with that tag.
    pub fn status(&self, owner: ThingId, label: &str) -> Option<StatusRef> {
        let statuses = self.get::<Statuses>(owner)?;
        let named = statuses.list.iter().find(|status| status.name().is_some_and(|name| name == label));
        let status = named.or_else(|| statuses.list.iter().find(|status| status.answers_to(label)))?;
        Some(StatusRef { owner, id: status.id })
    }

    pub(in crate::sim) fn statuses_where(
        &self,
        owner: ThingId,
        wanted: impl Fn(&Status) -> bool,
    ) -> Vec<StatusRef> {
        let Some(statuses) = self.get::<Statuses>(owner) else { return Vec::new() };
        statuses
            .list
            .iter()
            .filter(|status| wanted(status))
            .map(|status| StatusRef { owner, id: status.id })
            .collect()
    }

    /// Whether a status of its own, other than `itself`, `blocks` one of this definition.
    pub(in crate::sim) fn is_blocked(&self, owner: ThingId, def: &StatusDef, itself: Option<u64>) -> bool {
        let blocks = |status: &Status| {
            let names_it = |own: &Arc<StatusDef>| own.blocks.iter().any(|label| def.tags.contains(label));
            !status.dormant && Some(status.id) != itself && status.def.as_ref().is_some_and(names_it)
        };
        self.get::<Statuses>(owner).is_some_and(|all| all.list.iter().any(blocks))
    }

    /// Whom the kills pay of the newest status that `source` has put on it.
    pub(in crate::sim) fn earner_of_status(&self, owner: ThingId, source: ThingId) -> Option<ThingId> {
        self.get::<Statuses>(owner)?.list.iter().rfind(|status| status.source == Some(source))?.earner
    }

    /// Reads a status. One that has ended can be read until the end of the tick.
    pub fn with_status<T>(&self, which: StatusRef, read: impl FnOnce(&Status) -> T) -> Option<T> {
        let statuses = self.get::<Statuses>(which.owner);
        let live = statuses.as_ref().and_then(|all| all.list.iter().find(|status| status.id == which.id));
        live.or_else(|| Some(&self.statuses.ended.get(&which)?.0)).map(read)
    }

    fn status_mut(&mut self, which: StatusRef) -> Option<&mut Status> {
        self.things.get_mut::<Statuses>(which.owner)?.list.iter_mut().find(|status| status.id == which.id)
    }

    pub fn status_lasts(&self, which: StatusRef) -> bool {
        !self.statuses.ended.contains_key(&which) && self.with_status(which, |_| ()).is_some()
    }

    pub(in crate::sim) fn status_acts(&mut self, which: StatusRef) -> bool {
        self.status_mut(which).is_some_and(|status| !status.dormant)
    }

    /// None if it has no end; 0 once it has ended.
    pub fn remaining(&self, which: StatusRef) -> Option<Ticks> {
        if !self.status_lasts(which) {
            return Some(0);
        }
        self.with_status(which, Status::deadline)?.map(|ends| ends.saturating_sub(self.now()))
    }

    pub(in crate::sim) fn why_ended(&self, which: StatusRef) -> Option<&'static str> {
        self.statuses.ended.get(&which).map(|&(_, reason)| reason)
    }

    pub(in crate::sim) fn add_status(&mut self, owner: ThingId, status: Status) -> Result<StatusRef, String> {
        let which = StatusRef { owner, id: self.statuses.last_id + 1 };
        let statuses = self.things.get_or_default::<Statuses>(owner).ok_or("the thing is gone")?;
        if statuses.list.len() >= limits::STATUSES {
            return Err(format!(
                "a thing can hold {} statuses at most; give this one a `duration`, or a `key` or `stacking` that merges it",
                limits::STATUSES
            ));
        }
        self.statuses.last_id = which.id;
        self.schedule.tickers.extend(status.has_hook(Hook::OnTick).then_some(Owner::Status(which)));
        statuses.list.reserve_exact(usize::from(statuses.list.len() < 4));
        statuses.list.push(Status { id: which.id, ..status });
        self.refresh_stats(owner);
        Ok(which)
    }

    pub fn edit_status<T>(&mut self, which: StatusRef, edit: impl FnOnce(&mut Status) -> T) -> Option<T> {
        let status = self.status_mut(which)?;
        let (result, ticks) = (edit(status), status.has_hook(Hook::OnTick));
        self.schedule.tickers.extend(ticks.then_some(Owner::Status(which)));
        self.refresh_stats(which.owner);
        Some(result)
    }

    /// Says whether it was there. It can be read until the end of the tick.
    pub(in crate::sim) fn end_status(&mut self, which: StatusRef, reason: &'static str) -> bool {
        let Some(statuses) = self.things.get_mut::<Statuses>(which.owner) else { return false };
        let Some(at) = statuses.list.iter().position(|status| status.id == which.id) else { return false };
        self.statuses.ended.insert(which, (statuses.list.remove(at), reason));
        self.schedule.tickers.remove(&Owner::Status(which));
        self.timers.cancel(Owner::Status(which), None);
        self.loosen_holds(which);
        self.refresh_stats(which.owner);
        true
    }

    /// The things that may have a status that pulses or expires in this tick. Give each back to `reschedule`.
    pub(in crate::sim) fn take_status_owners(&mut self) -> Vec<ThingId> {
        self.schedule.pulses.take(self.tick)
    }

    /// Its oldest status whose clock `when` is due. It is for winding that clock, which no stat depends on.
    pub(in crate::sim) fn first_due(
        &mut self,
        owner: ThingId,
        when: fn(&Status) -> Option<Ticks>,
    ) -> Option<&mut Status> {
        let list = &mut self.things.get_mut::<Statuses>(owner)?.list;
        list.iter_mut().find(|status| when(status).is_some_and(|due| due <= self.tick))
    }

    pub(in crate::sim) fn reschedule(&mut self, owner: ThingId) {
        if let Some(statuses) = self.things.get_mut::<Statuses>(owner) {
            statuses.due = statuses.due.filter(|&due| due > self.tick);
            self.schedule_statuses(owner);
        }
    }

    fn schedule_statuses(&mut self, id: ThingId) {
        let Some(statuses) = self.things.get_mut::<Statuses>(id) else { return };
        let next = statuses.list.iter().flat_map(|status| [status.pulse, status.deadline()]).flatten().min();
        if let Some(next) = next.filter(|&next| statuses.due.is_none_or(|due| next < due)) {
            statuses.due = Some(next);
            self.schedule.pulses.add(next, id);
        }
    }

    pub(super) fn index_statuses(&mut self, id: ThingId) {
        let ticking = self.statuses_where(id, |status| status.has_hook(Hook::OnTick));
        self.schedule.tickers.extend(ticking.into_iter().map(Owner::Status));
        self.refresh_stats(id);
    }

    pub(super) fn unindex_statuses(&mut self) {
        for statuses in self.things.query::<&mut Statuses>() {
            (statuses.granted, statuses.due) = (Vec::new(), None);
        }
    }
}

impl Swap<'_> {
    /// Points its statuses at the content in force, and gives the definitions that this no longer has.
    pub fn redefine_statuses(&mut self, id: ThingId) -> Vec<Arc<StatusDef>> {
        let (content, version, now) = (self.0.content().clone(), self.0.version(), self.0.now());
        let mut deleted = Vec::new();
        for status in self.0.things.get_mut::<Statuses>(id).into_iter().flat_map(|all| &mut all.list) {
            match status.def.as_ref().map(|old| content.statuses.get(&old.name).ok_or(old)) {
                Some(Err(old)) => deleted.push(old.clone()),
                Some(Ok(new)) => {
                    status.pulse = new.every.map(|every| status.pulse.unwrap_or(now + every));
                    status.stacks = status.stacks.min(new.max_stacks.unwrap_or(u32::MAX)).max(1);
                    (status.def, status.version) = (Some(new.clone()), version);
                }
                None => status.version = version,
            }
        }
        deleted
    }
}
