//! The record of what scripts have done wrong, so that each fault is told once and none swamps the game.

use std::collections::{BTreeMap, BTreeSet};

use super::Loss;
use crate::base::{Name, Origin, Ticks, limits, time};
use crate::content::Script;
use crate::save::{Convert, current as stored};
use crate::sim::{EventKind, Sim};
use crate::vocabulary::Family;

/// What has gone wrong since the last reload.
#[derive(Clone, Debug, Default)]
pub(super) struct Faults {
    errors: BTreeSet<Origin>,
    warnings: BTreeSet<(Origin, Name)>,
    judged_labels: BTreeSet<(Family, Name)>,
    printed: InOneTick,
    /// By script, then function.
    runaways: BTreeMap<Name, BTreeMap<Name, Runaways>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Runaways {
    latest: InOneTick,
    /// How many ticks in a row, up to the latest, have had one.
    ticks_running: u32,
    rests_until: Ticks,
}

#[derive(Clone, Copy, Debug, Default)]
struct InOneTick {
    tick: Ticks,
    count: u32,
}

impl InOneTick {
    fn add(&mut self, tick: Ticks) -> u32 {
        *self = Self { tick, count: if self.tick == tick { self.count.saturating_add(1) } else { 1 } };
        self.count
    }
}

stored_as!(Faults => stored::Faults { errors, warnings, judged_labels, printed, runaways });
stored_as!(Runaways => stored::Runaways { latest, ticks_running, rests_until });
stored_as!(InOneTick => stored::InOneTick { tick, count });

impl Sim {
    pub(in crate::sim) fn stored_faults(&self) -> stored::Faults {
        self.dispatch.faults.convert()
    }

    pub(in crate::sim) fn set_faults(&mut self, faults: &stored::Faults) {
        self.dispatch.faults = faults.convert();
    }

    /// The tick on which a function that is being rested is called again.
    #[inline]
    pub(super) fn rested_until(&self, script: &Script, function: &str) -> Option<Ticks> {
        let until = self.dispatch.faults.runaways.get(&script.path)?.get(function)?.rests_until;
        (until > self.world.tick()).then_some(until)
    }

    /// A runaway on every tick would leave the game too slow to mend it in.
    pub(super) fn note_runaway(&mut self, script: &Script, function: &str, origin: Origin) {
        let (tick, by_script) = (self.world.tick(), &mut self.dispatch.faults.runaways);
        let record = by_script.entry(script.path.clone()).or_default().entry(function.into()).or_default();
        if record.rests_until > tick {
            return;
        }
        if record.latest.tick != tick || record.latest.count == 0 {
            record.ticks_running = if record.latest.tick + 1 == tick { record.ticks_running + 1 } else { 1 };
        }
        if record.latest.add(tick).max(record.ticks_running) >= limits::RUNAWAYS {
            record.rests_until = tick + limits::REST_TICKS;
            let (ticks, seconds) = (limits::REST_TICKS, time::seconds(limits::REST_TICKS));
            let message = format!(
                "`{function}` keeps running away, so it is rested for {ticks} ticks ({seconds} s), or until a reload"
            );
            self.record(EventKind::Warning { origin, message });
        }
    }

    pub fn tell(&mut self, losses: Vec<Loss>) {
        losses.into_iter().for_each(|Loss { origin, topic, message }| self.warn(origin, &topic, message));
    }

    pub fn note_unsaved(&self, losses: Vec<Loss>) {
        self.dispatch.unsaved.replace(losses);
    }

    /// Warns of what the last save left out.
    pub fn tell_of_saves(&mut self) {
        self.tell(self.dispatch.unsaved.take());
    }

    /// A `script_error`, once for each place. A chain that was cut has had its one.
    pub fn report(&mut self, origin: Origin, message: String) {
        if self.dispatch.chain.cut.is_none() && self.dispatch.faults.errors.insert(origin.clone()) {
            self.record(EventKind::ScriptError { origin, message });
        }
    }

    /// A `warning`, once for each place and topic. Saves hold the topic, so that the words may change.
    pub(in crate::sim) fn warn(&mut self, origin: Origin, topic: &str, message: String) {
        if self.dispatch.faults.warnings.insert((origin.clone(), topic.into())) {
            self.record(EventKind::Warning { origin, message });
        }
    }

    /// Whether a label that is made at run time has yet to be judged.
    pub(super) fn is_new_label(&mut self, family: Family, name: &Name) -> bool {
        let judged = &mut self.dispatch.faults.judged_labels;
        judged.len() < limits::JUDGED_LABELS && judged.insert((family, name.clone()))
    }

    /// Lua's `print`. It fails once the chain is cut, which ends an endless loop of them.
    pub fn log(&mut self, message: String, origin: Option<Origin>) -> Result<(), String> {
        let mut printed = 0;
        if self.dispatch.chain.is_running() {
            if !self.count_work(|_| origin.clone()) {
                return Err(super::command::CUT.into());
            }
            printed = self.dispatch.faults.printed.add(self.world.tick());
        }
        if printed <= limits::PRINTS {
            self.record(EventKind::Log { message });
        } else if printed == limits::PRINTS + 1 {
            let message =
                format!("more than {} lines were printed in one tick; the rest are dropped", limits::PRINTS);
            self.warn(origin.unwrap_or_default(), "prints", message);
        }
        Ok(())
    }

    pub(in crate::sim) fn log_top_level_prints(&mut self) {
        let content = self.world.content().clone();
        for message in content.scripts.values().flat_map(|script| &script.facts.prints) {
            self.record(EventKind::Log { message: message.clone() });
        }
    }
}
