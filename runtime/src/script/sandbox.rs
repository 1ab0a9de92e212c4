//! One Lua state with its guards, and what every binding shares.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Value};

use super::fault::{self, Result};
use super::guard::{Allowance, Ended, Guard};
use super::handles::Handles;
use super::lent::Lent;
use super::library::Library;
use super::proxy::Frozen;
use super::state::Roots;
use crate::base::Origin;
use crate::sim::{Failure, Sim, Stream};

/// What a call from Lua into Rust counts as, in instructions.
const CALL_COST: usize = 20;

/// The deepest nesting of hooks takes 4 MB of stack in a debug build, more than a thread usually has.
const LEAST_STACK: usize = 512 << 10;
const MORE_STACK: usize = 4 << 20;

pub(super) struct Sandbox {
    pub lua: Lua,
    pub guard: Guard,
    /// Empty while the top level of a file runs.
    pub sim: Lent<Sim>,
    pub handles: Handles,
    pub states: Roots,
    pub frozen: Frozen,
    /// The random stream of the top level that is running.
    pub fixed_stream: Cell<Stream>,
    /// What top levels have printed, if anyone wants to know.
    pub prints: RefCell<Option<Vec<String>>>,
    library: OnceCell<Library>,
    me: Weak<Sandbox>,
}

impl Sandbox {
    pub fn new() -> Result<Rc<Self>> {
        let lua =
            Lua::new_with(StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8, LuaOptions::new())?;
        let (guard, handles, frozen) = (Guard::new(&lua)?, Handles::new(&lua)?, Frozen::new(&lua)?);
        let sandbox = Rc::new_cyclic(|me| Self {
            lua,
            guard,
            sim: Lent::empty(),
            handles,
            states: Roots::default(),
            frozen,
            fixed_stream: Cell::default(),
            prints: RefCell::new(None),
            library: OnceCell::new(),
            me: me.clone(),
        });
        let library = Library::new(&sandbox)?;
        sandbox.library.get_or_init(|| library).seal(&sandbox)?;
        Ok(sandbox)
    }

    pub fn library(&self) -> &Library {
        self.library.get().expect("`new` makes the library")
    }

    /// Makes `body` callable from Lua.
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
    pub fn with_sim<R>(&self, body: impl FnOnce(&mut Sim) -> Result<R>) -> Result<R> {
        self.sim.borrow(body).unwrap_or_else(|| {
            Err("the top level of a file cannot use the world; move this into a hook such as `on_spawn`, \
                 or into a scenario"
                .into())
        })
    }

    /// Calls `function` on an allowance of its own.
    pub fn run(
        &self,
        allowance: Allowance,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<Value, Failure> {
        self.guard.run(allowance, function, arguments).map_err(|ended| self.failure(ended, function))
    }

    /// Calls back into Lua from a binding.
    pub fn call(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Value> {
        self.guard.call(function, arguments).map_err(|ended| self.failure(ended, function).into())
    }

    #[cold]
    fn failure(&self, ended: Ended, function: &Function) -> Failure {
        let mut failure = match ended {
            Ended::Stopped(failure) => failure,
            Ended::Raised(raised, origin) => {
                let origin = origin.unwrap_or_default();
                match raised {
                    Value::Error(error) => fault::of_error(&error, origin),
                    Value::String(text) => fault::of_message(&text.to_string_lossy(), origin),
                    other => fault::of_message(&format!("error: {}", self.describe(&other)), origin),
                }
            }
        };
        // A tail call leaves no frame behind.
        if failure.origin.file.is_empty() {
            failure.origin = definition(function).unwrap_or_default();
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
        // All recursion through Lua comes by here. mlua lets no `longjmp` out of `body`.
        Ok(stacker::maybe_grow(LEAST_STACK, MORE_STACK, || body(&sandbox))?)
    }
}

/// The line at which `function` starts, if that is in the project.
pub(super) fn definition(function: &Function) -> Option<Origin> {
    let info = function.info();
    Some(Origin { file: info.source?.strip_prefix('@')?.into(), line: info.line_defined?.max(1) as u32 })
}
