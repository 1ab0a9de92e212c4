//! The standard library that scripts see: Lua's pure functions, with those replaced that could hang or
//! differ from run to run.

mod matcher;
mod order;
mod patterns;
mod random;
mod tables;

use std::sync::OnceLock;

use mlua::chunk::ChunkMode;
use mlua::{Function, Table, Value, Variadic};

pub(super) use order::sorted_entries;

use super::fault::{self, Fault, LIBRARY_CHUNK, Result};
use super::proxy::weak_table;
use super::sandbox::Sandbox;
use super::state;
use crate::base::limits;

const LONGEST_PRINT: usize = 10_000;

pub(super) struct Library {
    /// What every file's globals start from.
    pub globals: Table,
    /// The metamethods of proxies.
    pub length: Function,
    pub refuse_params: Function,
    pub write_state: Function,
    pub state_length: Function,
    /// For each large table that `next` is going through, its keys in order.
    walks: Table,
    tostring: Function,
}

impl Library {
    pub fn new(sandbox: &Sandbox) -> Result<Self> {
        let (lua, made) = (&sandbox.lua, prelude(sandbox)?);
        let (original, globals) = (lua.globals(), lua.create_table()?);
        for name in ["_VERSION", "assert", "error", "ipairs", "rawequal", "select", "tonumber", "type"] {
            globals.raw_set(name, original.raw_get::<Value>(name)?)?;
        }
        for name in ["pairs", "pcall", "tostring", "xpcall"] {
            globals.raw_set(name, made.raw_get::<Value>(name)?)?;
        }
        globals.raw_set("getmetatable", sandbox.function(tables::getmetatable)?)?;
        globals.raw_set("next", sandbox.function(order::next)?)?;
        globals.raw_set("print", sandbox.function(print)?)?;
        globals.raw_set("rawget", sandbox.function(tables::rawget)?)?;
        globals.raw_set("rawlen", sandbox.function(tables::rawlen)?)?;
        globals.raw_set("rawset", sandbox.function(tables::rawset)?)?;
        globals.raw_set("setmetatable", sandbox.function(tables::setmetatable)?)?;

        let (math, string): (Table, Table) = (original.raw_get("math")?, original.raw_get("string")?);
        math.raw_set("random", sandbox.function(random::random)?)?;
        math.raw_set("randomseed", sandbox.function(|_, ()| Ok(()))?)?;
        string.raw_set("dump", Value::Nil)?;
        string.raw_set("find", sandbox.function(patterns::find)?)?;
        string.raw_set("gmatch", sandbox.function(patterns::gmatch)?)?;
        string.raw_set("gsub", sandbox.function(patterns::gsub)?)?;
        string.raw_set("match", sandbox.function(patterns::first_match)?)?;
        original.raw_get::<Table>("table")?.raw_set("sort", made.raw_get::<Value>("sort")?)?;

        Ok(Self {
            globals,
            length: made.raw_get("length")?,
            refuse_params: refusal(
                sandbox,
                "`params` are read-only; keep what changes in `self.state`".into(),
            )?,
            write_state: made.raw_get("write")?,
            state_length: sandbox.function(state::length)?,
            walks: weak_table(lua, "k")?,
            tostring: made.raw_get("tostring")?,
        })
    }

    /// Adds the library tables. All scripts share them, so none may change them.
    pub fn seal(&self, sandbox: &Sandbox) -> Result<()> {
        for name in ["math", "string", "table", "utf8"] {
            let refuse = refusal(
                sandbox,
                format!("the `{name}` library is read-only; use a local function or a module"),
            )?;
            self.globals
                .raw_set(name, sandbox.guarded(sandbox.lua.globals().raw_get(name)?, true, refuse)?)?;
        }
        Ok(())
    }
}

fn refusal(sandbox: &Sandbox, message: String) -> Result<Function> {
    sandbox.function(move |_, ()| Err::<(), _>(message.as_str().into()))
}

/// Runs `prelude.lua`, which is compiled once for the whole process.
fn prelude(sandbox: &Sandbox) -> Result<Table> {
    static COMPILED: OnceLock<Vec<u8>> = OnceLock::new();
    let lua = &sandbox.lua;
    let chunk = match COMPILED.get() {
        Some(compiled) => lua.load(&compiled[..]).set_mode(ChunkMode::Binary).into_function()?,
        None => {
            lua.load(include_str!("prelude.lua")).set_name(format!("={LIBRARY_CHUNK}")).into_function()?
        }
    };
    COMPILED.get_or_init(|| chunk.dump(false));
    let native = lua.create_table()?;
    native.raw_set("sorted_keys", sandbox.function(order::sorted_keys)?)?;
    let entry = sandbox.entry();
    native.raw_set(
        "plain",
        lua.create_function(move |_, problem| entry.enter_free(|sandbox| plain(sandbox, problem)))?,
    )?;
    let entry = sandbox.entry();
    native.raw_set(
        "has_stopped",
        lua.create_function(move |_, ()| entry.enter_free(|sandbox| Ok(sandbox.guard.has_stopped())))?,
    )?;
    native.raw_set("store", sandbox.function(state::store)?)?;
    Ok(chunk.call(native)?)
}

/// An error as `pcall` gives it: the runtime's own are strings that start with the script's line.
fn plain(sandbox: &Sandbox, problem: Value) -> Result<Value> {
    let origin = || sandbox.guard.line().unwrap_or_default();
    let failure = match &problem {
        Value::Error(error) => fault::of_error(error, origin()),
        Value::String(text) if text.as_bytes().starts_with(format!("{LIBRARY_CHUNK}:").as_bytes()) => {
            fault::of_message(&text.to_string_lossy(), origin())
        }
        _ => return Ok(problem),
    };
    // mlua has just built a traceback for it.
    _ = sandbox.guard.charge(500);
    sandbox.text(&format!("{}: {}", failure.origin, failure.message))
}

fn print(sandbox: &Sandbox, values: Variadic<Value>) -> Result<()> {
    let mut parts = Vec::new();
    for value in values.iter() {
        let text = match value {
            Value::Table(table) if !tables::has_metamethod(table, "__tostring")? => sandbox.describe(value),
            _ => sandbox
                .call(&sandbox.library().tostring, value)?
                .as_string()
                .map(|text| {
                    let bytes = text.as_bytes();
                    String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_PRINT + 1)]).into_owned()
                })
                .unwrap_or_default(),
        };
        sandbox.guard.charge(50 + text.len())?;
        parts.push(text);
    }
    let message = fault::shortened(&parts.join("\t"), LONGEST_PRINT);
    if !sandbox.sim.is_empty() {
        return super::api::log(sandbox, message);
    }
    if let Some(prints) =
        sandbox.prints.borrow_mut().as_mut().filter(|prints| prints.len() < limits::PRINTS as usize)
    {
        prints.push(message);
    }
    Ok(())
}

/// What Lua's `type` says.
pub(super) fn type_name(value: &Value) -> &'static str {
    if value.is_integer() { "number" } else { value.type_name() }
}

/// In the words of Lua's own library.
fn bad_argument(position: usize, function: &str, expected: &str, got: &Value) -> Fault {
    format!("bad argument #{position} to '{function}' ({expected} expected, got {})", type_name(got)).into()
}

fn integer(sandbox: &Sandbox, value: Value, position: usize, function: &str) -> Result<Option<i64>> {
    match value {
        Value::Nil => Ok(None),
        Value::Integer(number) => Ok(Some(number)),
        _ => sandbox.lua.coerce_integer(value.clone())?.map(Some).ok_or_else(|| match value {
            Value::Number(_) => {
                format!("bad argument #{position} to '{function}' (number has no integer representation)")
                    .into()
            }
            _ => bad_argument(position, function, "number", &value),
        }),
    }
}

fn table(value: Value, function: &str) -> Result<Table> {
    if let Value::Table(table) = value { Ok(table) } else { Err(bad_argument(1, function, "table", &value)) }
}
