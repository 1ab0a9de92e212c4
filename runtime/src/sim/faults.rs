//! The record of what scripts have done wrong, so that each fault is told once and none swamps the game.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{EventKind, Sim};
use crate::base::{Name, Origin, Ticks, limits};
use crate::content::Script;

/// A function is halted when its strikes reach this. They stand for the time that it has wasted.
const STRIKES_OUT: u32 = 1000;
pub(super) const STRIKES_FOR_RUNAWAY: u32 = 10;
pub(super) const STRIKES_FOR_FLOOD: u32 = 350;
/// The generation of what a spawn of a spawn of a spawn makes.
const FIRST_OFFSPRING: u32 = 4;

/// What has gone wrong since the last reload.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Faults {
    errors: BTreeSet<Origin>,
    warnings: BTreeSet<(Origin, String)>,
    /// By script, then function.
    records: BTreeMap<Name, BTreeMap<Name, Conduct>>,
    printed: InOneTick,
    offspring: InOneTick,
    /// The lines whose spawns have multiplied.
    barred: BTreeSet<Origin>,
}

impl Faults {
    pub fn conduct(&self, script: &Script, function: &str) -> Conduct {
        self.records.get(&script.path).and_then(|all| all.get(function)).copied().unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Conduct {
    /// For running away or flooding.
    pub strikes: u32,
    /// A strike each, for that tick only.
    failures: InOneTick,
}

impl Conduct {
    pub fn is_halted(self) -> bool {
        self.strikes + self.failures.count >= STRIKES_OUT
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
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

impl Sim {
    /// A flood that renews itself every tick would leave the game too slow to mend it in.
    pub(super) fn strike(
        &mut self,
        script: &Script,
        function: &str,
        strikes: u32,
        origin: impl Fn() -> Origin,
    ) {
        let record = self
            .run
            .faults
            .records
            .entry(script.path.clone())
            .or_default()
            .entry(function.into())
            .or_default();
        if record.is_halted() {
            return;
        }
        record.strikes += strikes;
        record.failures.add(self.run.tick);
        if record.is_halted() {
            self.warn(
                origin(),
                format!("`{function}` keeps failing, so it will not be called again until the next reload"),
            );
        }
    }

    /// Counts a spawn by a thing of this generation, and refuses a line whose spawns multiply.
    pub(super) fn allow_spawn(&mut self, generation: u32, origin: &Origin) -> Result<(), String> {
        let (faults, crowded) = (&mut self.run.faults, self.run.contacts.len() > limits::OFFSPRING_CONTACTS);
        if generation >= FIRST_OFFSPRING
            && (faults.offspring.add(self.run.tick) > limits::OFFSPRING || crowded)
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
        if self.chain.cut.is_none() && self.run.faults.errors.insert(origin.clone()) {
            self.record(EventKind::ScriptError { origin, message });
        }
    }

    pub(super) fn warn(&mut self, origin: Origin, message: String) {
        if self.run.faults.warnings.insert((origin.clone(), message.clone())) {
            self.record(EventKind::Warning { origin, message });
        }
    }

    /// Lua's `print`. It fails once the chain is cut, which ends an endless loop of them.
    pub fn log(&mut self, message: String, origin: Option<Origin>) -> Result<(), String> {
        let mut printed = 0;
        if self.chain.is_running() {
            if !self.count_work(|| origin.clone()) {
                return Err(super::command::CUT.into());
            }
            printed = self.run.faults.printed.add(self.run.tick);
        }
        if printed <= limits::PRINTS {
            self.record(EventKind::Log { message });
        } else if printed == limits::PRINTS + 1 {
            let message =
                format!("more than {} lines were printed in one tick; the rest are dropped", limits::PRINTS);
            self.warn(origin.unwrap_or_default(), message);
        }
        Ok(())
    }

    pub(super) fn log_top_level_prints(&mut self) {
        let content = self.content().clone();
        for message in content.scripts.values().flat_map(|script| &script.facts.prints) {
            self.record(EventKind::Log { message: message.clone() });
        }
    }
}
