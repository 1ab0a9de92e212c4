//! The base functions that have to mind a table's guard.

use crate::script::fault::Result;
use crate::script::ffi::{Kind, Slot, Stack, Watch};
use crate::script::sandbox::Sandbox;

/// What a call counts as, in instructions.
const COST: usize = 10;

/// Those of strings, things, `world` and the globals stay hidden, as all scripts share them.
pub(super) fn getmetatable(sandbox: &Sandbox, stack: Stack) -> Result<usize> {
    let [value] = stack.arguments();
    sandbox.guard.charge(COST)?;
    let is_own = |&metatable: &Slot| {
        stack.kind(value) == Kind::Table
            && stack.extra(metatable).is_some_and(|extra| extra.watch() != Watch::Sealed)
    };
    match stack.metatable(value).filter(is_own) {
        Some(metatable) if stack.is_nil(stack.get_field(metatable, "__metatable")) => {
            stack.push_copy(metatable)
        }
        Some(_) => stack.top(),
        None => stack.push_nil(),
    };
    Ok(1)
}

pub(super) fn setmetatable(sandbox: &Sandbox, stack: Stack) -> Result<usize> {
    let [table, metatable] = stack.arguments();
    sandbox.guard.charge(COST)?;
    let has = |metatable, name| !stack.is_nil(stack.get_field(metatable, name));
    match (stack.kind(table), stack.kind(metatable)) {
        (Kind::Table, Kind::Table) if has(metatable, "__gc") => {
            return Err("`__gc` is not available: the collector's timing differs from run to run".into());
        }
        (Kind::Table, Kind::Table | Kind::Nil) => {}
        (Kind::Table, _) => return Err(sandbox.bad_argument(metatable, "setmetatable", "nil or table")),
        _ => return Err(sandbox.bad_argument(table, "setmetatable", "table")),
    }
    match stack.metatable(table) {
        Some(old) if has(old, "__metatable") => return Err("cannot change a protected metatable".into()),
        None if stack.is_nil(metatable) => {}
        _ => sandbox.change_metatable(table, metatable)?,
    }
    stack.push_copy(table);
    Ok(1)
}

pub(super) fn rawlen(sandbox: &Sandbox, stack: Stack) -> Result<usize> {
    let [value] = stack.arguments();
    stack.push_integer(match (stack.kind(value), stack.bytes(value)) {
        (_, Some(text)) => text.len() as i64,
        (Kind::Table, _) => stack.length(value),
        _ => return Err(sandbox.bad_argument(value, "rawlen", "table or string")),
    });
    sandbox.guard.charge(COST).map(|()| 1)
}
