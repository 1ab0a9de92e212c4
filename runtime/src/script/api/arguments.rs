//! The arguments of one call, read with the same checks as TOML's.

use mlua::{MultiValue, Value};
use smallvec::SmallVec;

use crate::base::{ThingId, Value as Data, Vec2, limits, unknown};
use crate::script::fault::{Fault, Result};
use crate::script::ffi::{Kind, Slot};
use crate::script::sandbox::Sandbox;
use crate::sim::{Command, Reply, Sim};
use crate::vocabulary::{self, About, Call, Form, Signature, scalar};

/// No call takes more values, its table of options included.
const MOST: usize = 4;

/// [`MOST`] places on the stack.
pub(in crate::script) struct Arguments<'a> {
    pub sandbox: &'a Sandbox,
    function: &'static str,
    first: Slot,
}

/// A table of named arguments.
pub(in crate::script) struct Options<'a> {
    of: &'a Arguments<'a>,
    given: SmallVec<[(&'static str, Slot); 8]>,
    /// The other keys, where they are a placement's.
    placement: Data,
}

pub(in crate::script) fn one(value: Value) -> Result<MultiValue> {
    Ok(MultiValue::from_iter([value]))
}

impl<'a> Arguments<'a> {
    #[inline]
    pub fn new(sandbox: &'a Sandbox, function: &'static str, first: Slot) -> Self {
        Self { sandbox, function, first }
    }

    #[inline]
    fn slot(&self, index: usize) -> Slot {
        assert!(index < MOST);
        self.first.after(index)
    }

    pub fn value(&self, index: usize) -> Value {
        self.sandbox.value(self.slot(index))
    }

    #[cold]
    pub fn refuse(&self, cause: impl std::fmt::Display) -> Fault {
        format!("`{}`: {cause}", self.function).into()
    }

    pub fn read<T>(&self, index: usize, read: impl FnOnce(&Data) -> Result<T, String>) -> Result<T> {
        read(&self.sandbox.name(self.slot(index))?).map_err(|cause| self.refuse(cause))
    }

    pub fn optional<T>(
        &self,
        index: usize,
        read: impl FnOnce(&Data) -> Result<T, String>,
    ) -> Result<Option<T>> {
        self.read(index, |value| (!value.is_nil()).then(|| read(value)).transpose())
    }

    pub fn text(&self, index: usize) -> Result<&'a str> {
        let (sandbox, slot) = (self.sandbox, self.slot(index));
        let text = sandbox.stack().bytes(slot).and_then(|bytes| str::from_utf8(bytes).ok());
        text.ok_or_else(|| self.refuse(format!("expected text in quotes, found {}", sandbox.kind_at(slot))))
    }

    pub fn thing(&self, index: usize) -> Result<Option<ThingId>> {
        self.optional(index, scalar::thing)
    }

    /// The two arguments from `index` on.
    #[inline]
    pub fn xy(&self, index: usize) -> Result<Vec2> {
        let (x, y) = (self.slot(index), self.slot(index + 1));
        if matches!(self.sandbox.stack().kind(x), Kind::Table | Kind::Userdata) {
            return Err(
                self.refuse("expected x and y as two numbers; of a point or a thing, give `.x` and `.y`")
            );
        }
        let coordinate = |slot| {
            scalar::signed(&self.sandbox.data(slot)?, limits::COORDINATE).map_err(|cause| self.refuse(cause))
        };
        Ok(Vec2::new(coordinate(x)?, coordinate(y)?))
    }

    /// A table with `x` and `y` is a point, whatever else it holds.
    fn spot(&self, value: Slot) -> Result<Data> {
        let (sandbox, stack) = (self.sandbox, self.sandbox.stack());
        if stack.kind(value) != Kind::Table {
            return sandbox.name(value);
        }
        let field = |name| match (stack.get_field(value, name), sandbox.stack().metatable(value)) {
            (own, Some(_)) if stack.is_nil(own) => {
                let table: mlua::Table = sandbox.lua.unpack(sandbox.value(value))?;
                Ok(sandbox.push(table.get::<Value>(name)?))
            }
            (own, _) => Result::<_>::Ok(own),
        };
        let (x, y) = (field("x")?, field("y")?);
        if stack.is_nil(x) || stack.is_nil(y) {
            sandbox.data(value)
        } else {
            Ok(Data::list([sandbox.data(x)?, sandbox.data(y)?]))
        }
    }

    /// The call that these make, and the `source` among its options.
    #[inline]
    pub(super) fn read_call<T>(&self, call: &'static Call<T>) -> Result<(T, Option<ThingId>)> {
        let (signature, next, taken, options, fault) = (&call.signature, 0, 0, None, None);
        let mut cursor = Cursor { of: self, signature, next, taken, options, fault };
        let read = (call.read)(&mut cursor);
        let read =
            read.ok_or_else(|| cursor.fault.take().unwrap_or_else(|| self.refuse("wrong arguments")))?;
        let source = if signature.lua_options().next().is_some() { cursor.options()? } else { None };
        Ok((read, source.map_or(Ok(None), |options| options.read("source", scalar::thing))?))
    }

    /// A table that may have the keys `known`, and no other.
    pub fn options(&self, index: usize, known: &[&'static str]) -> Result<Options<'_>> {
        self.split(index, known, false)
    }

    fn split(&self, index: usize, known: &[&'static str], places: bool) -> Result<Options<'_>> {
        let (sandbox, stack, table) = (self.sandbox, self.sandbox.stack(), self.slot(index));
        let mut options = Options { of: self, given: SmallVec::new(), placement: Data::Nil };
        match stack.kind(table) {
            Kind::Nil => return Ok(options),
            Kind::Table => {}
            _ => {
                let found = sandbox.describe(&self.value(index));
                return Err(self.refuse(format!(
                    "expected a table of options such as `{{ {} = ... }}`, found {found}",
                    known[0]
                )));
            }
        }
        let others = stack.push_nil();
        known.iter().for_each(|_| _ = stack.push_nil());
        _ = stack.each::<()>(table, |key, value| {
            let word = stack.bytes(key);
            if let Some(at) = known.iter().position(|known| Some(known.as_bytes()) == word) {
                stack.set(others.after(1 + at), value);
                options.given.push((known[at], others.after(1 + at)));
                return Ok(());
            }
            if stack.is_nil(others) {
                stack.set(others, stack.push_table(0, 0));
            }
            Ok(_ = stack.put(others, key, value))
        });
        if !stack.is_nil(others) && places {
            options.placement = sandbox.data(others)?;
        } else if !stack.is_nil(others) {
            sandbox.each_in_order(others, |key, _| {
                Err(self.refuse(unknown(
                    "option",
                    &sandbox.key_text(&sandbox.value(key)),
                    known.iter().copied(),
                )))
            })?;
        }
        Ok(options)
    }

    /// Answers a question about the world.
    pub fn ask(&self, question: impl FnOnce(&mut Sim) -> Result<Value>) -> Result<MultiValue> {
        one(self.sandbox.with_sim(question)?)
    }

    pub fn command(&self, command: Command) -> Result<MultiValue> {
        self.perform(command, None).map(|_| MultiValue::new())
    }

    #[inline]
    pub(super) fn perform(&self, command: Command, source: Option<ThingId>) -> Result<Reply> {
        self.sandbox.working(|sim| sim.perform(command, self.sandbox.guard.line(), source))
    }
}

impl Options<'_> {
    fn slot(&self, key: &str) -> Option<Slot> {
        self.given.iter().find(|(given, _)| *given == key).map(|(_, slot)| *slot)
    }

    pub fn read<T>(&self, key: &str, read: impl FnOnce(&Data) -> Result<T, String>) -> Result<Option<T>> {
        let read = |slot| {
            read(&self.of.sandbox.name(slot)?).map_err(|cause| self.of.refuse(format!("`{key}`: {cause}")))
        };
        self.slot(key).map(read).transpose()
    }
}

/// Hands a call's values to its row of the vocabulary, which asks for them in order.
struct Cursor<'a> {
    of: &'a Arguments<'a>,
    signature: &'static Signature,
    /// The next of Lua's values, and how many parameters have been asked for.
    next: usize,
    taken: usize,
    options: Option<Options<'a>>,
    fault: Option<Fault>,
}

impl<'a> Cursor<'a> {
    /// If there is a table of them.
    #[inline]
    fn options(&mut self) -> Result<Option<&Options<'a>>> {
        if self.options.is_none() && !self.of.sandbox.stack().is_nil(self.of.slot(self.next)) {
            let known: SmallVec<[_; 8]> = self.signature.lua_options().map(|key| key.name).collect();
            self.options = Some(self.of.split(self.next, &known, self.signature.places())?);
        }
        Ok(self.options.as_ref())
    }

    #[inline]
    fn read(&mut self, about: &About) -> Result<Data> {
        let (of, stack) = (self.of, self.of.sandbox.stack());
        let value = if self.taken > self.signature.arguments.len() {
            let Some(options) = self.options()? else { return Ok(Data::Nil) };
            match (about.form, options.slot(about.name)) {
                (Form::Placement, _) => return Ok(options.placement.clone()),
                (_, None) => return Ok(Data::Nil),
                (_, Some(value)) => value,
            }
        } else {
            let value = of.slot(self.next);
            let is_number = || matches!(stack.kind(value), Kind::Nil | Kind::Number);
            if matches!(about.form, Form::Coordinates(_))
                || (matches!(about.form, Form::Destination) && is_number())
            {
                self.next += 2;
                return of.xy(self.next - 2).map(Data::from);
            }
            self.next += 1;
            value
        };
        match about.form {
            Form::Spot | Form::Destination => of.spot(value),
            Form::Function if stack.kind(value) == Kind::Function => Err(of
                .refuse("a timer is saved, so give the name of a global function, in quotes; or use `wait`")),
            Form::Data | Form::Text => of.sandbox.data(value),
            _ => of.sandbox.name(value),
        }
    }
}

impl vocabulary::Arguments for Cursor<'_> {
    #[inline]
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vocabulary::{Class, METHODS, VERBS};

    #[test]
    fn every_row_of_the_vocabulary_can_be_called() {
        for row in VERBS.iter().map(|call| &call.signature).chain(METHODS.iter().map(|call| &call.signature))
        {
            let width = |form| 1 + usize::from(matches!(form, Form::Coordinates(_) | Form::Destination));
            let values: usize = row.arguments.iter().map(|argument| width(argument.about.form)).sum();
            assert!(
                values + row.lua_options().count().min(1) <= MOST,
                "`{}` takes too many values",
                row.name
            );
            assert!(
                !row.is_for(Class::Toml) || !row.arguments.is_empty(),
                "`{}` has no value for its key",
                row.name
            );
        }
    }
}
