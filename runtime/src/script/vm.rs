//! The simulation's [`Scripts`]: one Lua state for the whole life of a game.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use mlua::{AnyUserData, Value};

use super::api::{self, Effect};
use super::fault::{Fault, Result};
use super::guard::Allowance;
use super::host::Host;
use super::package::{Folder, Package};
use super::sandbox::Sandbox;
use crate::base::{Name, Origin, ThingId, Value as Data, limits};
use crate::content::Script;
use crate::save::current::States;
use crate::sim::{Arguments, Call, Failure, Function, Hit, Incoming, Owner, Scripts, Sim, This, Version};
use crate::vocabulary::Hook;

/// The guards refuse memory only to scripts, so nothing but the machine itself can fail the runtime's own work.
const HAS_MEMORY: &str = "the machine has memory for Lua";

pub(crate) struct Vm {
    versions: RefCell<Vec<Rc<Scripted>>>,
    /// What scripts have beside the standard library.
    pub(super) globals: Vec<(Name, Value)>,
    /// A scenario is running in this state, and may hold tables of `state`.
    pub(super) has_scenario: Cell<bool>,
    host: Host,
    pub(super) sandbox: Rc<Sandbox>,
}

/// The scripts of one version of the project.
struct Scripted {
    version: Version,
    package: Rc<Package>,
    /// By `Script::index`, then by hook.
    hooks: Vec<OnceCell<Vec<Option<mlua::Function>>>>,
}

impl Vm {
    pub fn new(host: &Host) -> Self {
        let sandbox = Sandbox::new().expect(HAS_MEMORY);
        let globals = api::install(&sandbox, host).expect(HAS_MEMORY);
        Self {
            versions: RefCell::default(),
            globals,
            has_scenario: Cell::new(false),
            host: host.clone(),
            sandbox,
        }
    }

    fn scripted(&self, call: &Call) -> Result<Rc<Scripted>> {
        if let Some(known) = self.versions.borrow().iter().find(|known| known.version == call.version) {
            return Ok(known.clone());
        }
        let scripted = Rc::new(Scripted {
            version: call.version,
            package: Package::new(&self.sandbox, call.content.files.clone(), Folder::Scripts, &self.globals)?,
            hooks: vec![OnceCell::new(); call.content.scripts.len()],
        });
        self.versions.borrow_mut().push(scripted.clone());
        Ok(scripted)
    }

    fn function(
        &self,
        scripted: &Scripted,
        script: &Script,
        which: Function,
    ) -> Result<Option<mlua::Function>> {
        let load = || scripted.package.load(&self.sandbox, &script.path);
        match which {
            Function::Hook(hook) => {
                let hooks = &scripted.hooks[script.index];
                if let Some(hooks) = hooks.get() {
                    return Ok(hooks[hook as usize].clone());
                }
                let loaded = load()?;
                let found =
                    Hook::ALL.iter().map(|hook| loaded.function(hook.name())).collect::<Result<_>>()?;
                Ok(hooks.get_or_init(|| found)[hook as usize].clone())
            }
            Function::Timer(name) => match load()?.function(name)? {
                None => Err(api::unknown_timer(
                    name,
                    script.facts.functions.iter().map(|(name, _)| name.as_str()),
                )
                .into()),
                found => Ok(found),
            },
        }
    }

    fn this(&self, this: This) -> Result<AnyUserData> {
        let Sandbox { lua, handles, .. } = &*self.sandbox;
        match this {
            This::Thing(id) => handles.thing(lua, id),
            This::Status(status) => handles.status(lua, status),
            This::Effect { name, params, source } => {
                Ok(lua.create_any_userdata(Effect { name: name.clone(), params: params.clone(), source })?)
            }
        }
    }

    /// What follows `self`.
    fn arguments(&self, arguments: &Arguments) -> Result<[Value; 3]> {
        let sandbox = &self.sandbox;
        let copy = |data| sandbox.guard.unwatched(|| sandbox.to_lua(data));
        let first = match arguments {
            Arguments::None => Value::Nil,
            Arguments::Thing(id) => sandbox.thing(*id)?,
            Arguments::Reason(reason) => sandbox.text(reason)?,
            Arguments::Data(data) => copy(data)?,
            Arguments::Signal { name, from, data } => {
                return Ok([sandbox.text(name)?, sandbox.thing(*from)?, copy(data)?]);
            }
            Arguments::Hit(hit) => {
                Value::UserData(sandbox.lua.create_any_userdata(RefCell::new(Hit::clone(hit)))?)
            }
            Arguments::Incoming(incoming) => {
                Value::UserData(sandbox.lua.create_any_userdata(RefCell::new(Incoming::clone(incoming)))?)
            }
        };
        Ok([first, Value::Nil, Value::Nil])
    }

    fn run(&self, sim: &mut Sim, call: Call) -> Result<bool> {
        let (sandbox, scripted) = (&self.sandbox, self.scripted(&call)?);
        let Some(function) = self.function(&scripted, call.script, call.function)? else { return Ok(true) };
        let (this, [first, second, third]) = (self.this(call.this)?, self.arguments(&call.arguments)?);
        let allowance = Allowance::hook(call.budget);
        let result =
            sandbox.sim.lend(sim, || sandbox.run(allowance, &function, (this, &first, second, third)));
        match call.arguments {
            Arguments::Hit(hit) => read_back(&first, hit),
            Arguments::Incoming(incoming) => read_back(&first, incoming),
            _ => {}
        }
        Ok(!matches!(result?, Value::Boolean(false)))
    }

    /// A file-level variable that has taken the memory would starve every other script.
    fn free_memory(&self) {
        let is_short = || {
            let over = || self.sandbox.guard.memory() > limits::LUA_MEMORY_BYTES / 2;
            over() && self.sandbox.lua.gc_collect().is_ok() && over()
        };
        if is_short() {
            self.restart();
            // The first round only finalises what holds the scripts.
            _ = self.sandbox.lua.gc_collect();
        }
    }
}

fn read_back<T: Clone + 'static>(given: &Value, into: &mut T) {
    if let Some(given) = given.as_userdata() {
        _ = given.borrow_scoped(|edited: &RefCell<T>| into.clone_from(&edited.borrow()));
    }
}

impl Scripts for Vm {
    fn call(&self, sim: &mut Sim, call: Call<'_>) -> Result<bool, Failure> {
        let script = call.script;
        self.run(sim, call).map_err(|fault: Fault| {
            let mut failure = fault.at(Origin::default());
            if failure.origin.file.is_empty() {
                failure.origin = Origin { file: script.path.clone(), line: 1 };
            }
            if failure.ran_away {
                self.free_memory();
            }
            failure
        })
    }

    fn instructions_spent(&self) -> u64 {
        self.sandbox.guard.spent_by_hooks()
    }

    fn host_verb(
        &self,
        sim: &mut Sim,
        name: &str,
        arguments: &Data,
        source: Option<ThingId>,
        target: Option<ThingId>,
    ) -> Result<(), String> {
        let verb = self.host.verbs.get(name).ok_or_else(|| format!("this game has no verb `{name}`"))?;
        verb(sim, arguments, source, target)
    }

    fn forget(&self, owner: Owner) {
        self.sandbox.handles.forget(owner);
        self.sandbox.drop_state(owner);
    }

    fn restart(&self) {
        self.versions.take();
    }

    fn export(&self) -> States {
        self.sandbox.guard.unwatched(|| self.sandbox.export_states()).expect(HAS_MEMORY)
    }

    fn import(&self, states: &States) {
        // A scenario's own variables go on sharing the tables of a world that was saved and loaded.
        if !self.has_scenario.get() || self.export() != *states {
            self.sandbox.guard.unwatched(|| self.sandbox.import_states(states)).expect(HAS_MEMORY);
        }
    }

    fn inspect(&self, owner: Owner) -> Data {
        self.sandbox.guard.unwatched(|| self.sandbox.inspect_state(owner)).unwrap_or_default()
    }

    fn things_held(&self) -> Vec<ThingId> {
        self.sandbox.handles.things_held(&self.sandbox.lua).expect(HAS_MEMORY)
    }
}
