//! The arguments of one call, read with the same checks as TOML's.

use mlua::{BorrowedStr, MultiValue, Value};
use smallvec::SmallVec;

use crate::base::{ThingId, Value as Data, Vec2, limits, unknown};
use crate::script::fault::{Fault, Result};
use crate::script::proxy::contents;
use crate::script::sandbox::Sandbox;
use crate::sim::{Command, Sim};
use crate::vocabulary::{self, About, Call, Form, Signature, scalar};

/// What a change to the world counts as, in instructions.
const COMMAND_COST: usize = 20;

pub(super) type Values = (Value, Value, Value, Value);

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
    pub fn new(sandbox: &'a Sandbox, function: &'static str, values: Values) -> Self {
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
        self.read(index, |value| (!value.is_nil()).then(|| read(value)).transpose())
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
        self.optional(index, scalar::thing)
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

    /// A table with `x` and `y` is a point, whatever else it holds.
    fn spot(&self, value: &Value) -> Result<Data> {
        match value.as_table().map(|table| Ok::<_, Fault>((table.get("x")?, table.get("y")?))).transpose()? {
            None | Some((Value::Nil, _) | (_, Value::Nil)) => self.sandbox.to_data(value),
            Some((x, y)) => Ok(Data::list([self.sandbox.to_data(&x)?, self.sandbox.to_data(&y)?])),
        }
    }

    /// The call that these make, and the `source` among its options.
    pub(super) fn read_call<T>(&self, call: &'static Call<T>) -> Result<(T, Option<ThingId>)> {
        let (signature, next, taken, options, fault) = (&call.signature, 0, 0, None, None);
        let mut cursor = Cursor { of: self, signature, next, taken, options, fault };
        let read = (call.read)(&mut cursor);
        let read =
            read.ok_or_else(|| cursor.fault.take().unwrap_or_else(|| self.refuse("wrong arguments")))?;
        let has_options = signature.lua_options().next().is_some();
        Ok((read, if has_options { cursor.options()?.0.read("source", scalar::thing)? } else { None }))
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

    pub fn command(&self, command: Command) -> Result<MultiValue> {
        self.perform(command, None)
    }

    pub(super) fn perform(&self, command: Command, source: Option<ThingId>) -> Result<MultiValue> {
        let sandbox = self.sandbox;
        sandbox.guard.charge(COMMAND_COST)?;
        sandbox
            .results(sandbox.with_sim(|sim| Ok(sim.perform(command, sandbox.guard.line(), source)?))?.into())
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
}

/// Hands a call's values to its row of the vocabulary, which asks for them in order.
struct Cursor<'a> {
    of: &'a Arguments<'a>,
    signature: &'static Signature,
    /// The next of Lua's values, and how many parameters have been asked for.
    next: usize,
    taken: usize,
    /// With the keys that are a placement's.
    options: Option<(Options<'a>, Data)>,
    fault: Option<Fault>,
}

impl<'a> Cursor<'a> {
    fn options(&mut self) -> Result<&(Options<'a>, Data)> {
        let options = match self.options.take() {
            Some(options) => options,
            None => {
                let known: SmallVec<[_; 8]> = self.signature.lua_options().map(|key| key.name).collect();
                match self.signature.places() {
                    true => self.of.placement(self.next, &known)?,
                    false => (self.of.options(self.next, &known)?, Data::Nil),
                }
            }
        };
        Ok(self.options.insert(options))
    }

    fn read(&mut self, about: &About) -> Result<Data> {
        let of = self.of;
        let value = if self.taken > self.signature.arguments.len() {
            let (options, placement) = self.options()?;
            match about.form {
                Form::Placement => return Ok(placement.clone()),
                _ => options.value(about.name).unwrap_or(&Value::Nil),
            }
        } else {
            let value = of.value(self.next);
            let is_number = value.is_nil() || value.is_integer() || value.is_number();
            if matches!((about.form, is_number), (Form::Coordinates(_), _) | (Form::Destination, true)) {
                self.next += 2;
                return of.xy(self.next - 2).map(Data::from);
            }
            self.next += 1;
            value
        };
        match about.form {
            Form::Spot | Form::Destination => of.spot(value),
            Form::Function if value.is_function() => {
                Err(of.refuse("a timer is saved, so give the name of a global function, in quotes"))
            }
            _ => of.sandbox.to_data(value),
        }
    }
}

impl vocabulary::Arguments for Cursor<'_> {
    fn value(&mut self, about: &About) -> Option<Data> {
        self.taken += 1;
        self.fault.is_none().then(|| self.read(about))?.map_err(|fault| self.fault = Some(fault)).ok()
    }

    fn refuse(&mut self, about: &About, cause: String) {
        let is_option = self.taken > self.signature.arguments.len();
        self.fault =
            Some(self.of.refuse(if is_option { format!("`{}`: {cause}", about.name) } else { cause }));
    }
}
