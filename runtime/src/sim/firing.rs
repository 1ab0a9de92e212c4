//! From being set off to the last victim.

use super::arming::{Alarm, Fuse, Rest, Skip, Trigger};
use super::calls::Outcome;
use super::chain::{Acting, Step};
use super::look::Look;
use super::things::Identity;
use super::verbs::Pass;
use super::{Arguments, EventKind, Owner, Search, Sim};
use crate::base::{Shape, ThingId, Value};
use crate::content::{Area, Hook, Kind, Spot, ThingDef};

impl Sim {
    /// Sets it off if it is armed and does not decline, and says whether it did.
    pub(super) fn set_off(&mut self, id: ThingId, who: Option<ThingId>) -> bool {
        let Some(def) = self.def(id).filter(|_| self.is_alive(id)) else { return false };
        if let Some(Some(reason)) = self.read_trigger(id, Trigger::why_unready) {
            self.skip(id, who, reason);
            return false;
        }
        self.as_firing(id, &def, |sim| {
            if !sim.agrees(id, who) || !sim.is_armed(id) {
                return false;
            }
            let (lit, ends) = (sim.now(), sim.now() + def.fuse);
            sim.spend(id, (def.fuse > 0).then_some(Fuse { lit, ends, who }));
            def.fuse > 0 || sim.fire(id, &def, who, who)
        })
    }

    pub(super) fn burn_down(&mut self, id: ThingId) {
        let fuse = self.things.get_mut::<Trigger>(id).and_then(|trigger| trigger.fuse.take());
        let (Some(Fuse { who, .. }), Some(def)) = (fuse.map(|fuse| *fuse), self.def(id)) else { return };
        let victim = who.filter(|&who| self.is_alive(who) && self.is_in_zone(id, who));
        self.as_firing(id, &def, |sim| sim.fire(id, &def, who, victim));
    }

    /// Death skips the fuse, one that is already lit too, and does not wait for a cooldown.
    pub(super) fn fire_on_death(&mut self, id: ThingId) {
        let Some(def) = self.def(id).filter(|_| self.exists(id)) else { return };
        if self.fuse(id).is_some() {
            return self.burn_down(id);
        }
        if self.is_spent(id) || self.read_trigger(id, |trigger, _| trigger.is_switched_off()) == Some(true) {
            return self.skip(id, None, if self.is_spent(id) { "spent" } else { "unarmed" });
        }
        self.as_firing(id, &def, |sim| {
            sim.agrees(id, None) && {
                sim.spend(id, None);
                sim.fire(id, &def, None, None)
            }
        });
    }

    /// Notes why it did not fire. Only a contact makes an event.
    pub(super) fn skip(&mut self, id: ThingId, who: Option<ThingId>, reason: &'static str) {
        self.things.insert(id, Skip { tick: self.run.tick, target: who, reason: reason.into() });
        if let Some(target) = who {
            self.record(EventKind::Skipped { thing: id, target, reason });
        }
    }

    fn as_firing(&mut self, id: ThingId, def: &ThingDef, run: impl FnOnce(&mut Self) -> bool) -> bool {
        let version = self.things.get_mut::<Identity>(id).map(|identity| identity.version);
        let acting = Acting { thing: Some(id), source: Some(id), version, ..Acting::default() };
        self.scope(|sim| sim.link(Step::Firing(id), acting, || def.origin.clone(), run)).unwrap_or(false)
    }

    fn agrees(&mut self, id: ThingId, who: Option<ThingId>) -> bool {
        let answer = self.call(Owner::Thing(id), Hook::CanTrigger, Arguments::Thing(who));
        if answer == Outcome::ReturnedFalse {
            self.skip(id, who, "declined");
        }
        answer == Outcome::Done
    }

    fn spend(&mut self, id: ThingId, fuse: Option<Fuse>) {
        let Some(trigger) = self.things.get_mut::<Trigger>(id) else { return };
        trigger.used = trigger.used.saturating_add(1);
        trigger.fuse = fuse.map(Box::new);
        if let Some(fuse) = fuse {
            self.index.alarms.add(fuse.ends, (Alarm::Fuse, id));
            self.settle(id);
        }
    }

    /// Says whether it went well. If not, the charge is given back.
    fn fire(&mut self, id: ThingId, def: &ThingDef, who: Option<ThingId>, victim: Option<ThingId>) -> bool {
        let victims = self.victims(id, def, victim);
        // The rest begins first, so that a hook can end it with `arm`.
        self.start_rest(id, def.cooldown);
        let (now, hidden) = (self.now(), self.is_hidden(id));
        let shown = hidden || self.sprite(id).is_some();
        let look = shown.then(|| self.things.get_or_default::<Look>(id)).flatten();
        let fired_before = look.and_then(|look| {
            look.hidden = look.hidden.filter(|_| !hidden).or(hidden.then_some(false));
            look.fired.replace(now)
        });
        self.record(EventKind::Triggered { thing: id, target: who });

        let went_well = self.call(Owner::Thing(id), Hook::OnTrigger, Arguments::Thing(who))
            != Outcome::Failed
            && self.hit_victims(id, def, who, &victims);
        if went_well {
            def.sends.iter().for_each(|signal| self.signal(signal, &Value::Nil));
        } else if let Some((trigger, look)) = self.things.parts::<(&mut Trigger, Option<&mut Look>)>(id) {
            trigger.used = trigger.used.saturating_sub(1);
            trigger.rest = if trigger.is_switched_off() { trigger.rest } else { Rest::None };
            look.into_iter().for_each(|look| look.fired = fired_before);
            // A lit fuse had taken it for spent: its clocks and holds go on, but a flight cannot.
            self.follow_readiness(id, true);
            if def.kind == Kind::Projectile && def.fuse > 0 && def.charges == Some(1) {
                self.remove(id, "spent");
            }
        }
        self.settle(id);
        went_well
    }

    fn hit_victims(
        &mut self,
        id: ThingId,
        def: &ThingDef,
        who: Option<ThingId>,
        victims: &[ThingId],
    ) -> bool {
        let mut first = true;
        for &victim in victims {
            if !self.exists(victim) {
                continue;
            }
            let pass = Pass { victim: Some(victim), who, first: std::mem::take(&mut first), scale: 1.0 };
            if !self.run_entries(&def.effects, pass)
                || self.call(Owner::Thing(id), Hook::ApplyEffect, Arguments::Thing(Some(victim)))
                    == Outcome::Failed
            {
                return false;
            }
        }
        !first || self.run_entries(&def.effects, Pass { victim: None, who, first, scale: 1.0 })
    }

    /// Nearest first.
    fn victims(&mut self, id: ThingId, def: &ThingDef, sole: Option<ThingId>) -> Vec<ThingId> {
        let here = self.position(id).unwrap_or_default();
        let near = Search { near: Some(Spot::Thing(id)), ..Search::default() };
        let mut victims = match def.area {
            None => return sole.into_iter().collect(),
            Some(Area::Within(Shape::Circle(radius))) => self.find(&Search { radius: Some(radius), ..near }),
            Some(Area::Within(Shape::Box(size))) => self.find(&Search { size: Some(size), ..near }),
            Some(Area::Zone) => {
                let mut inside = self.within_zone(id);
                let distance = |other: &ThingId| (self.position(*other).unwrap_or_default() - here).length();
                inside.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
                inside
            }
        };
        let seen = |victim| {
            !def.in_sight || self.position(victim).is_some_and(|at| self.index.terrain.in_sight(here, at))
        };
        victims.retain(|&victim| self.why_not_target(def, victim).is_none() && seen(victim));
        victims
    }

    /// What follows from a charge being spent.
    fn settle(&mut self, id: ThingId) {
        if self.is_spent(id) {
            if self.kind(id) == Some(Kind::Projectile) {
                self.halt(id);
            }
            self.follow_readiness(id, true);
        } else if !self.is_alive(id) {
            self.consider_leaving(id);
        }
    }
}
