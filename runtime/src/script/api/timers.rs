//! `after` and `cancel`, of a thing or a status.

use mlua::{MultiValue, Value};

use super::arguments::Arguments;
use crate::base::did_you_mean;
use crate::content::scalar;
use crate::script::fault::Result;
use crate::sim::{Owner, Sim};

pub(super) fn after(call: &Arguments, owner: Owner) -> Result<MultiValue> {
    if call.value(1).is_function() {
        return Err(call.refuse("a timer is saved, so give the name of a global function, in quotes"));
    }
    let (delay, function, data) = (call.read(0, scalar::span)?, call.read(1, scalar::name)?, call.data(2)?);
    call.ask(|sim| {
        check_function(sim, owner, &function).map_err(|cause| call.refuse(cause))?;
        let delay = sim.roll_span(delay);
        sim.after(owner, delay, function, data)?;
        Ok(Value::Nil)
    })
}

pub(super) fn cancel(call: &Arguments, owner: Owner) -> Result<MultiValue> {
    call.ask(|sim| {
        sim.cancel(owner, &call.text(0)?);
        Ok(Value::Nil)
    })
}

/// A wrong name fails now, in the line that has it, and not when the timer is due.
fn check_function(sim: &Sim, owner: Owner, name: &str) -> Result<(), String> {
    let script = match owner {
        Owner::Thing(id) if sim.exists(id) => sim.def(id).and_then(|def| def.script.clone()),
        Owner::Status(status) if sim.status_lasts(status) => {
            sim.with_status(status, |status| status.def.as_ref()?.script.clone()).flatten()
        }
        _ => return Ok(()),
    };
    let script = script.ok_or_else(|| format!("it has no script in which to call `{name}`"))?;
    let functions = || script.facts.functions.iter().map(|(name, _)| name.as_str());
    if functions().any(|function| function == name) { Ok(()) } else { Err(unknown_timer(name, functions())) }
}

pub(in crate::script) fn unknown_timer<'a>(name: &str, functions: impl Iterator<Item = &'a str>) -> String {
    let hint = match did_you_mean(name, functions) {
        Some(function) => format!("did you mean `{function}`?"),
        None => format!("define `function {name}(self, data)` in it, without `local`"),
    };
    format!("the script has no function `{name}` for a timer to call; {hint}")
}
