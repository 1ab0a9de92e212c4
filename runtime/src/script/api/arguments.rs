//! The arguments of one call, read with the same checks as TOML's.

use mlua::{BorrowedStr, MultiValue, Value};
use smallvec::SmallVec;

use crate::base::{ThingId, Value as Data, Vec2, limits, unknown};
use crate::content::{Spot, Verb, scalar};
use crate::script::fault::{Fault, Result};
use crate::script::handles::as_thing;
use crate::script::proxy::contents;
use crate::script::sandbox::Sandbox;
use crate::sim::{Command, Reply, Sim};

/// What a change to the world counts as, in instructions.
const COMMAND_COST: usize = 20;

pub(in crate::script) struct Arguments<'a> {
    pub sandbox: &'a Sandbox,
    function: &'static str,
    values: [Value; 4],
}

/// A table of named arguments.
pub(in crate::script) struct Options<'a> {
    of: &'a Arguments<'a>,
    given: SmallVec<[(&'static str, Value); 4]>,
}

pub(in crate::script) fn one(value: Value) -> Result<MultiValue> {
    Ok(MultiValue::from_iter([value]))
}

impl<'a> Arguments<'a> {
    pub fn new(sandbox: &'a Sandbox, function: &'static str, values: (Value, Value, Value, Value)) -> Self {
        Self { sandbox, function, values: values.into() }
    }

    pub fn value(&self, index: usize) -> &Value {
        &self.values[index]
    }

    pub fn refuse(&self, cause: impl std::fmt::Display) -> Fault {
        format!("`{}`: {cause}", self.function).into()
    }

    pub fn data(&self, index: usize) -> Result<Data> {
        self.sandbox.to_data(self.value(index))
    }

    pub fn read<T>(&self, index: usize, read: impl FnOnce(&Data) -> Result<T, String>) -> Result<T> {
        read(&self.data(index)?).map_err(|cause| self.refuse(cause))
    }

    pub fn optional<T>(
        &self,
        index: usize,
        read: impl FnOnce(&Data) -> Result<T, String>,
    ) -> Result<Option<T>> {
        self.read(index, |value| super::unless_nil(value, read))
    }

    /// A name that is only looked at.
    pub fn text(&self, index: usize) -> Result<BorrowedStr> {
        match self.value(index) {
            Value::String(text) => Ok(text.to_str()?),
            other => {
                Err(self.refuse(format!("expected text in quotes, found {}", self.sandbox.kind_of(other))))
            }
        }
    }

    pub fn thing(&self, index: usize) -> Result<Option<ThingId>> {
        self.optional(index, thing)
    }

    /// The two arguments from `index` on.
    pub fn xy(&self, index: usize) -> Result<Vec2> {
        let (x, y) = (self.value(index), self.value(index + 1));
        if x.is_table() || x.is_userdata() {
            return Err(
                self.refuse("expected x and y as two numbers; of a point or a thing, give `.x` and `.y`")
            );
        }
        let coordinate = |value| {
            scalar::signed(&self.sandbox.to_data(value)?, limits::COORDINATE)
                .map_err(|cause| self.refuse(cause))
        };
        Ok(Vec2::new(coordinate(x)?, coordinate(y)?))
    }

    /// A thing, `{ 3, 4 }`, or any table with `x` and `y`.
    pub fn spot(&self, value: &Value) -> Result<Spot> {
        let point = match value {
            Value::Table(table) => match (table.get("x")?, table.get("y")?) {
                (Value::Nil, _) | (_, Value::Nil) => self.sandbox.to_data(value)?,
                (x, y) => Data::list([self.sandbox.to_data(&x)?, self.sandbox.to_data(&y)?]),
            },
            other => match as_thing(other) {
                Some(id) => return Ok(Spot::Thing(id)),
                None => self.sandbox.to_data(other)?,
            },
        };
        scalar::point(&point).map(Spot::Point).map_err(|cause| self.refuse(cause))
    }

    /// A table that may have the keys `known`, and no other.
    pub fn options(&self, index: usize, known: &[&'static str]) -> Result<Options<'_>> {
        let (options, others) = self.split(index, known)?;
        match others.iter().map(|(key, _)| self.sandbox.key_text(key)).min() {
            Some(key) => Err(self.refuse(unknown("option", &key, known.iter().copied()))),
            None => Ok(options),
        }
    }

    /// The keys `known`, and the others as a placement's keys.
    pub fn placement(&self, index: usize, known: &[&'static str]) -> Result<(Options<'_>, Data)> {
        let (options, others) = self.split(index, known)?;
        if others.is_empty() {
            return Ok((options, Data::Nil));
        }
        Ok((options, self.sandbox.to_data(&Value::Table(self.sandbox.lua.create_table_from(others)?))?))
    }

    fn split(&self, index: usize, known: &[&'static str]) -> Result<(Options<'_>, Vec<(Value, Value)>)> {
        let (mut given, mut others) = (SmallVec::new(), Vec::new());
        match self.value(index) {
            Value::Nil => {}
            Value::Table(table) => contents(table)?.for_each(|key: Value, value: Value| {
                let word = key.as_string().map(|key| key.as_bytes());
                match word.and_then(|word| known.iter().find(|known| known.as_bytes() == &*word)) {
                    Some(&key) => given.push((key, value)),
                    None => others.push((key, value)),
                }
                Ok(())
            })?,
            other => {
                let found = self.sandbox.describe(other);
                return Err(self.refuse(format!(
                    "expected a table of options such as `{{ {} = ... }}`, found {found}",
                    known[0]
                )));
            }
        }
        Ok((Options { of: self, given }, others))
    }

    /// Answers a question about the world.
    pub fn ask(&self, question: impl FnOnce(&mut Sim) -> Result<Value>) -> Result<MultiValue> {
        one(self.sandbox.with_sim(question)?)
    }

    pub fn things(&self, ids: Vec<ThingId>) -> Result<Value> {
        self.sandbox.guard.charge(2 * ids.len())?;
        Ok(Value::Table(self.sandbox.handles.list(&self.sandbox.lua, &ids)?))
    }

    pub fn command(&self, command: Command) -> Result<MultiValue> {
        self.perform(command, None)
    }

    fn perform(&self, command: Command, source: Option<ThingId>) -> Result<MultiValue> {
        let sandbox = self.sandbox;
        sandbox.guard.charge(COMMAND_COST)?;
        match sandbox.with_sim(|sim| Ok(sim.perform(command, sandbox.guard.line(), source)?))? {
            Reply::Nil => one(Value::Nil),
            Reply::Value(value) => one(sandbox.to_lua(&value)?),
            Reply::Status(status) => one(Value::UserData(sandbox.handles.status(&sandbox.lua, status)?)),
            Reply::Refused(reason) => Ok(MultiValue::from_iter([Value::Nil, sandbox.text(reason)?])),
        }
    }
}

impl Options<'_> {
    fn value(&self, key: &str) -> Option<&Value> {
        self.given.iter().find(|(given, _)| *given == key).map(|(_, value)| value)
    }

    pub fn read<T>(&self, key: &str, read: impl FnOnce(&Data) -> Result<T, String>) -> Result<Option<T>> {
        let read = |value| {
            read(&self.of.sandbox.to_data(value)?)
                .map_err(|cause| self.of.refuse(format!("`{key}`: {cause}")))
        };
        self.value(key).map(read).transpose()
    }

    pub fn spot(&self, key: &str) -> Result<Option<Spot>> {
        self.value(key).map(|value| self.of.spot(value)).transpose()
    }

    /// Runs `verb`, from the `source` among these options if there is one.
    pub fn run(&self, target: impl Into<Option<ThingId>>, verb: Verb) -> Result<MultiValue> {
        self.of.perform(Command::Verb { verb, target: target.into() }, self.read("source", thing)?)
    }
}

fn thing(value: &Data) -> Result<ThingId, String> {
    value.as_thing().ok_or_else(|| scalar::expected("a thing", value))
}
