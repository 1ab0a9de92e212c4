//! `world`.

use mlua::{MultiValue, Table, Value};

use super::arguments::Arguments;
use super::class::{Class, Members, Setter, unknown_member};
use super::number;
use crate::base::{Shape, Value as Data, Vec2, limits};
use crate::content::{Verb, scalar};
use crate::script::fault::Result;
use crate::script::proxy::contents;
use crate::script::sandbox::Sandbox;
use crate::sim::{Command, Owner, Search};

/// What a search counts as, in instructions, before the things that it finds.
const SEARCH_COST: usize = 100;

pub(super) static WORLD: Members<()> = Members {
    class: Class::World,
    fields: &[
        ("tick", |_, sim, ()| Ok(Value::Integer(sim.tick() as i64))),
        ("tile_size", |_, sim, ()| Ok(number(sim.terrain().tile_size))),
        ("state", |lua, _, ()| lua.state_if(true, Owner::World)),
    ],
    setters: &[("state", Setter::Lua(|lua, _, (), value| lua.set_state_if(true, Owner::World, value)))],
    methods: &[
        ("spawn", spawn),
        ("signal", |call, ()| {
            call.options(2, &["source"])?
                .run(None, Verb::Signal { name: call.read(0, scalar::name)?, data: call.data(1)? })
        }),
        ("emit", |call, ()| {
            call.options(2, &["source"])?
                .run(None, Verb::Emit { name: call.read(0, scalar::name)?, data: call.data(1)? })
        }),
        ("find", find),
        ("tile", |call, ()| {
            let [column, row] = tile(call)?;
            call.ask(|sim| call.sandbox.text(sim.terrain().tile([column, row]).as_str()))
        }),
        ("can_place", |call, ()| {
            let (name, at) = (call.text(0)?, call.xy(1)?);
            call.ask(|sim| Ok(Value::Boolean(sim.can_place(&name, at)?)))
        }),
        ("free_spot", free_spot),
        ("load_level", |call, ()| call.command(Command::LoadLevel { name: call.read(0, scalar::name)? })),
        ("harvest", |call, ()| {
            let [column, row] = tile(call)?;
            call.command(Command::HarvestTile { column, row, by: call.thing(2)? })
        }),
    ],
    show: |_, ()| "world".into(),
};

/// It is a table and not userdata, so that finding one of its functions costs no call.
pub(super) fn table(sandbox: &Sandbox) -> Result<Table> {
    let functions = sandbox.lua.create_table()?;
    for &(name, method) in WORLD.methods {
        let own = functions.to_pointer();
        let function = sandbox.function(move |sandbox, values: (Value, _, _, _)| {
            if values.0.as_table().is_some_and(|first| contents(first).is_ok_and(|it| it.to_pointer() == own))
            {
                return Err(format!("call `{name}` with a dot: `world.{name}(...)`").into());
            }
            method(&Arguments::new(sandbox, name, values), &())
        })?;
        functions.raw_set(name, function)?;
    }
    let read = sandbox.function(|sandbox, (_, name): (Value, Value)| match member(WORLD.fields, &name) {
        Some((_, get)) => sandbox.with_sim(|sim| get(sandbox, sim, &())),
        None => Err(unknown_member(&[Class::World], &sandbox.key_text(&name)).into()),
    })?;
    let write = sandbox.function(|sandbox, (_, name, value): (Value, Value, Value)| {
        match member(WORLD.setters, &name) {
            Some((name, setter)) => setter.set(sandbox, &(), name, value),
            None => Err(Class::World.refuse_write(&sandbox.key_text(&name))),
        }
    })?;
    functions.set_metatable(Some(sandbox.lua.create_table_from([("__index", read)])?))?;
    sandbox.guarded(functions, true, write)
}

fn member<'a, T>(members: &'a [(&'static str, T)], name: &Value) -> Option<&'a (&'static str, T)> {
    let name = name.as_string()?.as_bytes();
    members.iter().find(|(known, _)| known.as_bytes() == &*name)
}

fn spawn(call: &Arguments, _: &()) -> Result<MultiValue> {
    let (name, at) = (call.read(0, scalar::name)?, call.xy(1)?);
    let (options, placement) = call.placement(3, &["source"])?;
    options.run(None, Verb::Spawn { name, at: Some(at), options: placement })
}

fn find(call: &Arguments, _: &()) -> Result<MultiValue> {
    let options = call.options(0, &["tag", "near", "radius", "size", "in_sight"])?;
    let tag = options.read("tag", scalar::name)?;
    let search = Search {
        near: options.spot("near")?,
        radius: options.read("radius", distance)?,
        size: options.read("size", size)?,
        tag: tag.as_deref(),
        in_sight: options.read("in_sight", scalar::flag)?.unwrap_or(false),
    };
    call.sandbox.guard.charge(SEARCH_COST)?;
    call.ask(|sim| call.things(sim.find(&search)))
}

fn free_spot(call: &Arguments, _: &()) -> Result<MultiValue> {
    let options = call.options(0, &["near", "min", "max"])?;
    let (near, min, max) =
        (options.spot("near")?, options.read("min", distance)?, options.read("max", distance)?);
    call.sandbox.guard.charge(SEARCH_COST)?;
    let spot =
        call.sandbox.with_sim(|sim| Ok(sim.free_spot(near.and_then(|near| sim.locate(near)), min, max)))?;
    Ok(spot.map_or_else(|| vec![Value::Nil], |at| vec![Value::Number(at.x), Value::Number(at.y)]).into())
}

/// A search may reach across the whole world, and no farther.
fn distance(value: &Data) -> Result<f64, String> {
    scalar::number(value).map(|distance| distance.min(4.0 * limits::COORDINATE))
}

/// One number is the side of a square.
fn size(value: &Data) -> Result<Vec2, String> {
    match value.as_f64() {
        Some(_) => distance(value).map(Vec2::splat),
        None => scalar::shape(value).map(Shape::size),
    }
}

fn tile(call: &Arguments) -> Result<[i64; 2]> {
    let whole = |value: &Data| match scalar::signed(value, limits::AMOUNT)? {
        index if index.fract() == 0.0 => Ok(index as i64),
        _ => Err(scalar::expected("a whole column or row", value)
            + "; from a position, that is `x // world.tile_size`"),
    };
    Ok([call.read(0, whole)?, call.read(1, whole)?])
}
