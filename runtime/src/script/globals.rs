//! A file's globals: its own, strict about unknown names, and fixed once its top level has run.

use mlua::{Function, IntoLua, Table, Value};

use super::fault::Result;
use super::sandbox::Sandbox;
use crate::base::{Name, did_you_mean};

pub(super) struct Globals {
    common: Table,
    /// The metatable that refuses unknown names.
    strict: Table,
    refuse_write: Function,
}

impl Globals {
    pub fn new(sandbox: &Sandbox, extra: &[(Name, Value)]) -> Result<Self> {
        let common = copy(sandbox, &sandbox.library().globals)?;
        for (name, value) in extra {
            common.raw_set(name.as_str(), value)?;
        }
        let refuse_read = sandbox.function(|sandbox, (globals, name): (Table, Value)| {
            let known = [string_keys(&globals)?, sandbox.guard.locals()].concat();
            Err::<(), _>(unknown_global(&sandbox.key_text(&name), known.iter().map(String::as_str)).into())
        })?;
        let refuse_write = sandbox.function(|sandbox, (_, name): (Value, Value)| {
            Err::<(), _>(written_global(&sandbox.key_text(&name)).into())
        })?;
        Ok(Self { common, strict: sandbox.lua.create_table_from([("__index", refuse_read)])?, refuse_write })
    }

    pub fn add(&self, name: &str, value: impl IntoLua) -> Result<()> {
        Ok(self.common.raw_set(name, value)?)
    }

    pub fn common(&self) -> &Table {
        &self.common
    }

    /// A new `_ENV`, open for writing, and the table behind it.
    pub fn for_file(&self, sandbox: &Sandbox) -> Result<(Table, Table)> {
        let values = copy(sandbox, &self.common)?;
        values.set_metatable(Some(self.strict.clone()))?;
        let environment = sandbox.guarded(values.clone(), true, &values)?;
        values.raw_set("_G", &environment)?;
        Ok((environment, values))
    }

    pub fn close(&self, environment: &Table) -> Result<()> {
        environment.metatable().map_or(Ok(()), |meta| Ok(meta.raw_set("__newindex", &self.refuse_write)?))
    }
}

fn copy(sandbox: &Sandbox, table: &Table) -> Result<Table> {
    let copy = sandbox.lua.create_table_with_capacity(0, 32)?;
    table.for_each(|key: Value, value: Value| copy.raw_set(key, value))?;
    Ok(copy)
}

/// In order, so that a suggestion made from them is always the same.
pub(super) fn string_keys(table: &Table) -> Result<Vec<String>> {
    let mut keys = Vec::new();
    table.for_each(|key: Value, _: Value| {
        keys.extend(key.as_string().map(|key| key.to_string_lossy()));
        Ok(())
    })?;
    keys.sort();
    Ok(keys)
}

pub(super) fn unknown_global<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let hint = match name {
        "io" | "debug" | "load" | "loadstring" | "loadfile" | "dofile" | "package" | "collectgarbage" => {
            "it is not part of the sandbox".into()
        }
        "os" => "it is not part of the sandbox; the time is `world.tick`".into(),
        "coroutine" => "a coroutine cannot be saved; to go on later, use `self:after`".into(),
        "unpack" => "did you mean `table.unpack`?".into(),
        "self" => "name it as the function's first parameter".into(),
        _ => match did_you_mean(name, known.into_iter().filter(|word| *word != name)) {
            Some(word) => format!("did you mean `{word}`?"),
            None => "is it misspelt, or a `local` that is declared later or in another block?".into(),
        },
    };
    format!("unknown global `{name}`; {hint}")
}

pub(super) fn written_global(name: &str) -> String {
    format!(
        "a hook cannot write the global `{name}`; write `local {name}`, or `self.state.{name}` to remember it"
    )
}
