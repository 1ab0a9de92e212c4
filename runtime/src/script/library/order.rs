//! The one order of keys for `pairs`, `next` and saves: numbers ascending, strings by byte, false, true,
//! then things by id.

use std::cmp::Ordering;

use mlua::{BorrowedBytes, Table, Value};

use crate::base::ThingId;
use crate::script::fault::Result;
use crate::script::handles::as_thing;
use crate::script::proxy::contents;
use crate::script::sandbox::Sandbox;

/// What looking at one key counts as, in instructions.
const KEY_COST: usize = 4;
/// Up to this many keys, `next` looks at them all each time and needs to remember nothing.
const SMALL: usize = 16;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    /// The second part tells apart large integers that are the same float.
    Number(Float, i64),
    Text(BorrowedBytes),
    Bool(bool),
    Thing(ThingId),
}

/// A key is never NaN, and `-0.0` is the integer 0.
#[derive(PartialEq)]
struct Float(f64);

impl Eq for Float {}

impl Ord for Float {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Float {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Key {
    fn of(key: &Value) -> Result<Self> {
        Ok(match key {
            Value::Integer(number) => Self::Number(Float(*number as f64), *number),
            Value::Number(number) => Self::Number(Float(*number + 0.0), *number as i64),
            Value::String(text) => Self::Text(text.as_bytes()),
            Value::Boolean(truth) => Self::Bool(*truth),
            other => Self::Thing(as_thing(other).ok_or(
                "this table has a key that is no number, string, boolean or thing, so its keys have no fixed \
                 order; use a list instead",
            )?),
        })
    }
}

/// The keys and values of a table that is no proxy.
pub(in crate::script) fn sorted_entries(sandbox: &Sandbox, values: &Table) -> Result<Vec<(Value, Value)>> {
    let mut entries = Vec::new();
    values.for_each(|key: Value, value: Value| {
        entries.push((key, value));
        Ok(sandbox.guard.charge(KEY_COST)?)
    })?;
    // Paid in one sum, which also has the clock read.
    sandbox.guard.charge(entries.len())?;
    let mut keyed =
        entries.into_iter().map(|entry| Ok((Key::of(&entry.0)?, entry))).collect::<Result<Vec<_>>>()?;
    keyed.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(keyed.into_iter().map(|(_, entry)| entry).collect())
}

/// The start of `pairs`.
pub(super) fn sorted_keys(sandbox: &Sandbox, table: Value) -> Result<(Table, Table)> {
    let values = contents(&super::table(table, "pairs")?)?;
    let keys = sorted_entries(sandbox, &values)?.into_iter().map(|(key, _)| key);
    Ok((sandbox.lua.create_sequence_from(keys)?, values))
}

/// A loop of `next` over a large table sorts once: until the loop starts again or the hook ends, it follows
/// a table of each key's successor.
pub(super) fn next(sandbox: &Sandbox, (table, after): (Value, Value)) -> Result<(Value, Value)> {
    let table = super::table(table, "next")?;
    let (values, walks) = (contents(&table)?, &sandbox.library().walks);
    let walk = walks.raw_get::<Option<Table>>(&table)?;
    if after.is_nil() {
        walks.raw_set(&table, Value::Nil)?;
    } else if let Some(walk) = walk
        && walk.raw_get::<u64>(1)? == sandbox.guard.call_number()
        && let Some(entry) = follow(sandbox, &walk.raw_get(2)?, &values, &after)?
    {
        return Ok(entry);
    }
    let (entry, count) = least_after(sandbox, &values, &after)?;
    if count > SMALL && !after.is_nil() {
        let walk =
            (Value::Integer(sandbox.guard.call_number() as i64), Value::Table(successors(sandbox, &values)?));
        walks.raw_set(&table, sandbox.lua.create_sequence_from([walk.0, walk.1])?)?;
    }
    Ok(entry)
}

/// The entry with the least key above `after`, and how many entries there are.
fn least_after(sandbox: &Sandbox, values: &Table, after: &Value) -> Result<((Value, Value), usize)> {
    let floor = if after.is_nil() { None } else { Some(Key::of(after)?) };
    let (mut least, mut entry, mut count) = (None, (Value::Nil, Value::Nil), 0);
    values.for_each(|key: Value, value: Value| {
        let rank = Some(Key::of(&key)?);
        if rank > floor && (least.is_none() || rank < least) {
            (least, entry) = (rank, (key, value));
        }
        count += 1;
        Ok(())
    })?;
    sandbox.guard.charge(count)?;
    Ok((entry, count))
}

/// The last key's successor is the table itself, which cannot be a key.
fn successors(sandbox: &Sandbox, values: &Table) -> Result<Table> {
    let successors = sandbox.lua.create_table()?;
    let mut later = Value::Table(successors.clone());
    for (key, _) in sorted_entries(sandbox, values)?.into_iter().rev() {
        successors.raw_set(&key, later)?;
        later = key;
    }
    Ok(successors)
}

/// The next entry that has not been cleared meanwhile; `None` if `after` is not among the keys.
fn follow(
    sandbox: &Sandbox,
    successors: &Table,
    values: &Table,
    after: &Value,
) -> Result<Option<(Value, Value)>> {
    let mut key = after.clone();
    loop {
        sandbox.guard.charge(KEY_COST)?;
        key = successors.raw_get(key)?;
        match (&key, values.raw_get(&key)?) {
            (Value::Nil, _) => return Ok(None),
            (Value::Table(_), _) => return Ok(Some((Value::Nil, Value::Nil))),
            (_, Value::Nil) => {}
            (_, value) => return Ok(Some((key, value))),
        }
    }
}
