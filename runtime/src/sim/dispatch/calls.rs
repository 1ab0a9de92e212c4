//! Running a hook.

use std::sync::Arc;

use super::chain::Cut;
use super::sequences::Start;
use super::{Acting, Arguments, Call, Ending, Function, Step, This};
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
        // A crowd shares one script, which is then taken hold of once.
        let mut held: Option<Arc<Script>> = None;
        for owner in self.world.tickers() {
            match owner {
                Owner::Thing(id) if self.world.is_alive(id) => {
                    let Some((script, version)) = self.world.script(id) else { continue };
                    let script = match &mut held {
                        Some(held) if Arc::ptr_eq(held, script) => held,
                        other => other.insert(script.clone()),
                    };
                    let acting = Acting {
                        thing: Some(id),
                        source: Some(id),
                        version: Some(version),
                        ..Acting::default()
                    };
                    let (function, start) =
                        (Function::Hook(Hook::OnTick), Start::Call { was_dead: false, was_spent: false });
                    self.run_from(script, function, This::Thing(id), Arguments::None, acting, start);
                }
                Owner::Status(status) if self.world.status_acts(status) => {
                    _ = self.call(owner, Hook::OnTick, Arguments::None)
                }
                _ => {}
            }
        }
    }

    pub(in crate::sim) fn run_timers(&mut self) {
        while let Some(timer) = self.world.take_timer() {
            if timer.sequence.is_some() {
                self.resume(timer);
                continue;
            }
            let script = self.script_of(timer.owner, |_| true);
            match script.and_then(|(script, _)| self.rest(&script, &timer.function)) {
                Some(until) => self.world.put_off(timer, until),
                None => {
                    _ = self.call_function(
                        timer.owner,
                        Function::Timer(&timer.function),
                        Arguments::Data(&timer.data),
                    )
                }
            }
        }
    }

    /// Runs a thing's or a status's hook, if it has one.
    pub(in crate::sim) fn call(&mut self, owner: Owner, hook: Hook, arguments: Arguments) -> Outcome {
        self.call_function(owner, Function::Hook(hook), arguments)
    }

    /// Its script, if that is `wanted`, and how its hooks act.
    #[inline]
    pub(super) fn script_of(
        &mut self,
        owner: Owner,
        wanted: impl Fn(&Script) -> bool,
    ) -> Option<(Arc<Script>, Acting)> {
        let wanted = |script: Option<&Arc<Script>>| script.filter(|own| wanted(own)).cloned();
        let (script, thing, source, version) = match owner {
            Owner::Thing(id) => self
                .world
                .script(id)
                .and_then(|(script, version)| Some((wanted(Some(script))?, id, Some(id), version)))?,
            Owner::Status(which) => self.world.with_status(which, |status| {
                Some((
                    wanted(status.def.as_ref()?.script.as_ref())?,
                    which.owner,
                    status.source,
                    status.version,
                ))
            })??,
            Owner::World => return None,
        };
        Some((script, Acting { thing: Some(thing), source, version: Some(version), ..Acting::default() }))
    }

    fn call_function(&mut self, owner: Owner, function: Function, arguments: Arguments) -> Outcome {
        let hook = if let Function::Hook(hook) = function { Some(hook) } else { None };
        let found = self.script_of(owner, |script| hook.is_none_or(|hook| script.hooks.has(hook)));
        let (this, (script, acting)) = match (owner, found) {
            (Owner::Thing(id), Some(found)) => (This::Thing(id), found),
            (Owner::Status(status), Some(found)) => (This::Status(status), found),
            _ => return Outcome::Done,
        };
        let waits = matches!(hook, Some(Hook::BeforeDamage | Hook::BeforeDeath | Hook::BeforeStatus));
        let acting = Acting { secondary: matches!(arguments, Arguments::Hit(_)), waits, ..acting };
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
        let own = if let This::Thing(id) = this { Some(id) } else { None };
        let was_dead = own.is_some_and(|id| !self.world.is_alive(id));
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
            Function::Hook(hook) => Step::Hook(acting.thing, hook, script.index),
            _ => Step::Timer(acting.thing),
        };
        if self.rest(script, name).is_some() {
            return Outcome::Failed;
        }
        let version = acting.version.unwrap_or(self.world.version());
        let origin = |sim: &Sim| sim.function_origin(Some(version), script, name);
        let is_charged = !self.dispatch.chain.is_first_to_hear(step);
        let outcome = self.link(step, acting, origin, |sim| {
            let result = sim
                .scripts()
                .clone()
                .call(sim, Call { version, script, function, this, arguments, is_charged });
            let is_flood = sim.dispatch.chain.cut == Some(Cut::Flood);
            let ran_away = match result {
                Ok(_) if is_flood => true,
                Ok(Ending::Returned(true)) => return Outcome::Done,
                Ok(Ending::Returned(false)) => return Outcome::ReturnedFalse,
                Ok(Ending::Waits(number, until)) => {
                    let Err(message) = sim.begin_wait((this, target), function, start, (number, until))
                    else {
                        return Outcome::Done;
                    };
                    sim.report(origin(sim), message);
                    false
                }
                Err(failure) => {
                    sim.report(failure.origin, failure.message);
                    failure.ran_away || is_flood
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
        let start = script
            .facts
            .functions
            .iter()
            .find(|(name, _)| name == function)
            .map_or(0, |(_, span)| span.start);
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
