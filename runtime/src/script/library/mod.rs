//! The standard library that scripts see: Lua's pure functions, with those replaced that could hang or
//! differ from run to run.

mod matcher;
mod math;
mod order;
mod patterns;
mod tables;

use std::sync::OnceLock;

use mlua::chunk::ChunkMode;
use mlua::{Function, Table, Value, Variadic};

pub(super) use order::{KeyIndexes, is_pairs_step, push_pairs_step, sorted_entries};

use super::api::refuse_write;
use super::fault::{self, Fault, LIBRARY_CHUNK, Result};
use super::ffi::{Slot, native};
use super::globals::written_global;
use super::sandbox::Sandbox;
use super::state;
use crate::base::limits;
use crate::sim::Failure;
use crate::vocabulary::Class;

const LONGEST_PRINT: usize = 10_000;
const TABLES: [&str; 4] = ["math", "string", "table", "utf8"];

pub(super) struct Library {
    /// What every file's globals start from.
    pub globals: Table,
    tostring: Function,
}

impl Library {
    pub fn new(sandbox: &Sandbox) -> Result<Self> {
        let (lua, made) = (&sandbox.lua, prelude(sandbox)?);
        let (original, globals) = (lua.globals(), lua.create_table()?);
        let unchanged =
            ["_VERSION", "assert", "error", "ipairs", "rawequal", "rawget", "select", "tonumber", "type"];
        for name in unchanged.into_iter().chain(TABLES) {
            globals.raw_set(name, original.raw_get::<Value>(name)?)?;
        }
        for name in ["pcall", "tostring", "xpcall"] {
            globals.raw_set(name, made.raw_get::<Value>(name)?)?;
        }
        globals.raw_set("print", sandbox.function(print)?)?;
        for (name, function) in [
            ("getmetatable", native(tables::getmetatable)),
            ("next", native(order::next)),
            ("pairs", native(order::pairs)),
            ("rawlen", native(tables::rawlen)),
            ("rawset", native(state::store)),
            ("setmetatable", native(tables::setmetatable)),
        ] {
            globals.raw_set(name, sandbox.native(function))?;
        }

        let (math, string): (Table, Table) = (original.raw_get("math")?, original.raw_get("string")?);
        math::FUNCTIONS
            .iter()
            .try_for_each(|&(name, function)| math.raw_set(name, sandbox.native(function)))?;
        string.raw_set("dump", Value::Nil)?;
        string.raw_set("find", sandbox.function(patterns::find)?)?;
        string.raw_set("gmatch", sandbox.function(patterns::gmatch)?)?;
        string.raw_set("gsub", sandbox.function(patterns::gsub)?)?;
        string.raw_set("match", sandbox.function(patterns::first_match)?)?;
        original.raw_get::<Table>("table")?.raw_set("sort", made.raw_get::<Value>("sort")?)?;
        // All scripts share them, so none may change them.
        TABLES.iter().try_for_each(|&name| original.raw_get(name).map(|table| sandbox.seal(&table)))?;
        Ok(Self { globals, tostring: made.raw_get("tostring")? })
    }

    /// Why a sealed table cannot be changed at `key`, or be given a metatable.
    pub fn refusal(&self, sandbox: &Sandbox, table: Slot, key: Option<Slot>) -> String {
        let (table, key) = (sandbox.value(table), key.map(|key| sandbox.key_text(&sandbox.value(key))));
        let is = |name: &&str| self.globals.raw_get::<Value>(*name).is_ok_and(|own| own == table);
        match (TABLES.into_iter().find(is), key) {
            (Some(name), _) => format!("the `{name}` library is read-only; use a local function or a module"),
            (_, None) => "`world` and the globals cannot be given a metatable".into(),
            (_, Some(key)) if is(&"world") => refuse_write(Class::World, &key),
            (_, Some(key)) => written_global(&key),
        }
    }
}

impl Sandbox {
    /// In the words of Lua's own library.
    #[cold]
    pub fn bad_argument(&self, argument: Slot, function: &str, expected: &str) -> Fault {
        bad_argument(argument.position(), function, expected, &self.value(argument))
    }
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
    let helpers = lua.create_table()?;
    let entry = sandbox.entry();
    helpers.raw_set(
        "plain",
        lua.create_function(move |_, problem| entry.enter_free(|sandbox| plain(sandbox, problem)))?,
    )?;
    let entry = sandbox.entry();
    helpers.raw_set(
        "has_stopped",
        lua.create_function(move |_, ()| entry.enter_free(|sandbox| Ok(sandbox.guard.has_stopped())))?,
    )?;
    Ok(chunk.call(helpers)?)
}

/// An error as `pcall` gives it: the runtime's own are strings that start with the script's line.
fn plain(sandbox: &Sandbox, problem: Value) -> Result<Value> {
    let origin = || sandbox.guard.line().unwrap_or_default();
    let is_passed_on = |(_, passed): &(Value, Failure)| {
        problem.as_error().is_some_and(|error| fault::of_error(error, origin()) == *passed)
    };
    let problem = sandbox.raised.take().filter(is_passed_on).map_or(problem, |(raised, _)| raised);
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
            Value::Table(table)
                if !table.metatable().map_or(Ok(false), |meta| {
                    meta.raw_get::<Option<Value>>("__tostring").map(|own| own.is_some())
                })? =>
            {
                sandbox.describe(value)
            }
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
