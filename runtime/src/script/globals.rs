//! A file's globals, which are its own. A script's are strict, and fixed once its top level has run.

use mlua::{IntoLua, Table, Value};

use super::fault::Result;
use super::sandbox::Sandbox;
use crate::base::{Name, did_you_mean};

pub(super) struct Globals {
    common: Table,
    /// The metatable of a script's, which refuses unknown names.
    strict: Table,
}

impl Globals {
    pub fn new(sandbox: &Sandbox, extra: &[(Name, Value)]) -> Result<Self> {
        let common = copy(sandbox, &sandbox.library().globals)?;
        for (name, value) in extra {
            common.raw_set(name.as_str(), value)?;
        }
        let refuse = sandbox.function(|sandbox, (globals, name): (Table, Value)| {
            let known = [string_keys(&globals)?, sandbox.guard.locals()].concat();
            sandbox.guard.charge(known.len() * SUGGESTION_COST)?;
            Err::<(), _>(unknown_global(&sandbox.key_text(&name), known.iter().map(String::as_str)).into())
        })?;
        let strict = sandbox.lua.create_table_from([("__index", refuse)])?;
        sandbox.seal(&strict);
        Ok(Self { common, strict })
    }

    pub fn add(&self, name: &str, value: impl IntoLua) -> Result<()> {
        Ok(self.common.raw_set(name, value)?)
    }

    pub fn common(&self) -> &Table {
        &self.common
    }

    /// A new `_ENV`. A module's is not strict, as libraries ask whether a name exists by reading it.
    pub fn for_file(&self, sandbox: &Sandbox, is_module: bool) -> Result<Table> {
        let globals = copy(sandbox, &self.common)?;
        globals.raw_set("_G", &globals)?;
        if is_module {
            globals.raw_set("unpack", globals.raw_get::<Table>("table")?.raw_get::<Value>("unpack")?)?;
        } else {
            globals.set_metatable(Some(self.strict.clone()))?;
        }
        Ok(globals)
    }
}

/// What weighing one name as a suggestion counts as, in instructions.
const SUGGESTION_COST: usize = 40;

fn copy(sandbox: &Sandbox, table: &Table) -> Result<Table> {
    Ok(sandbox.lua.unpack(sandbox.with(table, |stack, table| sandbox.value(stack.push_duplicate(table))))?)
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
        "coroutine" => "a coroutine cannot be saved; to go on later, use `wait`".into(),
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
