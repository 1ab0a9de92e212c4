//! `state`: tables that hold only what a save can.
//!
//! Every write is checked as it happens, so a mistake fails in its own line and nothing needs walking when
//! a hook returns. A plain table that is put into a state becomes a state table itself, in place, so that
//! whoever holds it goes on sharing it.

mod node;
mod saved;

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{RegistryKey, Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use node::Node;

use super::data::extra_weight;
use super::fault::{Fault, Result};
use super::handles::as_thing;
use super::library::sorted_entries;
use super::proxy::Proxy;
use super::sandbox::Sandbox;
use crate::base::limits;
use crate::sim::Owner;

/// What making one table a state table counts as, in instructions.
const ADOPTION_COST: usize = 50;

/// The `state` of each owner that has used one.
#[derive(Default)]
pub(super) struct Roots(RefCell<FxHashMap<Owner, (RegistryKey, Rc<Node>)>>);

impl Sandbox {
    /// What is gone has no `state`, but a script that still writes to it does no harm.
    pub fn state_if(&self, is_there: bool, owner: Owner) -> Result<Value> {
        Ok(Value::Table(if is_there { self.state(owner)? } else { self.lua.create_table()? }))
    }

    pub fn set_state_if(&self, is_there: bool, owner: Owner, value: Value) -> Result<()> {
        if is_there { self.set_state(owner, value) } else { Ok(()) }
    }

    fn state(&self, owner: Owner) -> Result<Table> {
        if let Some(state) = self.existing_state(owner)? {
            return Ok(state);
        }
        // Made free of charge: a save leaves out an empty state, and must not move a stopping point.
        let state = self.lua.create_table()?;
        let node = self.seal(&state, Vec::new())?;
        self.set_root(owner, &state, node)?;
        Ok(state)
    }

    fn set_state(&self, owner: Owner, value: Value) -> Result<()> {
        if !value.is_table() {
            return Err(format!("`state` must be a table, not {}", self.kind_of(&value)).into());
        }
        match self.admit(value)? {
            (Value::Table(state), Some(node)) => self.set_root(owner, &state, node),
            _ => Ok(()),
        }
    }

    pub fn drop_state(&self, owner: Owner) {
        let root = self.states.0.borrow_mut().remove(&owner);
        if let Some((key, node)) = root {
            node.owners.set(node.owners.get() - 1);
            _ = self.lua.remove_registry_value(key);
        }
    }

    fn existing_state(&self, owner: Owner) -> Result<Option<Table>> {
        Ok(self.states.0.borrow().get(&owner).map(|(key, _)| self.lua.registry_value(key)).transpose()?)
    }

    fn set_root(&self, owner: Owner, state: &Table, node: Rc<Node>) -> Result<()> {
        let key = self.lua.create_registry_value(state)?;
        self.drop_state(owner);
        node.owners.set(node.owners.get() + 1);
        self.states.0.borrow_mut().insert(owner, (key, node));
        Ok(())
    }

    /// `value` as a state can hold it, with its node if it is a table.
    fn admit(&self, mut value: Value) -> Result<(Value, Option<Rc<Node>>)> {
        if let Some(plain) = self.needs_adoption(&mut value)? {
            self.adopt(plain)?;
        }
        let node = node_of(&value)?;
        Ok((value, node))
    }

    /// Refuses what cannot be saved, and puts a copy in place of read-only data.
    fn needs_adoption(&self, value: &mut Value) -> Result<Option<Table>> {
        let table = match value {
            Value::Nil | Value::Boolean(_) | Value::Integer(_) | Value::Number(_) | Value::String(_) => {
                return Ok(None);
            }
            Value::Table(table) if !table.has_metatable() => return Ok(Some(table.clone())),
            Value::Table(table) => table,
            thing if as_thing(thing).is_some() => return Ok(None),
            Value::Function(_) => {
                return Err(unsaveable("a function; to call one later, give its name to `self:after`"));
            }
            other => return Err(unsaveable(&self.kind_of(other))),
        };
        let proxy = Proxy::of(table)?.ok_or_else(|| unsaveable("a table with a metatable"))?;
        if let Some(data) = proxy.frozen_data() {
            *value = self.to_lua(&data)?;
            return Ok(value.as_table().cloned());
        }
        node_in(&proxy).map(|_| None).ok_or_else(|| unsaveable("a table of the library"))
    }

    /// Makes `table` and the plain tables in it state tables, innermost first. They may lie too deep to recurse.
    fn adopt(&self, table: Table) -> Result<()> {
        let mut open = FxHashSet::default();
        let mut visit = |table: Table| {
            self.guard.charge(ADOPTION_COST)?;
            // A table that has been left is a proxy, and so is not visited again.
            if !open.insert(table.to_pointer()) {
                return Err(Fault::from(node::CYCLE));
            }
            Ok((sorted_entries(self, &table)?, 0, table))
        };
        let mut path = vec![visit(table)?];
        while let Some((entries, next, _)) = path.last_mut() {
            if let Some((_, value)) = entries.get_mut(*next) {
                *next += 1;
                if let Some(inner) = self.needs_adoption(value)? {
                    path.push(visit(inner)?);
                }
            } else if let Some((entries, _, table)) = path.pop() {
                self.seal(&table, entries)?;
            }
        }
        Ok(())
    }

    /// Turns `table` into a proxy of `entries`, which are fit for a state.
    fn seal(&self, table: &Table, entries: Vec<(Value, Value)>) -> Result<Rc<Node>> {
        let (node, values) = (Rc::new(Node::default()), self.lua.create_table()?);
        for (key, value) in entries {
            let inner = node_of(&value)?;
            node.replace((0, None), (weight(&key, &value, inner.as_ref()), inner.as_ref()))?;
            values.raw_set(key, value)?;
        }
        table.clear()?;
        let (mark, library) = (self.lua.create_any_userdata(node.clone())?, self.library());
        Proxy::make(&self.lua, table, values, mark, &library.write_state, &library.state_length)?;
        Ok(node)
    }
}

/// `table[key] = value`, for a state table.
pub(super) fn store(sandbox: &Sandbox, (table, key, value): (Table, Value, Value)) -> Result<()> {
    let (values, node) = parts(&table)?;
    let index = match &key {
        Value::Integer(index) => Some(*index),
        Value::Number(number) if number.is_nan() => return Err("table index is NaN".into()),
        Value::Number(number) => (number.fract() == 0.0).then_some(*number as i64),
        Value::Nil => return Err("table index is nil".into()),
        Value::Boolean(_) | Value::String(_) => None,
        thing if as_thing(thing).is_some() => None,
        other => {
            let kind = sandbox.kind_of(other);
            return Err(
                format!("a key of `state` is a number, a string, a boolean or a thing, not {kind}").into()
            );
        }
    };
    let (value, inner) = sandbox.admit(value)?;
    let old = values.raw_get(&key)?;
    let old_inner = node_of(&old)?;
    node.replace(
        (weight(&key, &old, old_inner.as_ref()), old_inner.as_ref()),
        (weight(&key, &value, inner.as_ref()), inner.as_ref()),
    )?;
    if let (Value::Nil, Some(index @ 1..)) = (&value, index) {
        node.filled.set(node.filled.get().min(index - 1));
    }
    Ok(values.raw_set(key, value)?)
}

/// `#table`: up to the first nil. Where a list has holes, Lua's own answer depends on its history.
pub(super) fn length(_: &Sandbox, table: Table) -> Result<i64> {
    let (values, node) = parts(&table)?;
    while !values.raw_get::<Value>(node.filled.get() + 1)?.is_nil() {
        node.filled.set(node.filled.get() + 1);
    }
    Ok(node.filled.get())
}

/// How many of [`limits::STATE_VALUES`] one entry takes.
fn weight(key: &Value, value: &Value, inner: Option<&Rc<Node>>) -> usize {
    match value {
        Value::Nil => 0,
        _ => 1 + extra_weight(key) + extra_weight(value) + inner.map_or(0, |inner| inner.size()),
    }
}

fn parts(table: &Table) -> Result<(Table, Rc<Node>)> {
    let parts = Proxy::of(table)?.and_then(|proxy| Some((node_in(&proxy)?, proxy.values)));
    parts.map(|(node, values)| (values, node)).ok_or_else(|| "this is no table of a `state`".into())
}

fn node_of(value: &Value) -> Result<Option<Rc<Node>>> {
    value.as_table().map(|table| Ok(parts(table)?.1)).transpose()
}

fn node_in(proxy: &Proxy) -> Option<Rc<Node>> {
    proxy.mark.as_userdata()?.borrow_scoped(Rc::<Node>::clone).ok()
}

fn unsaveable(what: &str) -> Fault {
    format!(
        "`state` is saved, so it holds only booleans, numbers, strings, things and tables of them, not {what}"
    )
    .into()
}

fn too_large() -> Fault {
    format!("this `state` would hold more than its limit of {} values", limits::STATE_VALUES).into()
}
