//! What scripts can call. The vocabulary has the names and the arguments; `fields` and `methods` have the
//! answers, and `binding` joins the two to Lua.

mod arguments;
mod binding;
mod fields;
mod held;
mod hints;
mod methods;

use std::cell::RefCell;

use mlua::{Value, Variadic};

pub(super) use arguments::{Arguments, one};
pub(super) use held::Given;
use held::Held;
pub(super) use hints::{refuse_write, unknown_member, unknown_timer};

use super::fault::Result;
use super::host::Host;
use super::library::sorted_entries;
use super::sandbox::Sandbox;
use crate::base::{Name, ThingId, Ticks, Value as Data, Vec2, time};
use crate::sim::{Effect, Hit, Incoming, Owner, Reply, StatusRef, Until};

/// What a field or a call gives to Lua.
enum Answer {
    Data(Data),
    Point(Vec2),
    /// Each as `{ x =, y = }`.
    Points(Vec<Vec2>),
    Things(Vec<ThingId>),
    Status(StatusRef),
    Statuses(Vec<StatusRef>),
    ReadOnly(Data),
    /// What is gone has none.
    State(Option<Owner>),
    /// The hook stops here, and goes on later.
    Wait(Until),
    /// Nil and this reason.
    Refused(&'static str),
}

impl Answer {
    const NIL: Self = Self::Data(Data::Nil);

    fn of(value: impl Into<Data>) -> Self {
        Self::Data(value.into())
    }

    /// A whole number is an integer.
    fn number(number: impl Into<Option<f64>>) -> Self {
        Self::of(number.into().map(Data::number))
    }

    fn seconds(ticks: impl Into<Option<Ticks>>) -> Self {
        Self::number(ticks.into().map(time::seconds))
    }
}

impl From<Reply> for Answer {
    fn from(reply: Reply) -> Self {
        match reply {
            Reply::Nil | Reply::Failed => Self::NIL,
            Reply::Value(value) => Self::Data(value),
            Reply::Status(status) => Self::Status(status),
            Reply::Refused(reason) => Self::Refused(reason),
        }
    }
}

/// Teaches Lua the kinds of value, and the globals that scripts have beside the standard library.
pub(super) fn install(sandbox: &Sandbox, host: &Host) -> Result<()> {
    let mut globals = vec![(Name::from("world"), Value::Table(binding::world(sandbox)?))];
    let functions = sorted_entries(sandbox, &binding::global_functions(sandbox)?)?;
    globals.extend(functions.into_iter().map(|(name, function)| (sandbox.key_text(&name).into(), function)));
    for (name, function) in &host.functions {
        let function = function.clone();
        let binding = sandbox.function(move |sandbox, values: Variadic<Value>| {
            let values = values.iter().map(|value| sandbox.to_data(value)).collect::<Result<Vec<_>>>()?;
            sandbox.to_lua(&sandbox.with_sim(|sim| Ok(function(sim, &values)?))?)
        })?;
        globals.push((name.clone(), Value::Function(binding)));
    }
    let library = &sandbox.library().globals;
    globals.iter().try_for_each(|(name, value)| library.raw_set(name.as_str(), value))?;
    // No global has these, but a variable or a sequence may.
    let hidden = sandbox.lua.create_table_from([
        ("thing", binding::register::<ThingId>(sandbox)?),
        ("status", binding::register::<StatusRef>(sandbox)?),
        ("effect", binding::register::<Effect>(sandbox)?),
        ("hit", binding::register::<RefCell<Hit>>(sandbox)?),
        ("incoming", binding::register::<RefCell<Incoming>>(sandbox)?),
        ("ipairs", library.raw_get::<mlua::Function>("ipairs")?.call(library)?),
        ("codes", library.raw_get::<mlua::Table>("utf8")?.raw_get::<mlua::Function>("codes")?.call("")?),
    ])?;
    sandbox.catalogue_library(&hidden)
}

/// `print`
pub(super) fn log(sandbox: &Sandbox, message: String) -> Result<()> {
    sandbox.with_sim(|sim| Ok(sim.log(message, sandbox.guard.line())?))
}
