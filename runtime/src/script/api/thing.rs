//! A thing.

use mlua::Value::{self, Boolean, Integer, Nil, Number};

use super::class::{Class, Members, Setter};
use super::{number, seconds, timers, unless_nil, verbs};
use crate::base::{ThingId, Value as Data, limits};
use crate::content::scalar;
use crate::script::fault::Result;
use crate::script::sandbox::Sandbox;
use crate::sim::{Command, Owner, Sim, StatusRef};

pub(super) static THING: Members<ThingId> = Members {
    class: Class::Thing,
    fields: &[
        ("id", |_, _, id| Ok(Integer(id.get() as i64))),
        ("name", |lua, sim, &id| lua.to_lua(&sim.name(id).into())),
        ("kind", |lua, sim, &id| sim.kind(id).map_or(Ok(Nil), |kind| lua.text(kind.as_str()))),
        ("x", |_, sim, &id| Ok(sim.position(id).map_or(Nil, |at| Number(at.x)))),
        ("y", |_, sim, &id| Ok(sim.position(id).map_or(Nil, |at| Number(at.y)))),
        ("vx", |_, sim, &id| Ok(Number(sim.velocity(id).x))),
        ("vy", |_, sim, &id| Ok(Number(sim.velocity(id).y))),
        ("health", |_, sim, &id| Ok(number(sim.health(id)))),
        ("max_health", |_, sim, &id| Ok(number(sim.max_health(id)))),
        ("speed", |_, sim, &id| Ok(number(sim.stat(id, "speed")))),
        ("alive", |_, sim, &id| Ok(Boolean(sim.is_alive(id)))),
        ("armed", |_, sim, &id| Ok(Boolean(sim.is_armed(id)))),
        ("params", |lua, sim, &id| {
            lua.read_only(&sim.def(id).map_or_else(no_params, |def| def.params.clone()))
        }),
        ("source", |lua, sim, &id| lua.thing(sim.source(id))),
        ("mark", |lua, sim, &id| lua.thing(sim.mark(id))),
        ("state", |lua, sim, &id| lua.state_if(sim.def(id).is_some(), Owner::Thing(id))),
        ("solid", |_, sim, &id| Ok(Boolean(sim.is_solid(id)))),
        ("hidden", |_, sim, &id| Ok(Boolean(sim.is_hidden(id)))),
        ("sprite", |lua, sim, &id| lua.to_lua(&sim.sprite(id).into())),
        ("facing", |_, sim, &id| Ok(number(sim.facing(id)))),
        ("charges", |_, sim, &id| Ok(number(sim.charges(id).map(f64::from)))),
        ("fuse", |_, sim, &id| Ok(seconds(sim.fuse(id)))),
        ("frame", frame),
    ],
    setters: &[
        (
            "state",
            Setter::Lua(|lua, sim, &id, value| {
                lua.set_state_if(sim.def(id).is_some(), Owner::Thing(id), value)
            }),
        ),
        ("solid", Setter::Data(|sim, &id, value| scalar::flag(value).map(|solid| sim.set_solid(id, solid)))),
        (
            "hidden",
            Setter::Data(|sim, &id, value| scalar::flag(value).map(|hidden| sim.set_hidden(id, hidden))),
        ),
        ("sprite", Setter::Data(|sim, &id, value| sim.set_sprite(id, unless_nil(value, scalar::name)?))),
        (
            "facing",
            Setter::Data(|sim, &id, value| scalar::facing(value).map(|degrees| sim.set_facing(id, degrees))),
        ),
        (
            "charges",
            Setter::Data(|sim, &id, value| {
                unless_nil(value, scalar::charges).map(|left| sim.set_charges(id, left.flatten()))
            }),
        ),
        (
            "fuse",
            Setter::Data(|sim, &id, value| {
                unless_nil(value, scalar::duration).map(|left| sim.set_fuse(id, left))
            }),
        ),
    ],
    methods: &[
        ("stat", |call, &id| call.ask(|sim| Ok(number(sim.stat(id, &call.text(0)?))))),
        ("has_tag", |call, &id| call.ask(|sim| Ok(Boolean(sim.has_tag(id, &call.text(0)?))))),
        ("status", |call, &id| {
            call.ask(|sim| {
                sim.status(id, &call.text(0)?).map_or(Ok(Nil), |found| status(call.sandbox, found))
            })
        }),
        ("statuses", |call, &id| call.ask(|sim| statuses(call.sandbox, sim.statuses(id)))),
        ("count", |call, &id| call.ask(|sim| Ok(number(sim.count(id, &call.text(0)?))))),
        ("occupants", |call, &id| call.ask(|sim| call.things(sim.occupants(id)))),
        ("distance_to", |call, &id| {
            let spot = call.spot(call.value(0))?;
            call.ask(|sim| {
                Ok(sim.position(id).zip(sim.locate(spot)).map_or(Nil, |(a, b)| Number((a - b).length())))
            })
        }),
        ("damage", verbs::damage),
        ("heal", verbs::heal),
        ("apply_status", verbs::apply_status),
        ("remove_status", verbs::remove_status),
        ("scale_speed", verbs::scale_speed),
        ("knockback", verbs::knockback),
        ("teleport", verbs::teleport),
        ("give", verbs::give),
        ("take", verbs::take),
        ("popup", verbs::popup),
        ("shoot", verbs::shoot),
        ("effect", verbs::effect),
        ("move", |call, &thing| call.command(Command::Move { thing, direction: call.xy(0)? })),
        ("walk_to", |call, &thing| call.command(Command::WalkTo { thing, to: call.xy(0)? })),
        ("move_to", |call, &thing| call.command(Command::MoveTo { thing, to: call.xy(0)? })),
        ("set_health", |call, &thing| {
            call.command(Command::SetHealth { thing, health: call.read(0, health)? })
        }),
        ("revive", |call, &thing| call.command(Command::Revive { thing })),
        ("trigger", |call, &thing| call.command(Command::Trigger { thing, who: call.thing(0)? })),
        ("arm", |call, &thing| call.command(Command::Arm { thing })),
        ("disarm", |call, &thing| call.command(Command::Disarm { thing })),
        ("interact", |call, &thing| call.command(Command::Interact { thing, who: call.thing(0)? })),
        ("use", |call, &thing| call.command(Command::Use { thing })),
        ("harvest", |call, &thing| call.command(Command::Harvest { thing, by: call.thing(0)? })),
        ("remove", |call, &thing| call.command(Command::Remove { thing })),
        ("after", |call, &id| timers::after(call, Owner::Thing(id))),
        ("cancel", |call, &id| timers::cancel(call, Owner::Thing(id))),
    ],
    show: |sim, &id| format!("{}{id}", sim.and_then(|sim| sim.name(id)).unwrap_or_default()),
};

pub(super) fn no_params() -> Data {
    Data::Table([].into())
}

/// It is clamped, so any finite number will do.
fn health(value: &Data) -> Result<f64, String> {
    scalar::signed(value, f64::MAX).map(|health| health.clamp(0.0, limits::AMOUNT))
}

fn frame(sandbox: &Sandbox, sim: &Sim, id: &ThingId) -> Result<Value> {
    let Some(frame) = sim.frame(*id) else { return Ok(Nil) };
    let image = frame.image.path.clone();
    sandbox.to_lua(&Data::table([("image", Data::from(image)), ("index", frame.index.into())]))
}

fn status(sandbox: &Sandbox, status: StatusRef) -> Result<Value> {
    sandbox.handles.status(&sandbox.lua, status).map(Value::UserData)
}

fn statuses(sandbox: &Sandbox, all: Vec<StatusRef>) -> Result<Value> {
    sandbox.guard.charge(2 * all.len())?;
    let handles = all.into_iter().map(|one| status(sandbox, one)).collect::<Result<Vec<_>>>()?;
    Ok(Value::Table(sandbox.lua.create_sequence_from(handles)?))
}
