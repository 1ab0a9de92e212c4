//! The base functions that would show a proxy for what it is.

use mlua::{Table, Value};

use super::{bad_argument, table};
use crate::script::fault::Result;
use crate::script::proxy::{Proxy, contents};
use crate::script::sandbox::Sandbox;

pub(super) fn getmetatable(_: &Sandbox, value: Value) -> Result<Value> {
    let Value::Table(table) = value else { return Ok(Value::Nil) };
    Ok(match table.metatable() {
        Some(meta) if Proxy::of(&table)?.is_none() => {
            meta.raw_get::<Option<Value>>("__metatable")?.unwrap_or(Value::Table(meta))
        }
        _ => Value::Nil,
    })
}

pub(super) fn setmetatable(_: &Sandbox, (target, meta): (Value, Value)) -> Result<Table> {
    let target = table(target, "setmetatable")?;
    let meta = match meta {
        Value::Nil => None,
        Value::Table(meta) => Some(meta),
        other => return Err(bad_argument(2, "setmetatable", "nil or table", &other)),
    };
    if Proxy::of(&target)?.is_some() {
        return match meta {
            None => Ok(target),
            Some(_) => {
                Err("a table of `state`, of `params` or of the library cannot have a metatable".into())
            }
        };
    }
    if has_metamethod(&target, "__metatable")? {
        return Err("cannot change a protected metatable".into());
    }
    for name in ["__gc", "__mode"] {
        if let Some(meta) = &meta
            && !meta.raw_get::<Value>(name)?.is_nil()
        {
            return Err(
                format!("`{name}` is not available: the collector's timing differs from run to run").into()
            );
        }
    }
    // Lua follows a chain of `__call` tables within one instruction, even in a circle.
    if let Some(meta) = &meta
        && meta.raw_get::<Value>("__call")?.is_table()
    {
        return Err("`__call` must be a function".into());
    }
    target.set_metatable(meta)?;
    Ok(target)
}

pub(super) fn rawget(_: &Sandbox, (target, key): (Value, Value)) -> Result<Value> {
    Ok(contents(&table(target, "rawget")?)?.raw_get(key)?)
}

pub(super) fn rawset(_: &Sandbox, (target, key, value): (Value, Value, Value)) -> Result<Table> {
    let target = table(target, "rawset")?;
    if Proxy::of(&target)?.is_some() {
        target.set(key, value)?
    } else {
        target.raw_set(key, value)?
    }
    Ok(target)
}

pub(super) fn rawlen(_: &Sandbox, value: Value) -> Result<i64> {
    match value {
        Value::String(text) => Ok(text.as_bytes().len() as i64),
        Value::Table(table) if Proxy::of(&table)?.is_some() => Ok(table.len()?),
        Value::Table(table) => Ok(table.raw_len() as i64),
        other => Err(bad_argument(1, "rawlen", "table or string", &other)),
    }
}

pub(super) fn has_metamethod(table: &Table, name: &str) -> Result<bool> {
    table.metatable().map_or(Ok(false), |meta| Ok(!meta.raw_get::<Value>(name)?.is_nil()))
}
