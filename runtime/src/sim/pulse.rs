//! Statuses pulse, then expire. A thing is only looked at on a tick when one of its own is due.

use super::chain::Acting;
use super::health::{POINT, points};
use super::status::{Nature, Statuses};
use super::verbs::Pass;
use super::{Arguments, Owner, Sim, StatusRef};
use crate::base::{ThingId, Ticks};
use crate::content::Hook;

impl Sim {
    pub(super) fn schedule_statuses(&mut self, id: ThingId) {
        let Some(statuses) = self.things.get_mut::<Statuses>(id) else { return };
        let next = statuses.list.iter().flat_map(|status| [status.pulse, status.deadline()]).flatten().min();
        if let Some(next) = next.filter(|&next| statuses.due.is_none_or(|due| next < due)) {
            statuses.due = Some(next);
            self.index.pulses.add(next, id);
        }
    }

    pub(super) fn pulse_and_expire_statuses(&mut self) {
        let tick = self.run.tick;
        let owners = self.index.pulses.take(tick);
        for &owner in &owners {
            while let Some(which) = self.first_due(owner, |status| status.pulse) {
                self.scope(|sim| sim.pulse(which));
            }
        }
        for owner in owners {
            while let Some(which) = self.first_due(owner, super::Status::deadline) {
                self.scope(|sim| sim.end_status(which, "expired"));
            }
            if let Some(statuses) = self.things.get_mut::<Statuses>(owner) {
                statuses.due = statuses.due.filter(|&due| due > tick);
                self.schedule_statuses(owner);
            }
        }
    }

    fn first_due(&mut self, owner: ThingId, when: fn(&super::Status) -> Option<Ticks>) -> Option<StatusRef> {
        let list = &self.things.get_mut::<Statuses>(owner)?.list;
        let status = list.iter().find(|status| when(status).is_some_and(|due| due <= self.run.tick))?;
        Some(StatusRef { owner, id: status.id })
    }

    fn pulse(&mut self, which: StatusRef) {
        let (tick, owner) = (self.run.tick, which.owner);
        let Some(status) = self.status_mut(which) else { return };
        let acting = Acting {
            thing: Some(owner),
            source: status.source,
            version: Some(status.version),
            ..Acting::default()
        };
        if let Nature::Flow { damage_type, total, paid, over, .. } = &mut status.nature {
            let elapsed = tick - status.started;
            status.pulse = (elapsed < *over).then_some(tick + 1);
            let unit = if *total % POINT == 0 { POINT } else { 1 };
            let owed = (i128::from(*total / unit) * i128::from(elapsed) / i128::from(*over)) as i64 * unit;
            let part = owed - std::mem::replace(paid, owed);
            let (damage_type, origin) = (damage_type.clone(), status.origin.clone());
            if part > 0 {
                self.acting_as(acting, |sim| {
                    sim.pay(owner, points(part), damage_type.as_ref(), origin.as_ref())
                });
            }
            return;
        }
        status.pulse = status.def.as_ref().and_then(|def| def.every).map(|every| tick + every);
        let Some(def) = status.def.clone().filter(|def| !status.dormant && def.every.is_some()) else {
            return;
        };
        let pass = Pass::only(owner, status.power * f64::from(status.stacks));
        let went_well = self.acting_as(acting, |sim| sim.run_entries(&def.effects, pass));
        if went_well && def.has_hook(Hook::ApplyEffect) && self.status_lasts(which) {
            self.call(Owner::Status(which), Hook::ApplyEffect, Arguments::Thing(Some(owner)));
        }
    }
}
