//! Statuses pulse, then expire. A thing is only looked at on a tick when one of its own is due.

use super::ending::end;
use crate::sim::dispatch::Acting;
use crate::sim::rules::effects::{self, List, Pass};
use crate::sim::rules::health;
use crate::sim::world::{POINT, StatusKind, points};
use crate::sim::{Owner, Sim, Status, StatusRef};

pub(in crate::sim) fn pulse_and_expire(sim: &mut Sim) {
    let owners = sim.world.take_status_owners();
    for &owner in &owners {
        let mut last = StatusRef { owner, id: 0 };
        while sim.scope(|sim| pulse_next(sim, &mut last)).is_some() {}
    }
    for owner in owners {
        let mut last = StatusRef { owner, id: 0 };
        while let Some(&mut Status { id, .. }) = sim.world.next_due(last, Status::deadline) {
            last.id = id;
            sim.scope(|sim| end(sim, last, "expired"));
        }
        sim.world.reschedule(owner);
    }
}

/// Pulses the next that is due after the `last`, if there is one.
fn pulse_next(sim: &mut Sim, last: &mut StatusRef) -> Option<()> {
    let tick = sim.world.tick();
    let status = sim.world.next_due(*last, |status| status.pulse)?;
    last.id = status.id;
    let which @ StatusRef { owner, .. } = *last;
    let acting = Acting {
        thing: Some(owner),
        source: status.source,
        version: Some(status.version),
        ..Acting::default()
    };
    if let StatusKind::OverTime { damage_type, total, paid, over, .. } = &mut status.kind {
        let elapsed = tick - status.started;
        status.pulse = (elapsed < *over).then_some(tick + 1);
        let unit = if *total % POINT == 0 { POINT } else { 1 };
        let owed = (i128::from(*total / unit) * i128::from(elapsed) / i128::from(*over)) as i64 * unit;
        let part = owed - std::mem::replace(paid, owed);
        let (damage_type, origin) = (damage_type.clone(), status.origin.clone());
        if part > 0 {
            sim.acting_as(acting, |sim| {
                health::damage_or_heal(sim, owner, points(part), damage_type.as_ref(), origin.as_ref())
            });
        }
        return Some(());
    }
    status.pulse = status.def.as_ref().and_then(|def| def.every).map(|every| tick + every);
    if !status.dormant && status.pulse.is_some() {
        let pass = Pass::only(owner, status.power * f64::from(status.stacks));
        sim.acting_as(acting, |sim| effects::run_list(sim, &List::Own(Owner::Status(which)), 0, pass));
    }
    Some(())
}
