//! Running a hook, and what becomes of one that fails.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::chain::{Acting, Cut, Step};
use super::things::{Def, Identity};
use super::{Arguments, Call, EventKind, Function, Owner, Sim, This};
use crate::base::{Name, Origin, Ticks, limits};
use crate::content::{Files, Hook, Script};

/// A function is halted when its strikes reach this. They stand for the time that it has wasted.
const STRIKES_OUT: u32 = 1000;
const STRIKES_FOR_RUNAWAY: u32 = 10;
const STRIKES_FOR_FLOOD: u32 = 350;
/// The generation of what a spawn of a spawn of a spawn makes.
const FIRST_OFFSPRING: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// It ran, or there was no such hook.
    Done,
    ReturnedFalse,
    Failed,
}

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

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Conduct {
    /// For running away or flooding.
    strikes: u32,
    /// A strike each, for that tick only.
    failures: InOneTick,
}

impl Conduct {
    fn is_halted(self) -> bool {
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
    pub(super) fn run_on_tick_hooks(&mut self) {
        let tickers: Vec<Owner> = self.index.tickers.iter().copied().collect();
        for owner in tickers {
            let acts = match owner {
                Owner::Thing(id) => self.is_alive(id),
                Owner::Status(status) => self.status_acts(status),
                Owner::World => false,
            };
            if acts {
                self.call(owner, Hook::OnTick, Arguments::None);
            }
        }
    }

    /// Runs a thing's or a status's hook, if it has one.
    pub(super) fn call(&mut self, owner: Owner, hook: Hook, arguments: Arguments) -> Outcome {
        self.call_function(owner, Function::Hook(hook), arguments)
    }

    pub(super) fn call_function(
        &mut self,
        owner: Owner,
        function: Function,
        arguments: Arguments,
    ) -> Outcome {
        let hook = if let Function::Hook(hook) = function { Some(hook) } else { None };
        let wanted = |script: &Option<Arc<Script>>| {
            script.as_ref().filter(|own| hook.is_none_or(|hook| own.hooks.has(hook))).cloned()
        };
        let found = match owner {
            Owner::Thing(id) => (self.things.parts::<(&Def, &Identity)>(id)).and_then(|(def, identity)| {
                Some((wanted(&def.script)?, This::Thing(id), id, Some(id), identity.version))
            }),
            Owner::Status(which) => self
                .with_status(which, |status| {
                    let script = wanted(&status.def.as_ref()?.script)?;
                    Some((script, This::Status(which), which.owner, status.source, status.version))
                })
                .flatten(),
            Owner::World => None,
        };
        let Some((script, this, thing, source, version)) = found else { return Outcome::Done };
        let acting = Acting {
            thing: Some(thing),
            source,
            version: Some(version),
            secondary: matches!(arguments, Arguments::Hit(_)),
            waits: matches!(hook, Some(Hook::BeforeDamage | Hook::BeforeDeath | Hook::BeforeStatus)),
            link: None,
        };
        self.run_script(&script, function, this, arguments, acting)
    }

    pub(super) fn run_script(
        &mut self,
        script: &Script,
        function: Function,
        this: This,
        arguments: Arguments,
        acting: Acting,
    ) -> Outcome {
        let (name, step) = match function {
            Function::Hook(hook) => (hook.name(), Step::Hook(acting.thing, hook, script.index)),
            Function::Timer(name) => (name.as_str(), Step::Timer(acting.thing)),
        };
        let record = self
            .run
            .faults
            .records
            .get(&script.path)
            .and_then(|all| all.get(name))
            .copied()
            .unwrap_or_default();
        let version = acting.version.unwrap_or(self.version());
        let Some(content) = self.contents.get(&version).filter(|_| !record.is_halted()).cloned() else {
            return Outcome::Failed;
        };
        let tick_is_spent = self.phase != super::Phase::BetweenTicks
            && self.scripts.instructions_spent() - self.instructions_before > limits::INSTRUCTIONS_IN_A_TICK;
        let budget = if record.strikes > 0 || tick_is_spent {
            limits::INSTRUCTIONS_AFTER_RUNAWAY
        } else {
            limits::INSTRUCTIONS
        };
        let origin = || function_origin(&content.files, script, name);
        let outcome = self.link(step, acting, origin, |sim| {
            let call = Call { content: &content, version, script, function, this, arguments, budget };
            let result = sim.scripts.clone().call(sim, call);
            let strikes = match &result {
                _ if sim.chain.cut == Some(Cut::Flood) => STRIKES_FOR_FLOOD,
                Ok(true) => return Outcome::Done,
                Ok(false) => return Outcome::ReturnedFalse,
                Err(failure) => u32::from(failure.ran_away) * STRIKES_FOR_RUNAWAY,
            };
            // On its smaller budget the same loop stops in another line, which is no news.
            if let Some(failure) = result.err().filter(|failure| !failure.ran_away || record.strikes == 0) {
                let hint = if failure.ran_away && tick_is_spent {
                    " All hooks together had done too much in this tick"
                } else {
                    ""
                };
                sim.report(failure.origin, failure.message + hint);
            }
            sim.strike(script, name, strikes, origin);
            Outcome::Failed
        });
        outcome.unwrap_or(Outcome::Failed)
    }

    /// A flood that renews itself every tick would leave the game too slow to mend it in.
    fn strike(&mut self, script: &Script, function: &str, strikes: u32, origin: impl Fn() -> Origin) {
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

fn function_origin(files: &Files, script: &Script, function: &str) -> Origin {
    let start =
        script.facts.functions.iter().find(|(name, _)| name == function).map_or(0, |(_, span)| span.start);
    let text = files.text(&script.path).unwrap_or_default();
    let line = text.bytes().take(start).filter(|&byte| byte == b'\n').count() as u32 + 1;
    Origin { file: script.path.clone(), line }
}
