//! What scripts can call. Each file is an index of one kind of value, named as in Lua.
//!
//! A binding only converts its arguments and calls the simulation, where the rules live.

mod arguments;
mod class;
mod given;
mod status;
mod thing;
mod timers;
mod verbs;
mod world;

use mlua::{Value, Variadic};

pub(super) use arguments::{Arguments, one};
pub(super) use class::{Class, unknown_member};
pub(super) use given::Effect;
pub(super) use timers::unknown_timer;

use super::fault::Result;
use super::host::Host;
use super::sandbox::Sandbox;
use crate::base::{Name, Ticks, Value as Data, time};
use crate::content::scalar;

/// Teaches Lua the kinds of value, and gives the globals that scripts have beside the standard library.
pub(super) fn install(sandbox: &Sandbox, host: &Host) -> Result<Vec<(Name, Value)>> {
    thing::THING.register(sandbox)?;
    status::STATUS.register(sandbox)?;
    given::EFFECT.register(sandbox)?;
    given::HIT.register(sandbox)?;
    given::INCOMING.register(sandbox)?;

    let to_seconds = sandbox.function(|sandbox, values| {
        Ok(seconds(Arguments::new(sandbox, "seconds", values).read(0, scalar::duration)?))
    })?;
    let mut globals = vec![
        ("world".into(), Value::Table(world::table(sandbox)?)),
        ("seconds".into(), Value::Function(to_seconds)),
    ];
    for (name, function) in &host.functions {
        let function = function.clone();
        let binding = sandbox.function(move |sandbox, values: Variadic<Value>| {
            let values = values.iter().map(|value| sandbox.to_data(value)).collect::<Result<Vec<_>>>()?;
            sandbox.to_lua(&sandbox.with_sim(|sim| Ok(function(sim, &values)?))?)
        })?;
        globals.push((name.clone(), Value::Function(binding)));
    }
    Ok(globals)
}

/// `print`
pub(super) fn log(sandbox: &Sandbox, message: String) -> Result<()> {
    sandbox.with_sim(|sim| Ok(sim.log(message, sandbox.guard.line())?))
}

/// A whole number is an integer.
fn number(number: impl Into<Option<f64>>) -> Value {
    match number.into().map(Data::number) {
        Some(Data::Int(whole)) => Value::Integer(whole),
        other => other.and_then(|other| other.as_f64()).map_or(Value::Nil, Value::Number),
    }
}

fn seconds(ticks: impl Into<Option<Ticks>>) -> Value {
    number(ticks.into().map(time::seconds))
}

/// Reads a value that may be nil.
fn unless_nil<T>(value: &Data, read: impl FnOnce(&Data) -> Result<T, String>) -> Result<Option<T>, String> {
    (!value.is_nil()).then(|| read(value)).transpose()
}
