//! A status instance: what can be asked of it and set on it, and its end.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::chain::Job;
use super::{EventKind, Owner, Sim, Version};
use crate::base::{Name, Origin, ThingId, Ticks};
use crate::content::{Hook, Modifier, StatusDef};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct StatusRef {
    pub owner: ThingId,
    /// Counts up through the run, so the lower is the older.
    pub id: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Statuses {
    /// Oldest first.
    pub list: Vec<Status>,
    #[serde(skip)]
    pub granted: Vec<Name>,
    /// The tick for which it is on the calendar.
    #[serde(skip)]
    pub due: Option<Ticks>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Status {
    pub(super) id: u64,
    pub(super) nature: Nature,
    /// None for one without a name. A save finds it again by name and version.
    #[serde(skip)]
    pub def: Option<Arc<StatusDef>>,
    pub(super) version: Version,
    pub source: Option<ThingId>,
    /// The line that last applied it.
    pub origin: Option<Origin>,
    pub started: Ticks,
    pub(super) ends: Option<Ticks>,
    /// Its time left at the last application.
    pub duration: Option<Ticks>,
    pub(super) pulse: Option<Ticks>,
    pub power: f64,
    pub stacks: u32,
    /// What `set_modifier` put in place of its definition's.
    pub(super) own: BTreeMap<Name, Modifier>,
    /// The zones that keep it from expiring.
    pub(super) holders: u32,
    /// A stronger one of its name is acting.
    #[serde(skip)]
    pub dormant: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Nature {
    Named(Name),
    Speed {
        factor: f64,
        key: Option<Name>,
    },
    /// Damage of a type, or healing, over time. Amounts are thousandths.
    Flow {
        damage_type: Option<Name>,
        total: i64,
        paid: i64,
        over: Ticks,
        key: Option<Name>,
    },
}

impl Status {
    pub fn name(&self) -> Option<&Name> {
        if let Nature::Named(name) = &self.nature { Some(name) } else { None }
    }

    pub fn key(&self) -> Option<&Name> {
        match &self.nature {
            Nature::Named(_) => None,
            Nature::Speed { key, .. } | Nature::Flow { key, .. } => key.as_ref(),
        }
    }

    /// Its name or key, or else the verb that made it.
    pub fn title(&self) -> Name {
        let verb = || match &self.nature {
            Nature::Flow { damage_type: Some(_), .. } => "damage".into(),
            Nature::Flow { .. } => "heal".into(),
            _ => "scale_speed".into(),
        };
        self.name().or(self.key()).cloned().unwrap_or_else(verb)
    }

    /// Whether `label` is its name, its key or one of its tags.
    pub(super) fn answers_to(&self, label: &str) -> bool {
        self.key().is_some_and(|key| key == label)
            || self.def.iter().flat_map(|def| &def.tags).any(|tag| tag == label)
    }

    pub(super) fn has_hook(&self, hook: Hook) -> bool {
        self.def.as_ref().is_some_and(|def| def.has_hook(hook))
    }

    /// The tick on which it expires, unless it has no end or a zone holds it.
    pub(super) fn deadline(&self) -> Option<Ticks> {
        self.ends.filter(|_| self.holders == 0)
    }
}

impl Sim {
    /// Its statuses, oldest first.
    pub fn statuses(&self, owner: ThingId) -> Vec<StatusRef> {
        self.statuses_where(owner, |_| true)
    }

    /// Its oldest status of that name or key, or else with that tag.
    pub fn status(&self, owner: ThingId, label: &str) -> Option<StatusRef> {
        let statuses = self.things.get::<Statuses>(owner)?;
        let named = statuses.list.iter().find(|status| status.name().is_some_and(|name| name == label));
        let status = named.or_else(|| statuses.list.iter().find(|status| status.answers_to(label)))?;
        Some(StatusRef { owner, id: status.id })
    }

    pub(super) fn statuses_where(&self, owner: ThingId, wanted: impl Fn(&Status) -> bool) -> Vec<StatusRef> {
        let Some(statuses) = self.things.get::<Statuses>(owner) else { return Vec::new() };
        statuses
            .list
            .iter()
            .filter(|status| wanted(status))
            .map(|status| StatusRef { owner, id: status.id })
            .collect()
    }

    /// Reads a status. One that has ended can be read until the end of the tick.
    pub fn with_status<T>(&self, which: StatusRef, read: impl FnOnce(&Status) -> T) -> Option<T> {
        let statuses = self.things.get::<Statuses>(which.owner);
        let live = statuses.as_ref().and_then(|all| all.list.iter().find(|status| status.id == which.id));
        live.or_else(|| Some(&self.index.leaving.statuses.get(&which)?.0)).map(read)
    }

    pub(super) fn status_mut(&mut self, which: StatusRef) -> Option<&mut Status> {
        self.things.get_mut::<Statuses>(which.owner)?.list.iter_mut().find(|status| status.id == which.id)
    }

    pub fn status_lasts(&self, which: StatusRef) -> bool {
        !self.index.leaving.statuses.contains_key(&which) && self.with_status(which, |_| ()).is_some()
    }

    pub(super) fn status_acts(&mut self, which: StatusRef) -> bool {
        self.status_mut(which).is_some_and(|status| !status.dormant)
    }

    /// None if it has no end; 0 once it has ended.
    pub fn remaining(&self, which: StatusRef) -> Option<Ticks> {
        if !self.status_lasts(which) {
            return Some(0);
        }
        self.with_status(which, Status::deadline)?.map(|ends| ends.saturating_sub(self.now()))
    }

    /// None takes its end away, and 0 ends it.
    pub fn set_remaining(&mut self, which: StatusRef, remaining: Option<Ticks>) {
        if remaining == Some(0) {
            return self.scope(|sim| sim.end_status(which, "expired"));
        }
        let ends = remaining.map(|ticks| self.now() + ticks);
        self.edit_status(which, |status| status.ends = ends);
    }

    pub fn set_power(&mut self, which: StatusRef, power: f64) {
        self.edit_status(which, |status| status.power = power);
    }

    /// No more than `max_stacks`; 0 ends it.
    pub fn set_stacks(&mut self, which: StatusRef, stacks: u32) {
        if stacks == 0 {
            return self.scope(|sim| sim.end_status(which, "removed"));
        }
        self.edit_status(which, |status| {
            status.stacks =
                stacks.min(status.def.as_ref().and_then(|def| def.max_stacks).unwrap_or(u32::MAX));
        });
    }

    /// None restores its definition's.
    pub fn set_modifier(&mut self, which: StatusRef, stat: &str, modifier: Option<Modifier>) {
        self.edit_status(which, |status| match modifier {
            Some(modifier) => _ = status.own.insert(stat.into(), modifier),
            None => _ = status.own.remove(stat),
        });
    }

    pub(super) fn edit_status(&mut self, which: StatusRef, edit: impl FnOnce(&mut Status)) {
        if let Some(status) = self.status_mut(which) {
            edit(status);
            self.restat(which.owner);
        }
    }

    /// Ends every status that answers to one of `labels`, but for those named `spared`.
    pub(super) fn remove_statuses(&mut self, owner: ThingId, labels: &[Name], spared: Option<&Name>) {
        let goes = |status: &Status| {
            labels.iter().any(|label| status.answers_to(label))
                && (spared.is_none() || status.name() != spared)
        };
        self.statuses_where(owner, goes).into_iter().for_each(|which| self.end_status(which, "removed"));
    }

    pub(super) fn end_statuses(&mut self, owner: ThingId, reason: &'static str) {
        self.statuses(owner).into_iter().for_each(|which| self.end_status(which, reason));
    }

    pub(super) fn end_status(&mut self, which: StatusRef, reason: &'static str) {
        let Some(statuses) = self.things.get_mut::<Statuses>(which.owner) else { return };
        let Some(at) = statuses.list.iter().position(|status| status.id == which.id) else { return };
        let status = statuses.list.remove(at);
        let (name, key) = (status.name().cloned(), status.key().cloned());
        self.record(EventKind::StatusEnded { target: which.owner, name, key, reason });
        if status.has_hook(Hook::OnRemove) {
            self.defer(Job::OnRemove(Owner::Status(which), reason));
        }
        self.index.tickers.remove(&Owner::Status(which));
        self.run.timers.cancel(Owner::Status(which), None);
        self.index.leaving.statuses.insert(which, (status, reason));
        self.loosen_holds(which);
        self.restat(which.owner);
    }
}
