//! Running a hook.

use std::sync::Arc;

use super::chain::Cut;
use super::faults::{STRIKES_FOR_FLOOD, STRIKES_FOR_RUNAWAY};
use super::{Acting, Arguments, Call, Function, Step, This};
use crate::base::{Origin, limits};
use crate::content::{Files, Script};
use crate::sim::world::Def;
use crate::sim::{Owner, Phase, Sim};
use crate::vocabulary::Hook;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) enum Outcome {
    /// It ran, or there was no such hook.
    Done,
    ReturnedFalse,
    Failed,
}

impl Sim {
    pub(in crate::sim) fn run_on_tick_hooks(&mut self) {
        self.dispatch.instructions_before = self.scripts().instructions_spent();
        for owner in self.world.tickers() {
            let acts = match owner {
                Owner::Thing(id) => self.world.is_alive(id),
                Owner::Status(status) => self.world.status_acts(status),
                Owner::World => false,
            };
            if acts {
                self.call(owner, Hook::OnTick, Arguments::None);
            }
        }
    }

    pub(in crate::sim) fn run_timers(&mut self) {
        while let Some(timer) = self.world.take_timer() {
            self.call_function(timer.owner, Function::Timer(&timer.function), Arguments::Data(&timer.data));
        }
    }

    /// Runs a thing's or a status's hook, if it has one.
    pub(in crate::sim) fn call(&mut self, owner: Owner, hook: Hook, arguments: Arguments) -> Outcome {
        self.call_function(owner, Function::Hook(hook), arguments)
    }

    fn call_function(&mut self, owner: Owner, function: Function, arguments: Arguments) -> Outcome {
        let hook = if let Function::Hook(hook) = function { Some(hook) } else { None };
        let wanted = |script: &Option<Arc<Script>>| {
            script.as_ref().filter(|own| hook.is_none_or(|hook| own.hooks.has(hook))).cloned()
        };
        let found = match owner {
            Owner::Thing(id) => self.world.get::<Def>(id).and_then(|def| {
                Some((wanted(&def.script)?, This::Thing(id), id, Some(id), self.world.version_of(id)?))
            }),
            Owner::Status(which) => self
                .world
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

    pub(in crate::sim) fn run_script(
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
        let record = self.dispatch.faults.failures(script, name);
        let version = acting.version.unwrap_or(self.world.version());
        let Some(content) = self.world.contents().get(&version).filter(|_| !record.is_halted()).cloned()
        else {
            return Outcome::Failed;
        };
        let tick_is_spent = self.world.phase != Phase::BetweenTicks
            && self.scripts().instructions_spent() - self.dispatch.instructions_before
                > limits::INSTRUCTIONS_IN_A_TICK;
        let budget = if record.strikes > 0 || tick_is_spent {
            limits::INSTRUCTIONS_AFTER_RUNAWAY
        } else {
            limits::INSTRUCTIONS
        };
        let origin = || function_origin(&content.files, script, name);
        let outcome = self.link(step, acting, origin, |sim| {
            let call = Call { content: &content, version, script, function, this, arguments, budget };
            let result = sim.scripts().clone().call(sim, call);
            let strikes = match &result {
                _ if sim.dispatch.chain.cut == Some(Cut::Flood) => STRIKES_FOR_FLOOD,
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
            sim.note_failure(script, name, strikes, origin);
            Outcome::Failed
        });
        outcome.unwrap_or(Outcome::Failed)
    }
}

fn function_origin(files: &Files, script: &Script, function: &str) -> Origin {
    let start =
        script.facts.functions.iter().find(|(name, _)| name == function).map_or(0, |(_, span)| span.start);
    let text = files.text(&script.path).unwrap_or_default();
    let line = text.bytes().take(start).filter(|&byte| byte == b'\n').count() as u32 + 1;
    Origin { file: script.path.clone(), line }
}
