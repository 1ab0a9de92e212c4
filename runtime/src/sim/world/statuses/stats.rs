//! Stats, always worked out afresh from the base and the statuses that act.

use std::collections::BTreeSet;

use super::{Holds, Status, StatusKind, Statuses, Topic};
use crate::base::{Name, ThingId, Vec2, limits};
use crate::content::ThingDef;
use crate::sim::world::{Def, Health, Identity, Life, World};
use crate::vocabulary::{Modifier, default_stat};

/// Keeps a long product finite, so that a later 0 still wins.
const HUGE: f64 = 1e100;

impl Status {
    /// What it does to `stat` with all its stacks; nothing while a stronger one acts.
    pub fn stacked_modifier(&self, stat: &str) -> Option<Modifier> {
        let (each, stacks) = (self.modifier(stat).filter(|_| !self.dormant)?, f64::from(self.stacks));
        let mul = if self.stacks == 1 { each.mul } else { libm::pow(each.mul, stacks).min(HUGE) };
        Some(Modifier { add: each.add * stacks, mul, ..each })
    }

    /// What it does to `stat` for each stack.
    fn modifier(&self, stat: &str) -> Option<Modifier> {
        self.own.get(stat).copied().or_else(|| match (&self.kind, &self.def) {
            (StatusKind::Speed { factor, .. }, _) => {
                (stat == "speed").then_some(Modifier { mul: *factor, ..Modifier::NEUTRAL })
            }
            (_, Some(def)) => def.modifiers.get(stat).copied(),
            _ => None,
        })
    }
}

fn base(def: &ThingDef, stat: &str) -> f64 {
    let built_in = match stat {
        "speed" => def.speed,
        "max_health" => def.health,
        _ => None,
    };
    built_in.or_else(|| def.stats.get(stat).copied()).unwrap_or_else(|| default_stat(stat))
}

/// A stat, with modifiers worked in oldest first.
#[derive(Clone, Copy)]
pub(super) struct Total {
    sum: f64,
    product: f64,
    set: Option<f64>,
}

impl Total {
    pub fn of(base: f64) -> Self {
        Self { sum: base, product: 1.0, set: None }
    }

    pub fn add(&mut self, modifier: Modifier) {
        self.sum += modifier.add;
        self.product = (self.product * modifier.mul).min(HUGE);
        self.set = modifier.set.or(self.set);
    }

    fn value(self, stat: &str) -> f64 {
        let value = self.set.unwrap_or(self.sum * self.product);
        if value > 0.0 {
            value.min(if stat == "speed" { limits::SPEED } else { limits::AMOUNT })
        } else {
            0.0
        }
    }
}

fn settled(def: &ThingDef, statuses: &mut Option<&mut Statuses>, stat: &str) -> f64 {
    let base = base(def, stat);
    statuses.as_mut().map_or(Total::of(base), |all| all.settle(stat, base)).value(stat)
}

impl World {
    /// A stat after modifiers. One that the thing was never given starts from 0.
    pub fn stat(&self, id: ThingId, name: &str) -> f64 {
        let Some(base) = self.get::<Def>(id).map(|def| base(&def, name)) else { return 0.0 };
        self.get::<Statuses>(id).map_or(Total::of(base), |all| all.total(name, base)).value(name)
    }

    /// For a living thing: its `damage_taken`, the share of this type that it does not resist, and whether
    /// it or a status of its may have a hook for damage.
    pub(in crate::sim) fn exposure(&mut self, id: ThingId, damage_type: &str) -> Option<(f64, f64, bool)> {
        let (identity, def, mut statuses) =
            self.things.parts::<(&Identity, &Def, Option<&mut Statuses>)>(id)?;
        (identity.life == Life::Alive).then(|| {
            let has_hooks = def.script.is_some() || statuses.as_ref().is_some_and(|all| all.may_have_hooks());
            let resisted = def.resist.get(damage_type).copied().unwrap_or(0.0);
            (settled(def, &mut statuses, "damage_taken"), (1.0 - resisted).max(0.0), has_hooks)
        })
    }

    pub fn base_stat(&self, id: ThingId, name: &str) -> f64 {
        self.get::<Def>(id).map_or(0.0, |def| base(&def, name))
    }

    /// The stats that it was given, and those that a status changes.
    pub fn stat_names(&self, id: ThingId) -> BTreeSet<Name> {
        let Some(def) = self.get::<Def>(id) else { return BTreeSet::new() };
        let mut names: BTreeSet<Name> =
            def.stats.keys().cloned().chain(def.speed.map(|_| "speed".into())).collect();
        for status in self.get::<Statuses>(id).iter().flat_map(|all| all.iter()) {
            names.extend(
                status.own.keys().chain(status.def.iter().flat_map(|def| def.modifiers.keys())).cloned(),
            );
        }
        names
    }

    /// Works out again what follows from its statuses. `new_grants` are the tags that they may have begun to give.
    pub(super) fn refresh_stats<'a>(&mut self, id: ThingId, new_grants: impl IntoIterator<Item = &'a Name>) {
        self.refresh_grants(id, new_grants.into_iter().cloned().collect());
        // A change of the maximum never kills.
        let parts = self.things.parts::<(&mut Health, &Def, Option<&mut Statuses>)>(id);
        if let Some((health, def, mut statuses)) = parts {
            health.max = Health::full(settled(def, &mut statuses, "max_health")).max;
            health.now = health.now.min(health.max);
        }
        self.refresh_pace(id);
    }

    fn refresh_grants(&mut self, id: ThingId, mut tags: Vec<Name>) {
        let Some((own, statuses)) = self.things.parts::<(&Def, &mut Statuses)>(id) else { return };
        tags.extend(statuses.granted.iter().cloned());
        // By the oldest status that gives each, and then as that lists them.
        let place = |tag: Name| {
            let status = statuses.about(Topic::Grants, &tag).next()?;
            Some((status.id, status.def.as_ref()?.grants.iter().position(|own| *own == tag), tag))
        };
        let places = BTreeSet::from_iter(tags.into_iter().filter_map(place));
        let granted: Vec<Name> = places.into_iter().map(|(.., tag)| tag).collect();
        if granted != statuses.granted {
            // A tag of its own stays when a grant of the same ends.
            let (own, lapsed) = (own.clone(), std::mem::replace(&mut statuses.granted, granted.clone()));
            let is_lent = |tag: &&Name| !own.tags.contains(tag);
            self.things.tagged.remove(lapsed.iter().filter(is_lent), id);
            self.things.tagged.add(granted.iter().filter(is_lent), id);
            self.refile(id);
            self.space.disturb(id);
        }
    }

    pub(super) fn refresh_pace(&mut self, id: ThingId) {
        let parts = self.things.parts::<(&Def, Option<&mut Statuses>, Option<&Holds>)>(id);
        let Some((def, mut statuses, holds)) = parts else { return };
        let (mut speed, mut drift) = (Some(0.0), Vec2::ZERO);
        if def.speed.is_some() {
            // Hundreds may end in one tick, and only a movement needs what is left.
            let can_wait = statuses.as_ref().is_some_and(|all| all.is_unsettled("speed"));
            speed = (!can_wait).then(|| settled(def, &mut statuses, "speed"));
            drift = holds.map_or(drift, |holds| holds.drift() * settled(def, &mut statuses, "push_taken"));
        }
        if speed.is_none() && self.statuses.unpaced.last() != Some(&id) {
            self.statuses.unpaced.push(id);
        }
        self.set_pace(id, speed, drift * (limits::SPEED / drift.length()).min(1.0));
    }

    /// Works out the speeds that have been left until now.
    pub(in crate::sim) fn settle_paces(&mut self) {
        for id in std::mem::take(&mut self.statuses.unpaced) {
            if let Some((def, statuses)) = self.things.parts::<(&Def, &mut Statuses)>(id) {
                statuses.settle("speed", base(def, "speed"));
                self.refresh_pace(id);
            }
        }
    }
}
