//! `while_inside`: what zones hold on those within them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::admission::Term;
use super::chain::Acting;
use super::things::{Def, Identity};
use super::{Reply, Sim, StatusRef};
use crate::base::{Name, ThingId, Vec2};
use crate::content::{Held, Hold, Stacking};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Holds(Vec<Grip>);

/// One line of a `while_inside`, on one thing. It is known by its zone's name rather than its
/// zone, so that a walk over a field of them is one unbroken hold.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Grip {
    zone: Name,
    line: usize,
    hold: Hold,
    /// False if its `chance` failed.
    took: bool,
    /// Another status or a hook kept it off, which may not last.
    #[serde(default)]
    opposed: bool,
    status: Option<StatusRef>,
}

impl Grip {
    fn is(&self, other: &Grip) -> bool {
        (&self.zone, self.line, &self.hold) == (&other.zone, other.line, &other.hold)
    }
}

impl Sim {
    /// Units a second, before `push_taken`.
    pub(super) fn drift(&self, id: ThingId) -> Vec2 {
        let Some(holds) = self.things.get::<Holds>(id).filter(|_| self.is_mover(id)) else {
            return Vec2::ZERO;
        };
        holds.0.iter().fold(Vec2::ZERO, |sum, grip| match grip.hold {
            Hold::Drift(drift) if grip.took => sum + drift,
            _ => sum,
        })
    }

    /// After a change to a zone.
    pub(super) fn refresh_holds_of(&mut self, zone: ThingId) {
        if self.things.get_mut::<Def>(zone).is_some_and(|def| !def.while_inside.is_empty()) {
            self.scope(|sim| sim.occupants(zone).into_iter().for_each(|id| sim.refresh_holds(id)));
        }
    }

    /// Lets go of what no zone holds any more, and takes up what is new.
    pub(super) fn refresh_holds(&mut self, id: ThingId) {
        let wanted = self.wanted_grips(id);
        if wanted.is_empty() && !self.things.has::<Holds>(id) {
            return;
        }
        let Some(Holds(grips)) = self.things.get_or_default(id) else { return };
        let lapsed: Vec<Grip> =
            grips.extract_if(.., |grip| !wanted.iter().any(|(other, ..)| grip.is(other))).collect();
        let fresh: Vec<_> =
            wanted.into_iter().filter(|(other, ..)| !grips.iter().any(|grip| grip.is(other))).collect();
        if lapsed.is_empty() && fresh.is_empty() {
            return;
        }
        // Noted before any hook runs, so that a hook that comes back here does not take them twice.
        grips.extend(fresh.iter().map(|(grip, ..)| grip.clone()));
        lapsed.into_iter().filter_map(|grip| grip.status).for_each(|status| self.let_go(status));
        for (grip, held, zone) in fresh {
            let version = self.things.get_mut::<Identity>(zone).map(|identity| identity.version);
            let acting = Acting {
                thing: Some(zone),
                source: Some(zone),
                version,
                link: self.chain.acting.link,
                ..Acting::default()
            };
            let reply = self.acting_as(acting, |sim| sim.take_hold(id, &held));
            let (took, opposed) =
                (reply.is_some(), matches!(reply, Some(Reply::Refused("blocked" | "cancelled"))));
            let status = if let Some(Reply::Status(status)) = reply { Some(status) } else { None };
            match self
                .things
                .get_mut::<Holds>(id)
                .and_then(|holds| holds.0.iter_mut().find(|own| own.is(&grip) && !own.took))
            {
                Some(own) => (own.took, own.opposed, own.status) = (took, opposed, status),
                None => status.into_iter().for_each(|status| self.let_go(status)),
            }
        }
        self.restat(id);
    }

    /// The lines of the nearest zone of each name, with that zone.
    fn wanted_grips(&self, id: ThingId) -> Vec<(Grip, Held, ThingId)> {
        let here = self.position(id).unwrap_or_default();
        let mut nearest: BTreeMap<Name, (f64, ThingId, Def)> = BTreeMap::new();
        for zone in self.zones_around(id) {
            let holding =
                |def: &Def| !def.while_inside.is_empty() && self.is_alive(zone) && self.is_alive(id);
            let Some(def) = self.def(zone).filter(holding) else { continue };
            if self.is_spent(zone)
                || self.read_trigger(zone, |trigger, _| trigger.is_switched_off()) == Some(true)
            {
                continue;
            }
            let distance = (self.position(zone).unwrap_or_default() - here).length();
            if nearest.get(&def.name).is_none_or(|&(least, ..)| distance < least) {
                nearest.insert(def.name.clone(), (distance, zone, def));
            }
        }
        let mut wanted = Vec::new();
        for (name, (_, zone, def)) in nearest {
            for (line, held) in def.while_inside.iter().enumerate() {
                let hold = match held.hold {
                    Hold::Drift(drift) => Hold::Drift(drift.turned(self.facing(zone))),
                    ref other => other.clone(),
                };
                if self.passes_tags(Some(id), &held.if_tag, &held.unless_tag) {
                    wanted.push((
                        Grip { zone: name.clone(), line, hold, took: false, opposed: false, status: None },
                        held.clone(),
                        zone,
                    ));
                }
            }
        }
        wanted
    }

    /// None if its `chance` fails.
    fn take_hold(&mut self, id: ThingId, held: &Held) -> Option<Reply> {
        if !self.wins(held.chance) {
            return None;
        }
        let origin = Some(&held.origin);
        let reply = match &held.hold {
            Hold::Status { name, power } => self.apply_status(id, name, Term::Held, *power, origin),
            Hold::ScaleSpeed { factor, key } => {
                self.scale_speed(id, *factor, Term::Held, key.clone(), origin)
            }
            Hold::Drift(_) => Ok(Reply::Nil),
        };
        Some(reply.map_err(|message| self.report(held.origin.clone(), message)).unwrap_or_default())
    }

    /// A status has ended. The next contact step takes it up again if a zone held it, and tries
    /// those that it may have kept off.
    pub(super) fn loosen_holds(&mut self, ended: StatusRef) {
        let Some(Holds(grips)) = self.things.get_mut(ended.owner) else { return };
        if grips.extract_if(.., |grip| grip.opposed || grip.status == Some(ended)).count() > 0 {
            self.index.disturbed.push(ended.owner);
        }
    }

    /// The status stays if another zone holds it, or it has time of its own left.
    fn let_go(&mut self, which: StatusRef) {
        let now = self.now();
        let Some(status) = self.status_mut(which) else { return };
        status.holders = status.holders.saturating_sub(1);
        if status.deadline().is_some_and(|ends| ends <= now) {
            self.end_status(which, "removed");
        } else if status.def.as_ref().is_some_and(|def| def.stacking == Stacking::Stack) {
            status.stacks = (status.stacks - 1).max(1);
        }
    }
}
