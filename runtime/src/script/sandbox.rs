//! One Lua state with its guards, and what every binding shares.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use mlua::ffi::lua_CFunction;
use mlua::{
    FromLuaMulti, Function, IntoLua, IntoLuaMulti, Lua, LuaOptions, RegistryKey, StdLib, Table, Value,
};

use super::data::Conversions;
use super::fault::{self, Fault, Result};
use super::ffi::{Allowance, Ended, Guard, Lent, Slot, Stack, Watch, native};
use super::handles::Handles;
use super::library::{KeyIndexes, Library};
use super::sequence::Sequences;
use super::state::{self, Accounts, Catalogues};
use crate::base::{Origin, Value as Data};
use crate::sim::{Failure, Rng, Sim};

/// What a call from Lua into Rust counts as, in instructions, if it goes through mlua.
const CALL_COST: usize = 100;

/// The guards refuse memory only to scripts, so nothing but the machine itself can fail the runtime's own work.
pub(super) const HAS_MEMORY: &str = "the machine has memory for Lua";

pub(super) struct Sandbox {
    pub lua: Lua,
    pub guard: Guard,
    /// Empty while the top level of a file runs.
    pub sim: Lent<Sim>,
    pub handles: Handles,
    pub conversions: Conversions,
    pub accounts: Accounts,
    pub catalogues: Catalogues,
    pub indexes: KeyIndexes,
    pub sequences: Sequences,
    /// The random stream of the top level that is running.
    pub fixed_stream: Cell<Rng>,
    /// What top levels have printed, if anyone wants to know.
    pub prints: RefCell<Option<Vec<String>>>,
    /// What a callback raised, while the binding that called it fails in turn.
    pub raised: Cell<Option<(Value, Failure)>>,
    pub has_weak_tables: Cell<bool>,
    /// Values pass through this table between mlua and the stack.
    bridge: (Table, RegistryKey),
    library: OnceCell<Library>,
    me: Weak<Sandbox>,
}

impl Sandbox {
    pub fn new() -> Result<Rc<Self>> {
        let lua =
            Lua::new_with(StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8, LuaOptions::new())?;
        let (guard, handles) = (Guard::new(&lua, native(state::store))?, Handles::new(&lua)?);
        let (conversions, indexes) = (Conversions::new(&lua)?, KeyIndexes::new(&lua)?);
        let bridge = lua.create_table_with_capacity(1, 0)?;
        let bridge = (bridge.clone(), lua.create_registry_value(bridge)?);
        let sandbox = Rc::new_cyclic(|me| Self {
            lua,
            guard,
            sim: Lent::empty(),
            handles,
            conversions,
            accounts: Accounts::default(),
            catalogues: Catalogues::default(),
            indexes,
            sequences: Sequences::default(),
            fixed_stream: Cell::default(),
            prints: RefCell::new(None),
            raised: Cell::new(None),
            has_weak_tables: Cell::new(false),
            bridge,
            library: OnceCell::new(),
            me: me.clone(),
        });
        Guard::attach(&sandbox);
        let library = Library::new(&sandbox)?;
        sandbox.library.get_or_init(|| library);
        Ok(sandbox)
    }

    pub fn library(&self) -> &Library {
        self.library.get().expect("`new` makes the library")
    }

    #[inline]
    pub fn stack(&self) -> Stack<'_> {
        self.guard.stack()
    }

    /// It has to work in the deepest call too, as errors pass this way.
    fn set_bridge(&self, value: impl IntoLua) {
        self.guard.at_no_depth(|| self.bridge.0.raw_set(1, value)).expect(HAS_MEMORY);
    }

    /// A value of mlua's, on the stack.
    pub fn push(&self, value: impl IntoLua) -> Slot {
        self.set_bridge(value);
        let slot = self.stack().push_kept_at(&self.bridge.1, 1);
        self.set_bridge(Value::Nil);
        slot
    }

    /// A value on the stack, for mlua.
    pub fn value(&self, slot: Slot) -> Value {
        let stack = self.stack();
        stack.scoped(|| stack.put_at(stack.push_kept(&self.bridge.1), 1, slot));
        let value = self.bridge.0.raw_get(1).expect(HAS_MEMORY);
        self.set_bridge(Value::Nil);
        value
    }

    /// What `push` pushes, for mlua.
    pub fn made(&self, push: impl FnOnce(Stack) -> Result<Slot>) -> Result<Value> {
        self.stack().scoped(|| Ok(self.value(push(self.stack())?)))
    }

    /// Looks at a value of mlua's on the stack.
    pub fn with<R>(&self, value: impl IntoLua, look: impl FnOnce(Stack, Slot) -> R) -> R {
        self.stack().scoped(|| look(self.stack(), self.push(value)))
    }

    pub fn native(&self, function: lua_CFunction) -> Value {
        self.stack().scoped(|| self.value(self.stack().push_function(function, &[])))
    }

    /// Has every write to `table` refused.
    pub fn seal(&self, table: &Table) {
        self.with(table, |stack, table| {
            stack.widen(table);
            stack.extra(table).map(|extra| extra.set_watch(Watch::Sealed))
        });
    }

    pub fn to_lua(&self, data: &Data) -> Result<Value> {
        self.made(|_| self.push_data(data))
    }

    pub fn to_data(&self, value: &Value) -> Result<Data> {
        self.with(value, |_, slot| self.data(slot))
    }

    pub fn text(&self, text: &str) -> Result<Value> {
        Ok(Value::String(self.lua.create_string(text)?))
    }

    /// Pushes what a native function raises. It gives no results.
    #[cold]
    pub fn push_fault(&self, fault: Fault) -> Option<usize> {
        self.push(Value::Error(Box::new(fault.into())));
        None
    }

    /// Makes `body` callable from Lua, through mlua. What is called on every tick is `native` instead.
    pub fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        body: impl Fn(&Sandbox, A) -> Result<R> + 'static,
    ) -> Result<Function> {
        let entry = self.entry();
        Ok(self.lua.create_function(move |_, arguments| entry.enter(|sandbox| body(sandbox, arguments)))?)
    }

    pub fn entry(&self) -> Entry {
        Entry(self.me.clone())
    }

    /// Gives `body` the simulation, if a hook or a scenario is running.
    #[inline]
    pub fn with_sim<R>(&self, body: impl FnOnce(&mut Sim) -> Result<R>) -> Result<R> {
        self.sim.borrow(body).unwrap_or_else(|| {
            Err("the top level of a file cannot use the world; move this into a hook such as `on_spawn`, \
                 or into a scenario"
                .into())
        })
    }

    /// As [`with_sim`](Self::with_sim), for work that may take long: the running call pays for it.
    #[inline]
    pub fn working<R>(&self, body: impl FnOnce(&mut Sim) -> Result<R, String>) -> Result<R> {
        self.with_sim(|sim| {
            let outer = sim.world.replace_fuel_owed(0);
            let result = body(sim);
            self.guard.charge(sim.world.replace_fuel_owed(outer))?;
            Ok(result?)
        })
    }

    /// Calls `function` on an allowance of its own.
    pub fn run(
        &self,
        allowance: Allowance,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<Value, Failure> {
        let result = self.guard.allow(allowance, || self.call(function, arguments));
        self.raised.take();
        result.map_err(|fault| fault.at(Origin::default()))
    }

    /// Calls back into Lua from a binding.
    pub fn call(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Value> {
        let arguments = arguments.into_lua_multi(&self.lua)?;
        self.with(function, |stack, function| {
            let called = stack.push_copy(function);
            arguments.into_iter().for_each(|argument| _ = self.push(argument));
            self.guard
                .call(called, 1)
                .map(|result| self.value(result))
                .map_err(|ended| self.pass_on(ended, function))
        })
    }

    /// The same on the stack, with the arguments above `function`.
    pub fn call_back(&self, function: Slot, results: u8) -> Result<Slot> {
        self.guard.call(function, results).map_err(|ended| self.pass_on(ended, function))
    }

    /// A script's `pcall` gets what a callback raised, as it was.
    fn pass_on(&self, ended: Ended, function: Slot) -> Fault {
        let raised = if let Ended::Raised(raised, _) = ended { Some(self.value(raised)) } else { None };
        let failure = self.failure(ended, function);
        if let Some(raised) = raised.filter(|raised| !raised.is_error()) {
            self.raised.set(Some((raised, failure.clone())));
        }
        failure.into()
    }

    /// Why a call of `function` failed.
    #[cold]
    pub fn failure(&self, ended: Ended, function: Slot) -> Failure {
        let mut failure = match ended {
            Ended::Stopped(failure) => failure,
            Ended::Raised(raised, origin) => {
                let origin = origin.unwrap_or_default();
                match self.value(raised) {
                    Value::Error(error) => fault::of_error(&error, origin),
                    Value::String(text) => fault::of_message(&text.to_string_lossy(), origin),
                    other => fault::of_message(&format!("error: {}", self.describe(&other)), origin),
                }
            }
        };
        // A tail call leaves no frame behind.
        if failure.origin.file.is_empty() {
            failure.origin = self.value(function).as_function().and_then(definition).unwrap_or_default();
        }
        failure
    }
}

/// A callback's way back to the sandbox that owns it.
#[derive(Clone)]
pub(super) struct Entry(Weak<Sandbox>);

impl Entry {
    pub fn enter<R>(&self, body: impl FnOnce(&Sandbox) -> Result<R>) -> mlua::Result<R> {
        self.enter_free(|sandbox| sandbox.guard.charge(CALL_COST).and_then(|()| body(sandbox)))
    }

    /// It costs nothing, and so still opens after a stop.
    pub fn enter_free<R>(&self, body: impl FnOnce(&Sandbox) -> Result<R>) -> mlua::Result<R> {
        let sandbox = self.0.upgrade().ok_or(mlua::Error::CallbackDestructed)?;
        Ok(sandbox.guard.in_rust(|| body(&sandbox))?)
    }
}

/// The line at which `function` starts, if that is in the project.
pub(super) fn definition(function: &Function) -> Option<Origin> {
    let info = function.info();
    Some(Origin { file: info.source?.strip_prefix('@')?.into(), line: info.line_defined?.max(1) as u32 })
}
