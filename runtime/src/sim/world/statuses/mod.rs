//! The statuses on things. Each change works out again the stats, tags and clocks that follow from them.

mod holds;
mod instance;
mod list;
mod stats;
mod topic;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(in crate::sim) use holds::{ActiveHold, Holds};
pub(crate) use instance::{Status, StatusKind, StatusRef};
pub(super) use list::Statuses;
pub(in crate::sim) use topic::Topic;

use super::{Owner, Swap, World};
use crate::base::{ThingId, Ticks, limits};
use crate::content::StatusDef;
use crate::vocabulary::Hook;
use crate::vocabulary::Section;

#[derive(Default)]
pub(super) struct History {
    pub last_id: u64,
    /// Those that have ended in this tick, with why.
    ended: BTreeMap<StatusRef, (Status, &'static str)>,
    /// Things with so many statuses that their speed is left until it is needed.
    unpaced: Vec<ThingId>,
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
        let all = self.get::<Statuses>(owner);
        all.iter().flat_map(|all| all.iter()).map(|status| StatusRef { owner, id: status.id }).collect()
    }

    /// Its oldest status of that name, or else with that key or tag.
    pub fn status(&self, owner: ThingId, label: &str) -> Option<StatusRef> {
        let first = |topic| self.statuses_about(owner, (topic, label), 1).pop();
        first(Topic::Named).or_else(|| first(Topic::Labelled))
    }

    /// Its oldest statuses that have a word under a topic, up to the `most` that are of use.
    pub(in crate::sim) fn statuses_about(
        &self,
        owner: ThingId,
        (topic, word): (Topic, &str),
        most: usize,
    ) -> Vec<StatusRef> {
        let Some(all) = self.get::<Statuses>(owner) else { return Vec::new() };
        all.about(topic, word).take(most).map(|status| StatusRef { owner, id: status.id }).collect()
    }

    pub(in crate::sim) fn count_statuses(&self, owner: ThingId, name: &str) -> usize {
        self.get::<Statuses>(owner).map_or(0, |all| all.count(name))
    }

    /// Whether a status of its own, other than `itself`, `blocks` one of this definition.
    pub(in crate::sim) fn is_blocked(&self, owner: ThingId, def: &StatusDef, itself: Option<u64>) -> bool {
        let Some(all) = self.get::<Statuses>(owner) else { return false };
        def.tags.iter().flat_map(|tag| all.about(Topic::Blocks, tag)).any(|status| Some(status.id) != itself)
    }

    /// Whom the kills pay of the newest status that `source` has put on it.
    pub(in crate::sim) fn earner_of_status(&self, owner: ThingId, source: ThingId) -> Option<ThingId> {
        self.get::<Statuses>(owner)?.iter().rfind(|status| status.source == Some(source))?.earner
    }

    /// Reads a status. One that has ended can be read until the end of the tick.
    pub fn with_status<T>(&self, which: StatusRef, read: impl FnOnce(&Status) -> T) -> Option<T> {
        let statuses = self.get::<Statuses>(which.owner);
        let live = statuses.as_ref().and_then(|all| all.get(which.id));
        live.or_else(|| Some(&self.statuses.ended.get(&which)?.0)).map(read)
    }

    pub fn status_lasts(&self, which: StatusRef) -> bool {
        !self.statuses.ended.contains_key(&which) && self.with_status(which, |_| ()).is_some()
    }

    pub(in crate::sim) fn status_acts(&mut self, which: StatusRef) -> bool {
        self.things
            .get_mut::<Statuses>(which.owner)
            .and_then(|all| all.get(which.id))
            .is_some_and(|status| !status.dormant)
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
        if statuses.iter().len() >= limits::STATUSES {
            return Err(format!(
                "a thing can hold {} statuses at most; give this one a `duration`, or a `key` or `stacking` that merges it",
                limits::STATUSES
            ));
        }
        self.statuses.last_id = which.id;
        self.schedule.tickers.extend(status.has_hook(Hook::OnTick).then_some(Owner::Status(which)));
        let (def, due) = (status.def.clone(), status.next_due());
        statuses.push(Status { id: which.id, ..status });
        self.remind(owner, due);
        self.refresh_stats(owner, def.iter().flat_map(|def| &def.grants));
        Ok(which)
    }

    pub fn edit_status<T>(&mut self, which: StatusRef, edit: impl FnOnce(&mut Status) -> T) -> Option<T> {
        let all = self.things.get_mut::<Statuses>(which.owner)?;
        let (result, due, ticks) =
            all.edit(which.id, |status| (edit(status), status.next_due(), status.has_hook(Hook::OnTick)))?;
        self.schedule.tickers.extend(ticks.then_some(Owner::Status(which)));
        self.remind(which.owner, due);
        self.refresh_stats(which.owner, []);
        Some(result)
    }

    /// Says whether it was there. It can be read until the end of the tick.
    pub(in crate::sim) fn end_status(&mut self, which: StatusRef, reason: &'static str) -> bool {
        let all = self.things.get_mut::<Statuses>(which.owner);
        let Some(status) = all.and_then(|all| all.remove(which.id)) else { return false };
        self.statuses.ended.insert(which, (status, reason));
        self.schedule.tickers.remove(&Owner::Status(which));
        self.timers.cancel(Owner::Status(which), None);
        self.loosen_holds(which);
        self.refresh_stats(which.owner, []);
        true
    }

    /// The things that may have a status that pulses or expires in this tick. Give each back to `reschedule`.
    pub(in crate::sim) fn take_status_owners(&mut self) -> Vec<ThingId> {
        self.schedule.pulses.take(self.tick)
    }

    /// Its next status `after` that id whose clock `when` is due. It is for winding that clock, which no stat depends on.
    pub(in crate::sim) fn next_due(
        &mut self,
        StatusRef { owner, id: after }: StatusRef,
        when: fn(&Status) -> Option<Ticks>,
    ) -> Option<&mut Status> {
        self.things.get_mut::<Statuses>(owner)?.due_after(after, self.tick, when)
    }

    pub(in crate::sim) fn reschedule(&mut self, owner: ThingId) {
        if let Some(statuses) = self.things.get_mut::<Statuses>(owner) {
            statuses.due = statuses.due.filter(|&due| due > self.tick);
            let next = statuses.next_due(self.tick);
            self.remind(owner, next);
        }
    }

    /// Has its statuses looked at by that tick.
    fn remind(&mut self, id: ThingId, next: Option<Ticks>) {
        let Some((statuses, next)) = self.things.get_mut::<Statuses>(id).zip(next) else { return };
        if statuses.due.is_none_or(|due| next < due) {
            statuses.due = Some(next);
            self.schedule.pulses.add(next, id);
        }
    }

    pub(super) fn index_statuses(&mut self, id: ThingId) {
        let mut grants = Vec::new();
        if let Some(all) = self.things.get_mut::<Statuses>(id) {
            all.reindex();
            let ticking = all.iter().filter(|status| status.has_hook(Hook::OnTick));
            self.schedule
                .tickers
                .extend(ticking.map(|status| Owner::Status(StatusRef { owner: id, id: status.id })));
            grants.extend(all.iter().flat_map(|status| &status.def).flat_map(|def| &def.grants).cloned());
            self.reschedule(id);
        }
        self.refresh_stats(id, &grants);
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
        for status in self.0.things.get_mut::<Statuses>(id).into_iter().flat_map(Statuses::iter_mut) {
            let now_called =
                |old: &StatusDef| content.statuses.get(content.renames.follow(Section::Status, &old.name));
            match status.def.as_ref().map(|old| now_called(old).ok_or(old)) {
                Some(Err(old)) => deleted.push(old.clone()),
                Some(Ok(new)) => {
                    status.pulse = new.every.map(|every| status.pulse.unwrap_or(now + every));
                    status.stacks = status.stacks.min(new.max_stacks.unwrap_or(u32::MAX)).max(1);
                    status.kind = StatusKind::Named(new.name.clone());
                    (status.def, status.version) = (Some(new.clone()), version);
                }
                None => status.version = version,
            }
        }
        deleted
    }
}
