//! Stats, always worked out afresh from the base and the statuses that act.

use std::collections::BTreeSet;

use super::{Holds, Status, StatusKind, Statuses};
use crate::base::{Name, ThingId, Vec2, limits};
use crate::content::{Stacking, ThingDef};
use crate::sim::world::{Def, Health, Identity, Life, World};
use crate::vocabulary::Modifier;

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
    let neutral = if matches!(stat, "damage_taken" | "push_taken") { 1.0 } else { 0.0 };
    built_in.or_else(|| def.stats.get(stat).copied()).unwrap_or(neutral)
}

fn stat(def: &ThingDef, statuses: Option<&Statuses>, stat: &str) -> f64 {
    let (mut sum, mut product, mut set) = (base(def, stat), 1.0, None);
    for modifier in
        statuses.into_iter().flat_map(|all| &all.list).filter_map(|status| status.stacked_modifier(stat))
    {
        sum += modifier.add;
        product = (product * modifier.mul).min(HUGE);
        set = modifier.set.or(set);
    }
    let value: f64 = set.unwrap_or(sum * product);
    if value > 0.0 { value.min(if stat == "speed" { limits::SPEED } else { limits::AMOUNT }) } else { 0.0 }
}

impl World {
    /// A stat after modifiers. One that the thing was never given starts from 0.
    pub fn stat(&self, id: ThingId, name: &str) -> f64 {
        self.get::<Def>(id).map_or(0.0, |def| stat(&def, self.get::<Statuses>(id).as_deref(), name))
    }

    /// For a living thing: its `damage_taken`, the share of this type that it does not resist, and whether
    /// it or a status of its has a script.
    pub(in crate::sim) fn exposure(&mut self, id: ThingId, damage_type: &str) -> Option<(f64, f64, bool)> {
        let (identity, def, statuses) = self.things.parts::<(&Identity, &Def, Option<&Statuses>)>(id)?;
        let scripted = |status: &Status| status.def.as_ref().is_some_and(|def| def.script.is_some());
        (identity.life == Life::Alive).then(|| {
            let has_hooks = def.script.is_some() || statuses.is_some_and(|all| all.list.iter().any(scripted));
            let resisted = def.resist.get(damage_type).copied().unwrap_or(0.0);
            (stat(def, statuses, "damage_taken"), (1.0 - resisted).max(0.0), has_hooks)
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
        for status in self.get::<Statuses>(id).iter().flat_map(|all| &all.list) {
            names.extend(
                status.own.keys().chain(status.def.iter().flat_map(|def| def.modifiers.keys())).cloned(),
            );
        }
        names
    }

    /// Works out again all that follows from its statuses.
    pub(super) fn refresh_stats(&mut self, id: ThingId) {
        if let Some((own, statuses)) = self.things.parts::<(&Def, &mut Statuses)>(id) {
            let_the_strongest_act(&mut statuses.list);
            let acting = statuses.list.iter().filter(|status| !status.dormant).flat_map(|status| &status.def);
            let granted: Vec<Name> = acting.flat_map(|def| &def.grants).cloned().collect();
            if granted != statuses.granted {
                // A tag of its own stays when a grant of the same ends.
                let (own, lapsed) = (own.clone(), std::mem::replace(&mut statuses.granted, granted.clone()));
                let is_lent = |tag: &&Name| !own.tags.contains(tag);
                self.things.tagged.remove(lapsed.iter().filter(is_lent), id);
                self.things.tagged.add(granted.iter().filter(is_lent), id);
                self.refile(id);
                self.space.disturb(id);
            }
            self.schedule_statuses(id);
        }
        // A change of the maximum never kills.
        if let Some((health, def, statuses)) = self.things.parts::<(&mut Health, &Def, Option<&Statuses>)>(id)
        {
            health.max = Health::full(stat(def, statuses, "max_health")).max;
            health.now = health.now.min(health.max);
        }
        self.refresh_pace(id);
    }

    pub(super) fn refresh_pace(&mut self, id: ThingId) {
        let Some((def, statuses, holds)) = self.things.parts::<(&Def, Option<&Statuses>, Option<&Holds>)>(id)
        else {
            return;
        };
        let (mut speed, mut drift) = (0.0, Vec2::ZERO);
        if def.speed.is_some() {
            speed = stat(def, statuses, "speed");
            drift = holds.map_or(drift, |holds| holds.drift() * stat(def, statuses, "push_taken"));
        }
        self.set_pace(id, speed, drift * (limits::SPEED / drift.length()).min(1.0));
    }
}

fn let_the_strongest_act(list: &mut [Status]) {
    for at in 0..list.len() {
        let own = &list[at];
        let beats =
            |other: &Status| other.name() == own.name() && (other.power, own.id) > (own.power, other.id);
        list[at].dormant =
            own.def.as_ref().is_some_and(|def| def.stacking == Stacking::Strongest) && list.iter().any(beats);
    }
}
