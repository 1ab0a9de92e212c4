//! The record of what scripts have done wrong, so that each fault is told once and none swamps the game.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::{Name, Origin, Ticks, limits};
use crate::content::Script;
use crate::save::{Convert, current as stored};
use crate::sim::{EventKind, Sim};
use crate::vocabulary::Family;

/// A function is halted when its strikes reach this. They stand for the time that it has wasted.
const STRIKES_OUT: u32 = 1000;
pub(super) const STRIKES_FOR_RUNAWAY: u32 = 10;
pub(super) const STRIKES_FOR_FLOOD: u32 = 350;
/// The generation of what a spawn of a spawn of a spawn makes.
const FIRST_OFFSPRING: u32 = 4;

/// What has gone wrong since the last reload.
#[derive(Clone, Debug, Default)]
pub(super) struct Faults {
    errors: BTreeSet<Origin>,
    warnings: BTreeSet<(Origin, Name)>,
    /// By script, then function.
    failures: BTreeMap<Name, BTreeMap<Name, Failures>>,
    printed: InOneTick,
    offspring: InOneTick,
    /// The lines whose spawns have multiplied.
    barred: BTreeSet<Origin>,
}

impl Faults {
    pub fn failures(&self, script: &Script, function: &str) -> Failures {
        self.failures.get(&script.path).and_then(|all| all.get(function)).copied().unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Failures {
    /// For running away or flooding.
    pub strikes: u32,
    /// A strike each, for that tick only.
    recent: InOneTick,
}

impl Failures {
    pub fn is_halted(self) -> bool {
        self.strikes + self.recent.count >= STRIKES_OUT
    }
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

stored_as!(Faults => stored::Faults { errors, warnings, failures, printed, offspring, barred });
stored_as!(Failures => stored::Failures { strikes, recent });
stored_as!(InOneTick => stored::InOneTick { tick, count });

impl Sim {
    pub(in crate::sim) fn stored_faults(&self) -> stored::Faults {
        self.dispatch.faults.convert()
    }

    /// Has every script load afresh, with this record of faults.
    pub(in crate::sim) fn restart_scripts(&mut self, faults: &stored::Faults) {
        self.dispatch.faults = faults.convert();
        self.scripts().restart();
    }

    /// A flood that renews itself every tick would leave the game too slow to mend it in.
    pub(super) fn note_failure(
        &mut self,
        script: &Script,
        function: &str,
        strikes: u32,
        origin: impl Fn() -> Origin,
    ) {
        let record = self
            .dispatch
            .faults
            .failures
            .entry(script.path.clone())
            .or_default()
            .entry(function.into())
            .or_default();
        if record.is_halted() {
            return;
        }
        record.strikes += strikes;
        record.recent.add(self.world.tick());
        if record.is_halted() {
            self.warn(
                origin(),
                function,
                format!("`{function}` keeps failing, so it will not be called again until the next reload"),
            );
        }
    }

    /// Counts a spawn by a thing of this generation, and refuses a line whose spawns multiply.
    pub(in crate::sim) fn allow_spawn(&mut self, generation: u32, origin: &Origin) -> Result<(), String> {
        let (faults, crowded) =
            (&mut self.dispatch.faults, self.world.contacts.len() > limits::OFFSPRING_CONTACTS);
        if generation >= FIRST_OFFSPRING
            && (faults.offspring.add(self.world.tick()) > limits::OFFSPRING || crowded)
        {
            faults.barred.insert(origin.clone());
        }
        if generation > 0 && faults.barred.contains(origin) {
            return Err("the things spawned here multiply without end, so this line spawns no more until the next reload; \
                give them `charges`, a `lifetime` or a condition".into());
        }
        Ok(())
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

    /// Whether a label that is made at run time has yet to be judged. It is kept as a warning's topic, so that saves hold it.
    pub(super) fn is_new_label(&mut self, family: Family, name: &Name) -> bool {
        let warnings = &mut self.dispatch.faults.warnings;
        let place = Origin { file: Name::default(), line: family as u32 + 1 };
        warnings.len() < limits::JUDGED_LABELS && warnings.insert((place, name.clone()))
    }

    /// Lua's `print`. It fails once the chain is cut, which ends an endless loop of them.
    pub fn log(&mut self, message: String, origin: Option<Origin>) -> Result<(), String> {
        let mut printed = 0;
        if self.dispatch.chain.is_running() {
            if !self.count_work(|| origin.clone()) {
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
