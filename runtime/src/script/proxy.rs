//! Tables whose writes are checked: `state`, `params`, the libraries and a file's globals.
//!
//! Such a proxy is itself empty. Its metatable has the real contents as `__index`, and a mark that scripts
//! cannot make. The sandbox's library looks through proxies, so that they read as plain tables.

use mlua::{Function, IntoLua, LightUserData, Lua, Table, Value};

use super::fault::Result;
use super::sandbox::Sandbox;
use crate::base::Value as Data;

const MARK: LightUserData = LightUserData(std::ptr::null_mut());

pub(super) struct Proxy {
    pub values: Table,
    /// Says which kind of proxy it is.
    pub mark: Value,
}

impl Proxy {
    pub fn of(table: &Table) -> Result<Option<Self>> {
        let Some(meta) = table.metatable() else { return Ok(None) };
        match meta.raw_get(MARK)? {
            Value::Nil => Ok(None),
            mark => Ok(Some(Self { values: meta.raw_get("__index")?, mark })),
        }
    }

    /// Makes the empty `table` a proxy of `values`. `write` is its `__newindex`.
    pub fn make(
        lua: &Lua,
        table: &Table,
        values: Table,
        mark: impl IntoLua,
        write: impl IntoLua,
        length: &Function,
    ) -> Result<()> {
        let meta = lua.create_table_with_capacity(0, 4)?;
        meta.raw_set("__index", values)?;
        meta.raw_set("__newindex", write)?;
        meta.raw_set("__len", length)?;
        meta.raw_set(MARK, mark)?;
        Ok(table.set_metatable(Some(meta))?)
    }

    /// The data behind `params`, or behind a table in it.
    pub fn frozen_data(&self) -> Option<Data> {
        self.mark.as_userdata()?.borrow_scoped(Data::clone).ok()
    }
}

/// The table that holds the keys and values of `table`: itself, unless it is a proxy.
pub(super) fn contents(table: &Table) -> Result<Table> {
    Ok(Proxy::of(table)?.map_or_else(|| table.clone(), |proxy| proxy.values))
}

pub(super) fn weak_table(lua: &Lua, mode: &str) -> Result<Table> {
    let table = lua.create_table()?;
    table.set_metatable(Some(lua.create_table_from([("__mode", mode)])?))?;
    Ok(table)
}

/// The read-only tables that exist, by the address of their data. Each keeps its data alive.
pub(super) struct Frozen(Table);

impl Frozen {
    pub fn new(lua: &Lua) -> Result<Self> {
        weak_table(lua, "v").map(Self)
    }
}

impl Sandbox {
    /// A proxy of `values` that leaves every write to `write`.
    pub fn guarded(&self, values: Table, mark: impl IntoLua, write: impl IntoLua) -> Result<Table> {
        let table = self.lua.create_table()?;
        Proxy::make(&self.lua, &table, values, mark, write, &self.library().length)?;
        Ok(table)
    }

    /// `data` as `params`: read-only all the way down, and made only once for all who share it.
    pub fn read_only(&self, data: &Data) -> Result<Value> {
        let address = match data {
            Data::List(items) => items.as_ptr().addr(),
            Data::Table(entries) => entries.as_ptr().addr(),
            scalar => return self.to_lua(scalar),
        };
        if let known @ Value::Table(_) = self.frozen.0.raw_get(address)? {
            return Ok(known);
        }
        let values = self.table_of(data, &|value| self.read_only(value))?;
        let mark = self.lua.create_any_userdata(data.clone())?;
        let table = self.guarded(values, mark, &self.library().refuse_params)?;
        self.frozen.0.raw_set(address, &table)?;
        Ok(Value::Table(table))
    }
}
