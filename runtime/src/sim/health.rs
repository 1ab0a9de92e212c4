//! The damage path, healing, death and revival.

use serde::{Deserialize, Serialize};

use super::calls::Outcome;
use super::chain::Job;
use super::look::Look;
use super::stats::stat;
use super::status::{Status, Statuses};
use super::things::{Def, Identity, Life};
use super::{Arguments, EventKind, Hit, Owner, Sim};
use crate::base::{Name, Origin, ThingId, limits};
use crate::content::{Hook, Kind};

/// Thousandths in a point. Health and resources count in them, so that their sums are exact.
pub(super) const POINT: i64 = 1000;

pub(super) fn thousandths(amount: f64) -> i64 {
    (amount.min(limits::AMOUNT) * POINT as f64).round() as i64
}

pub(super) fn points(thousandths: i64) -> f64 {
    thousandths as f64 / POINT as f64
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Health {
    now: i64,
    max: i64,
}

impl Health {
    pub fn full(max: f64) -> Self {
        let max = thousandths(max).max(1);
        Self { now: max, max }
    }
}

impl Sim {
    pub fn health(&self, id: ThingId) -> Option<f64> {
        self.things
            .get::<Health>(id)
            .map(|health| points(health.now))
            .or_else(|| self.run.remains.get(&id)?.health)
    }

    pub fn max_health(&self, id: ThingId) -> Option<f64> {
        self.things.get::<Health>(id).map(|health| points(health.max))
    }

    /// Follows a change of the maximum, which never kills.
    pub(super) fn clamp_health(&mut self, id: ThingId) {
        if let Some((health, def, statuses)) = self.things.parts::<(&mut Health, &Def, Option<&Statuses>)>(id)
        {
            health.max = Health::full(stat(def, statuses, "max_health")).max;
            health.now = health.now.min(health.max);
        }
    }

    /// Deals damage of a type, or else heals. Gives the health lost or gained.
    pub(super) fn pay(
        &mut self,
        target: ThingId,
        amount: f64,
        damage_type: Option<&Name>,
        origin: Option<&Origin>,
    ) -> f64 {
        match damage_type {
            Some(damage_type) => self.damage(target, amount, damage_type, origin),
            None => self.heal(target, amount, origin),
        }
    }

    fn damage(&mut self, target: ThingId, amount: f64, damage_type: &Name, origin: Option<&Origin>) -> f64 {
        let Some((identity, def, statuses)) =
            self.things.parts::<(&Identity, &Def, Option<&Statuses>)>(target)
        else {
            return 0.0;
        };
        if identity.life != Life::Alive {
            return 0.0;
        }
        let resisted = def.resist.get(damage_type).copied().unwrap_or(0.0);
        let amount =
            points(thousandths(amount * stat(def, statuses, "damage_taken") * (1.0 - resisted).max(0.0)));
        let scripted = |status: &Status| status.def.as_ref().is_some_and(|def| def.script.is_some());
        let has_hooks = def.script.is_some() || statuses.is_some_and(|all| all.list.iter().any(scripted));
        let (source, secondary) = (self.chain.acting.source, self.chain.acting.secondary);
        let mut hit = Hit { amount, damage_type: damage_type.clone(), source, target, secondary };

        let told = if has_hooks { self.listeners_of(target, Hook::OnDamaged) } else { Vec::new() };
        if has_hooks
            && !self.ask(target, Hook::BeforeDamage, |sim, owner, hook| {
                sim.call(owner, hook, Arguments::Hit(&mut hit))
            })
        {
            return 0.0;
        }
        let Some(health) = self.living_health(target) else { return 0.0 };
        let before = health.now;
        health.now = (before - thousandths(hit.amount)).max(0);
        let mut after = health.now;
        if after == 0
            && !self.ask(target, Hook::BeforeDeath, |sim, owner, hook| {
                sim.call(owner, hook, Arguments::Hit(&mut hit))
            })
        {
            after = self.things.get_mut::<Health>(target).map_or(0, |health| {
                health.now = POINT.min(health.max);
                health.now
            });
        }
        let lost = points((before - after).max(0));
        if lost > 0.0 {
            hit.amount = lost;
            told.into_iter().for_each(|owner| self.defer(Job::OnDamaged(owner, hit.clone())));
            let (damage_type, origin) = (hit.damage_type.clone(), origin.cloned());
            self.record(EventKind::Damaged {
                target,
                source,
                amount: lost,
                health: points(after),
                damage_type,
                origin,
            });
        }
        if after == 0 {
            self.die(hit);
        }
        lost
    }

    /// Its acting statuses that have the hook, oldest first, and then itself.
    fn listeners_of(&self, id: ThingId, hook: Hook) -> Vec<Owner> {
        let statuses = self.statuses_where(id, |status| !status.dormant && status.has_hook(hook));
        let own = self.things.get::<Def>(id).filter(|def| def.has_hook(hook)).map(|_| Owner::Thing(id));
        statuses.into_iter().map(Owner::Status).chain(own).collect()
    }

    /// Runs the `before_*` hooks of a thing until one cancels, and says whether none did.
    pub(super) fn ask(
        &mut self,
        id: ThingId,
        hook: Hook,
        mut call: impl FnMut(&mut Self, Owner, Hook) -> Outcome,
    ) -> bool {
        self.listeners_of(id, hook).into_iter().all(|owner| {
            matches!(owner, Owner::Status(status) if !self.status_acts(status))
                || call(self, owner, hook) != Outcome::ReturnedFalse
        })
    }

    /// A status that has since been ended hears nothing, unless it was this death that ended it.
    pub(super) fn tell_damaged(&mut self, owner: Owner, mut hit: Hit) {
        let ended =
            if let Owner::Status(status) = owner { self.index.leaving.statuses.get(&status) } else { None };
        if ended.is_none_or(|&(_, reason)| reason == "died") {
            self.call(owner, Hook::OnDamaged, Arguments::Hit(&mut hit));
        }
    }

    fn living_health(&mut self, id: ThingId) -> Option<&mut Health> {
        let (health, identity) = self.things.parts::<(&mut Health, &Identity)>(id)?;
        (identity.life == Life::Alive).then_some(health)
    }

    fn heal(&mut self, target: ThingId, amount: f64, origin: Option<&Origin>) -> f64 {
        let Some(health) = self.living_health(target) else { return 0.0 };
        let gained = thousandths(amount).min(health.max - health.now);
        health.now += gained;
        let (amount, health) = (points(gained), points(health.now));
        if gained > 0 {
            self.record(EventKind::Healed {
                target,
                source: self.chain.acting.source,
                amount,
                health,
                origin: origin.cloned(),
            });
        }
        amount
    }

    pub(super) fn set_health(&mut self, target: ThingId, to: f64, origin: Option<&Origin>) {
        let source = self.chain.acting.source;
        let Some(health) = self.living_health(target) else { return };
        let after = thousandths(to).clamp(0, health.max);
        let before = std::mem::replace(&mut health.now, after);
        if after != before {
            self.record(EventKind::HealthSet {
                target,
                source,
                health: points(after),
                origin: origin.cloned(),
            });
        }
        if after == 0 {
            self.die(Hit {
                amount: points(before),
                damage_type: "physical".into(),
                source,
                target,
                secondary: false,
            });
        }
    }

    fn die(&mut self, hit: Hit) {
        let (id, source) = (hit.target, hit.source);
        if !self.is_alive(id) {
            return;
        }
        self.set_life(id, Life::Dead);
        self.record(EventKind::Died { target: id, source });
        self.halt(id);
        self.end_statuses(id, "died");
        self.end_contacts(id);
        // An arrow has no use for loot; whoever shot it has.
        let shot = source.filter(|&source| self.kind(source) == Some(Kind::Projectile));
        if let Some(killer) = shot.and_then(|shot| self.source(shot)).or(source) {
            let yields = self.roll_yields(id);
            self.credit(killer, &yields);
        }
        self.defer(Job::OnDeath(hit));
        if self.def(id).is_some_and(|def| def.triggers().death) {
            self.defer(Job::DeathFiring(id));
        }
        self.consider_leaving(id);
    }

    pub(super) fn revive(&mut self, id: ThingId) {
        if self.life(id) == Life::Dead {
            self.things.get_mut::<Health>(id).into_iter().for_each(|health| health.now = health.max);
            self.set_life(id, Life::Alive);
            self.record(EventKind::Revived { target: id, source: self.chain.acting.source });
        }
    }

    fn set_life(&mut self, id: ThingId, life: Life) {
        let died = (life == Life::Dead).then_some(self.now());
        self.things.get_mut::<Identity>(id).into_iter().for_each(|identity| identity.life = life);
        self.things.get_or_default::<Look>(id).into_iter().for_each(|look| look.died = died);
        self.place_in_space(id);
        self.keep_beat(id);
    }
}
