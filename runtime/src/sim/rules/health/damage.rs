//! The damage path, and healing.

use super::death::die;
use crate::base::{Name, Origin, ThingId};
use crate::sim::dispatch::{Job, Outcome};
use crate::sim::world::{Def, Health, POINT, Topic, points, thousandths};
use crate::sim::{Arguments, EventKind, Hit, Owner, Sim};
use crate::vocabulary::{DEFAULT_DAMAGE_TYPE, Hook};

/// Deals damage of a type, or else heals. Gives the health lost or gained.
pub(in crate::sim) fn damage_or_heal(
    sim: &mut Sim,
    target: ThingId,
    amount: f64,
    damage_type: Option<&Name>,
    origin: Option<&Origin>,
) -> f64 {
    match damage_type {
        Some(damage_type) => damage(sim, target, amount, damage_type, origin),
        None => heal(sim, target, amount, origin),
    }
}

fn damage(sim: &mut Sim, target: ThingId, amount: f64, damage_type: &Name, origin: Option<&Origin>) -> f64 {
    let Some((taken, unresisted, has_hooks)) = sim.world.exposure(target, damage_type) else { return 0.0 };
    let amount = points(thousandths(amount * taken * unresisted));
    let (source, secondary) = (sim.acting().source, sim.acting().secondary);
    let mut hit = Hit { amount, damage_type: damage_type.clone(), source, target, secondary };

    let told = if has_hooks { listeners_of(sim, target, Hook::OnDamaged) } else { Vec::new() };
    if has_hooks
        && !run_before_hooks(sim, target, Hook::BeforeDamage, |sim, owner, hook| {
            sim.call(owner, hook, Arguments::Hit(&mut hit))
        })
    {
        return 0.0;
    }
    let Some(health) = living_health(sim, target) else { return 0.0 };
    let before = health.now;
    health.now = (before - thousandths(hit.amount)).max(0);
    let mut after = health.now;
    if after == 0
        && !run_before_hooks(sim, target, Hook::BeforeDeath, |sim, owner, hook| {
            sim.call(owner, hook, Arguments::Hit(&mut hit))
        })
    {
        after = sim.world.get_mut::<Health>(target).map_or(0, |health| {
            health.now = POINT.min(health.max);
            health.now
        });
    }
    let lost = points((before - after).max(0));
    if lost > 0.0 {
        hit.amount = lost;
        told.into_iter().for_each(|owner| sim.defer(Job::OnDamaged(owner, hit.clone())));
        let (damage_type, origin) = (hit.damage_type.clone(), origin.cloned());
        sim.record(EventKind::Damaged {
            target,
            source,
            amount: lost,
            health: points(after),
            damage_type,
            origin,
        });
    }
    if after == 0 {
        die(sim, hit);
    }
    lost
}

/// Its acting statuses that have the hook, oldest first, and then itself.
fn listeners_of(sim: &Sim, id: ThingId, hook: Hook) -> Vec<Owner> {
    let statuses = sim.world.statuses_about(id, (Topic::Hooks, hook.name()), usize::MAX);
    let own = sim.world.get::<Def>(id).filter(|def| def.has_hook(hook)).map(|_| Owner::Thing(id));
    statuses.into_iter().map(Owner::Status).chain(own).collect()
}

/// Runs the `before_*` hooks of a thing until one cancels, and says whether none did.
pub(in crate::sim) fn run_before_hooks(
    sim: &mut Sim,
    id: ThingId,
    hook: Hook,
    mut call: impl FnMut(&mut Sim, Owner, Hook) -> Outcome,
) -> bool {
    listeners_of(sim, id, hook).into_iter().all(|owner| {
        matches!(owner, Owner::Status(status) if !sim.world.status_acts(status))
            || call(sim, owner, hook) != Outcome::ReturnedFalse
    })
}

/// A status that has since been ended hears nothing, unless it was this death that ended it.
pub(in crate::sim) fn tell_damaged(sim: &mut Sim, owner: Owner, mut hit: Hit) {
    let ended = if let Owner::Status(status) = owner { sim.world.why_ended(status) } else { None };
    if ended.is_none_or(|reason| reason == "died") {
        sim.call(owner, Hook::OnDamaged, Arguments::Hit(&mut hit));
    }
}

fn living_health(sim: &mut Sim, id: ThingId) -> Option<&mut Health> {
    sim.world.is_alive(id).then(|| sim.world.get_mut(id))?
}

fn heal(sim: &mut Sim, target: ThingId, amount: f64, origin: Option<&Origin>) -> f64 {
    let Some(health) = living_health(sim, target) else { return 0.0 };
    let gained = thousandths(amount).min(health.max - health.now);
    health.now += gained;
    let (amount, health) = (points(gained), points(health.now));
    if gained > 0 {
        sim.record(EventKind::Healed {
            target,
            source: sim.acting().source,
            amount,
            health,
            origin: origin.cloned(),
        });
    }
    amount
}

pub(in crate::sim) fn set_health(sim: &mut Sim, target: ThingId, to: f64, origin: Option<&Origin>) {
    let source = sim.acting().source;
    let Some(health) = living_health(sim, target) else { return };
    let after = thousandths(to).clamp(0, health.max);
    let before = std::mem::replace(&mut health.now, after);
    if after != before {
        sim.record(EventKind::HealthSet { target, source, health: points(after), origin: origin.cloned() });
    }
    if after == 0 {
        die(
            sim,
            Hit {
                amount: points(before),
                damage_type: DEFAULT_DAMAGE_TYPE.clone(),
                source,
                target,
                secondary: false,
            },
        );
    }
}
