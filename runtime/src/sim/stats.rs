//! Stats, always worked out afresh from the base and the statuses that act.

use std::collections::BTreeSet;

use super::Sim;
use super::movement::Motion;
use super::status::{Nature, Status, Statuses};
use super::things::Def;
use crate::base::{Name, ThingId, limits};
use crate::content::{Modifier, Stacking, ThingDef};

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
        self.own.get(stat).copied().or_else(|| match (&self.nature, &self.def) {
            (Nature::Speed { factor, .. }, _) => {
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

pub(super) fn stat(def: &ThingDef, statuses: Option<&Statuses>, stat: &str) -> f64 {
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

impl Sim {
    /// A stat after modifiers. One that the thing was never given starts from 0.
    pub fn stat(&self, id: ThingId, name: &str) -> f64 {
        self.things
            .get::<Def>(id)
            .map_or(0.0, |def| stat(&def, self.things.get::<Statuses>(id).as_deref(), name))
    }

    pub fn base_stat(&self, id: ThingId, name: &str) -> f64 {
        self.things.get::<Def>(id).map_or(0.0, |def| base(&def, name))
    }

    /// The stats that it was given, and those that a status changes.
    pub fn stat_names(&self, id: ThingId) -> BTreeSet<Name> {
        let Some(def) = self.things.get::<Def>(id) else { return BTreeSet::new() };
        let mut names: BTreeSet<Name> =
            def.stats.keys().cloned().chain(def.speed.map(|_| "speed".into())).collect();
        for status in self.things.get::<Statuses>(id).iter().flat_map(|all| &all.list) {
            names.extend(
                status.own.keys().chain(status.def.iter().flat_map(|def| def.modifiers.keys())).cloned(),
            );
        }
        names
    }

    /// Works out again all that follows from its statuses.
    pub(super) fn restat(&mut self, id: ThingId) {
        if let Some((own, statuses)) = self.things.parts::<(&Def, &mut Statuses)>(id) {
            let_the_strongest_act(&mut statuses.list);
            let acting = statuses.list.iter().filter(|status| !status.dormant).flat_map(|status| &status.def);
            let granted: Vec<Name> = acting.flat_map(|def| &def.grants).cloned().collect();
            if granted != statuses.granted {
                // A tag of its own stays when a grant of the same ends.
                let is_lent = |tag: &&Name| !own.tags.contains(tag);
                self.index.tagged.remove(statuses.granted.iter().filter(is_lent), id);
                self.index.tagged.add(granted.iter().filter(is_lent), id);
                statuses.granted = granted;
                self.index.disturbed.push(id);
            }
            self.schedule_statuses(id);
        }
        self.clamp_health(id);
        let drift = self.drift(id);
        let Some((def, statuses, motion)) = self.things.parts::<(&Def, Option<&Statuses>, &mut Motion)>(id)
        else {
            return;
        };
        motion.speed = if def.speed.is_some() { stat(def, statuses, "speed") } else { 0.0 };
        let drift = drift * stat(def, statuses, "push_taken");
        let drift = drift * (limits::SPEED / drift.length()).min(1.0);
        if std::mem::replace(&mut motion.drift, drift) != drift {
            self.wake(id);
        }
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
