//! Running a hook.

use std::sync::Arc;

use super::chain::Cut;
use super::sequences::Start;
use super::{Acting, Arguments, Call, CallEnd, ChainStep, Failure, Function, This};
use crate::base::Origin;
use crate::content::Script;
use crate::sim::{Owner, Sim, Version};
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
        let owners = self.world.tickers();
        let mut next = owners.iter();
        for (script, count) in self.world.scripts_of(&owners) {
            for &owner in next.by_ref().take(count) {
                match (owner, &script) {
                    (Owner::Thing(id), Some((script, version))) if self.world.is_alive(id) => {
                        let (function, acting) =
                            (Function::Hook(Hook::OnTick), Acting::of(id, Some(id), *version));
                        let start = Start::Call { was_dead: false, was_spent: false };
                        self.run_from(script, function, This::Thing(id), Arguments::None, acting, start);
                    }
                    (Owner::Status(status), _) if self.world.status_acts(status) => {
                        _ = self.call(owner, Hook::OnTick, Arguments::None)
                    }
                    _ => {}
                }
            }
        }
    }

    pub(in crate::sim) fn run_timers(&mut self) {
        while let Some(timer) = self.world.take_timer() {
            if timer.sequence.is_some() {
                self.resume(timer);
                continue;
            }
            let Some((script, this, acting)) = self.hooks_of(timer.owner, |_| true) else { continue };
            if let Some(until) = self.rested_until(&script, &timer.function) {
                self.world.put_off(timer, until);
            } else {
                self.run_script(
                    &script,
                    Function::Timer(&timer.function),
                    this,
                    Arguments::Data(&timer.data),
                    acting,
                );
            }
        }
    }

    /// Runs a thing's or a status's hook, if it has one.
    pub(in crate::sim) fn call(&mut self, owner: Owner, hook: Hook, arguments: Arguments) -> Outcome {
        let Some((script, this, acting)) = self.hooks_of(owner, |script| script.hooks.has(hook)) else {
            return Outcome::Done;
        };
        let waits = hook.is_before();
        let acting = Acting { secondary: matches!(arguments, Arguments::Hit(_)), waits, ..acting };
        self.run_script(&script, Function::Hook(hook), this, arguments, acting)
    }

    /// Its script, if that is `wanted`, with its hooks' `self` and how they act.
    #[inline]
    fn hooks_of(
        &mut self,
        owner: Owner,
        wanted: impl Fn(&Script) -> bool,
    ) -> Option<(Arc<Script>, This<'static>, Acting)> {
        match owner {
            Owner::Thing(id) => {
                let (script, version) = self.world.script(id).filter(|(script, _)| wanted(script))?;
                Some((script.clone(), This::Thing(id), Acting::of(id, Some(id), version)))
            }
            Owner::Status(which) => self.world.with_status(which, |status| {
                let script = status.def.as_ref()?.script.as_ref().filter(|script| wanted(script))?;
                Some((
                    script.clone(),
                    This::Status(which),
                    Acting::of(which.owner, status.source, status.version),
                ))
            })?,
            Owner::World => None,
        }
    }

    pub(in crate::sim) fn run_script(
        &mut self,
        script: &Script,
        function: Function,
        this: This,
        arguments: Arguments,
        acting: Acting,
    ) -> Outcome {
        let own = if let This::Thing(id) = this { Some(id) } else { None };
        // The blow that kills is no part of the death.
        let was_dead = own.is_some_and(|id| !self.world.is_alive(id))
            && !matches!(function, Function::Hook(Hook::OnDamaged));
        let was_spent = matches!(function, Function::Timer(_))
            && own.is_some_and(|id| self.world.why_leaving(id).is_some());
        self.run_from(script, function, this, arguments, acting, Start::Call { was_dead, was_spent })
    }

    pub(super) fn run_from(
        &mut self,
        script: &Script,
        function: Function,
        this: This,
        arguments: Arguments,
        acting: Acting,
        start: Start,
    ) -> Outcome {
        let (name, target) =
            (function.name(), if let Arguments::Thing(target) = arguments { target } else { None });
        let step = match function {
            Function::Hook(hook) => ChainStep::Hook(acting.thing, hook, script.index),
            _ => ChainStep::Timer(acting.thing),
        };
        if self.rested_until(script, name).is_some() {
            return Outcome::Failed;
        }
        let version = acting.version.unwrap_or_else(|| self.world.version());
        let origin = |sim: &Sim| sim.function_origin(Some(version), script, name);
        let is_charged = !self.dispatch.chain.is_first_to_hear(step);
        let outcome = self.link(step, acting, origin, |sim| {
            if let Some(owner) = start.keeps(this) {
                sim.keep(owner);
            }
            let result = sim
                .scripts()
                .clone()
                .call(sim, Call { version, script, function, this, arguments, is_charged });
            let is_flood = sim.dispatch.chain.cut == Some(Cut::Flood);
            let ran_away = match result {
                Ok(_) if is_flood => true,
                Ok(CallEnd::Returned(true)) => return Outcome::Done,
                Ok(CallEnd::Returned(false)) => return Outcome::ReturnedFalse,
                Ok(CallEnd::Waits(number, until)) => {
                    let Err(message) = sim.begin_wait((this, target), function, start, (number, until))
                    else {
                        return Outcome::Done;
                    };
                    sim.report(origin(sim), message);
                    false
                }
                Err(failure) => {
                    let Failure { origin, message, ran_away } = *failure;
                    sim.report(origin, message);
                    ran_away || is_flood
                }
            };
            if ran_away {
                let origin = origin(sim);
                sim.note_runaway(script, name, origin);
            }
            Outcome::Failed
        });
        outcome.unwrap_or(Outcome::Failed)
    }

    pub(super) fn function_origin(
        &self,
        version: Option<Version>,
        script: &Script,
        function: &str,
    ) -> Origin {
        let start = script.facts.function(function).map_or(0, |span| span.start);
        let content =
            version.and_then(|version| self.world.contents().get(&version)).unwrap_or(self.world.content());
        let line = content
            .files
            .text(&script.path)
            .unwrap_or_default()
            .bytes()
            .take(start)
            .filter(|&byte| byte == b'\n')
            .count();
        Origin { file: script.path.clone(), line: line as u32 + 1 }
    }
}
