//! One instance of a status.

use mlua::{MultiValue, Value};

use super::arguments::Arguments;
use super::class::{Class, Members, Setter};
use super::thing::no_params;
use super::{number, seconds, timers, unless_nil};
use crate::base::Value as Data;
use crate::content::scalar;
use crate::script::fault::Result;
use crate::sim::{Command, Owner, Sim, Status, StatusRef};

pub(super) static STATUS: Members<StatusRef> = Members {
    class: Class::Status,
    fields: &[
        ("name", |lua, sim, &it| {
            lua.to_lua(&sim.with_status(it, |status| status.name().cloned()).flatten().into())
        }),
        ("owner", |lua, _, it| lua.thing(it.owner)),
        ("source", |lua, sim, &it| lua.thing(sim.with_status(it, |status| status.source).flatten())),
        ("params", |lua, sim, &it| lua.read_only(&params(sim, it))),
        ("state", |lua, sim, &it| lua.state_if(is_known(sim, it), Owner::Status(it))),
        ("duration", |_, sim, &it| Ok(seconds(sim.with_status(it, |status| status.duration).flatten()))),
        ("remaining", |_, sim, &it| Ok(seconds(sim.remaining(it)))),
        ("power", |_, sim, &it| Ok(number(sim.with_status(it, |status| status.power).unwrap_or(0.0)))),
        ("stacks", |_, sim, &it| {
            Ok(Value::Integer(sim.with_status(it, |status| status.stacks).unwrap_or(0).into()))
        }),
    ],
    setters: &[
        (
            "state",
            Setter::Lua(|lua, sim, &it, value| lua.set_state_if(is_known(sim, it), Owner::Status(it), value)),
        ),
        (
            "remaining",
            Setter::Data(|sim, &it, value| {
                unless_nil(value, scalar::duration).map(|left| sim.set_remaining(it, left))
            }),
        ),
        (
            "power",
            Setter::Data(|sim, &it, value| scalar::number(value).map(|power| sim.set_power(it, power))),
        ),
        (
            "stacks",
            Setter::Data(|sim, &it, value| {
                scalar::whole(value, u32::MAX.into()).map(|stacks| sim.set_stacks(it, stacks as u32))
            }),
        ),
    ],
    methods: &[
        ("remove", |call, &status| call.command(Command::EndStatus { status })),
        ("set_modifier", set_modifier),
        ("after", |call, &it| timers::after(call, Owner::Status(it))),
        ("cancel", |call, &it| timers::cancel(call, Owner::Status(it))),
    ],
    show: |sim, &it| match sim.and_then(|sim| sim.with_status(it, Status::title)) {
        Some(title) => format!("status {title}"),
        None => "status".into(),
    },
};

/// Whether it lasts, or has ended in this tick.
fn is_known(sim: &Sim, status: StatusRef) -> bool {
    sim.with_status(status, |_| ()).is_some()
}

fn params(sim: &Sim, status: StatusRef) -> Data {
    sim.with_status(status, |status| Some(status.def.as_ref()?.params.clone()))
        .flatten()
        .unwrap_or_else(no_params)
}

fn set_modifier(call: &Arguments, &status: &StatusRef) -> Result<MultiValue> {
    let (stat, modifier) = (call.read(0, scalar::name)?, call.optional(1, scalar::modifier)?);
    call.ask(|sim| {
        sim.set_modifier(status, &stat, modifier);
        Ok(Value::Nil)
    })
}
