//! Stops Lua that runs away: by its count of instructions, by its memory and, last, by the clock.
//!
//! Every call into Lua has an [`Allowance`]. Once that is spent the stop is latched, and each further
//! instruction raises it again, so that `pcall`, `xpcall` and `__close` cannot swallow it.
//!
//! mlua's own hook cannot do this, so `raw` and `metered` use Lua's C API.

mod meter;
mod metered;
mod raw;
mod stopwatch;

use std::rc::Rc;

use mlua::{Function, IntoLuaMulti, Lua, Value};

pub(super) use meter::Allowance;
use meter::Meter;

use super::fault::Result;
use crate::base::Origin;
use crate::sim::Failure;

/// How a call ended other than by returning.
pub(super) enum Ended {
    /// It raised this value, in this line of the project.
    Raised(Value, Option<Origin>),
    Stopped(Failure),
}

pub(super) struct Guard {
    meter: Rc<Meter>,
    interpreter: raw::Installed,
}

impl Guard {
    /// Watches `lua`, and makes the functions of its standard library pay for their work.
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let (interpreter, meter) = raw::install(lua)?;
        metered::install(lua)?;
        Ok(Self { meter, interpreter })
    }

    /// Calls `function` on an allowance of its own, and gives its first result.
    pub fn run(
        &self,
        allowance: Allowance,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<Value, Ended> {
        let outer = self.meter.begin(allowance);
        let result = self.call(function, arguments);
        self.meter.end(outer);
        result
    }

    /// Calls `function` on the allowance of what is running.
    pub fn call(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Value, Ended> {
        let result = self.interpreter.call(function, arguments);
        match self.meter.failure() {
            Some(failure) => Err(Ended::Stopped(failure)),
            None => result.map_err(|raised| Ended::Raised(raised, self.meter.raised_at.take())),
        }
    }

    /// Runs the runtime's own work, at no cost to the call that waits for it.
    pub fn unwatched<R>(&self, work: impl FnOnce() -> R) -> R {
        let outer = self.meter.begin(Allowance::UNWATCHED);
        let result = work();
        self.meter.end(outer);
        result
    }

    /// Counts work done outside Lua as that many instructions.
    pub fn charge(&self, instructions: usize) -> Result<()> {
        if self.meter.spend(instructions) { Ok(()) } else { Err("stopped".into()) }
    }

    /// Gives what is running more instructions, and starts its clock again.
    pub fn extend(&self, instructions: u64) {
        self.meter.extend(instructions);
    }

    pub fn spent_by_hooks(&self) -> u64 {
        self.meter.spent_by_hooks.get()
    }

    pub fn has_stopped(&self) -> bool {
        self.meter.has_stopped()
    }

    /// Tells one running call from every other.
    pub fn call_number(&self) -> u64 {
        self.meter.call_number()
    }

    /// Makes the stopping point independent of whether a file had to be loaded just now.
    pub fn realign(&self) {
        self.meter.rearm();
    }

    /// The innermost line of the project that is running.
    pub fn line(&self) -> Option<Origin> {
        self.meter.thread.lines().next()
    }

    /// The running lines of the project, from the innermost out.
    pub fn lines(&self) -> impl Iterator<Item = Origin> {
        self.meter.thread.lines()
    }

    /// The names of the local variables in that line.
    pub fn locals(&self) -> Vec<String> {
        self.meter.thread.locals()
    }

    /// Bytes that Lua holds, garbage included.
    pub fn memory(&self) -> usize {
        self.meter.memory.get()
    }
}
