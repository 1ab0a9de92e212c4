//! The simulation's [`Scripts`]: one Lua state for the whole life of a game.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::api::{self, Given};
use super::fault::Result;
use super::ffi::{Allowance, Kind, Slot};
use super::host::Host;
use super::program::Program;
use super::sandbox::{HAS_MEMORY, Sandbox};
use crate::base::{Origin, ThingId, Value as Data, limits};
use crate::save::current::States;
use crate::sim::{Arguments, Call, Failure, Loss, Owner, Scripts, Sim, This, Version, World};

pub(crate) struct Vm {
    pub(super) programs: RefCell<Vec<Rc<Program>>>,
    /// A scenario is running in this state, and may hold tables of `state`.
    pub(super) has_scenario: Cell<bool>,
    /// Hooks that are running inside one another.
    depth: Cell<u32>,
    host: Host,
    pub(super) sandbox: Rc<Sandbox>,
}

impl Vm {
    pub fn new(host: &Host) -> Self {
        let sandbox = Sandbox::new().expect(HAS_MEMORY);
        api::install(&sandbox, host).expect(HAS_MEMORY);
        let (programs, has_scenario, depth) = Default::default();
        Self { programs, has_scenario, depth, host: host.clone(), sandbox }
    }

    /// Pushes `self` and what follows it.
    fn push_arguments(&self, this: This, arguments: &Arguments) -> Result<Option<Rc<Given>>> {
        let (sandbox, stack, handles) = (&*self.sandbox, self.sandbox.stack(), &self.sandbox.handles);
        let thing = |id: Option<ThingId>| id.map_or_else(|| stack.push_nil(), |id| handles.thing(stack, id));
        let copy = |data: &Data| sandbox.guard.unwatched(|| sandbox.push_data(data));
        let give =
            |given: Given| Ok(Some(Rc::new(given)).inspect(|given| _ = handles.given(stack, given.clone())));
        match this {
            This::Thing(id) => handles.thing(stack, id),
            This::Status(status) => handles.status(stack, status),
            This::Effect(effect) => handles.given(stack, Rc::new(Given::Effect(effect.clone()))),
        };
        match arguments {
            Arguments::None => return Ok(None),
            Arguments::Hit(hit) => return give(Given::Hit(RefCell::new((*hit).clone()))),
            Arguments::Incoming(incoming) => return give(Given::Incoming(RefCell::new((*incoming).clone()))),
            Arguments::Thing(id) => thing(*id),
            Arguments::Reason(reason) => stack.push_text(reason),
            Arguments::Data(data) => copy(data)?,
            Arguments::Signal { name, from, data } => {
                (stack.push_text(name.as_bytes()), thing(*from), copy(data)?).2
            }
        };
        Ok(None)
    }

    fn run(&self, sim: &mut Sim, call: Call) -> Result<bool> {
        let (sandbox, stack) = (&*self.sandbox, self.sandbox.stack());
        let function =
            self.program(&sim.world, call.version)?.push_function(sandbox, call.script, call.function)?;
        if stack.is_nil(function) {
            return Ok(true);
        }
        let called = stack.push_copy(function);
        let given = self.push_arguments(call.this, &call.arguments)?;
        let result = self.enter(sim, call.is_charged, called, function);
        match (call.arguments, given.as_deref()) {
            (Arguments::Hit(hit), Some(Given::Hit(edited))) => hit.clone_from(&edited.borrow()),
            (Arguments::Incoming(incoming), Some(Given::Incoming(edited))) => {
                incoming.clone_from(&edited.borrow())
            }
            _ => {}
        }
        let result = result?;
        Ok(stack.kind(result) != Kind::Bool || stack.is_true(result))
    }

    /// Calls what is at `called`, as a hook. A failure without a line is put down to `function`.
    #[inline]
    fn enter(&self, sim: &mut Sim, is_charged: bool, called: Slot, function: Slot) -> Result<Slot, Failure> {
        let Sandbox { guard, indexes, .. } = &*self.sandbox;
        let depth = self.depth.replace(self.depth.get() + 1);
        let clear = || (depth == 0).then(|| indexes.clear(guard.stack()));
        clear();
        let allowance = Allowance { is_charged, ..Allowance::HOOK };
        let call = || guard.call(called, 1).map_err(|ended| self.sandbox.failure(ended, function));
        let result = self.sandbox.sim.lend(sim, || guard.allow(allowance, call));
        clear();
        self.depth.set(depth);
        result
    }
}

impl Scripts for Vm {
    fn call(&self, sim: &mut Sim, call: Call<'_>) -> Result<bool, Failure> {
        let script = call.script;
        self.sandbox.stack().scoped(|| self.run(sim, call)).map_err(|fault| {
            let mut failure = fault.at(Origin::default());
            if failure.origin.file.is_empty() {
                failure.origin = Origin { file: script.path.clone(), line: 1 };
            }
            self.sandbox.raised.take();
            if self.sandbox.guard.take_memory_stop() {
                sim.tell(self.free_memory());
            }
            failure
        })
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
        self.sandbox.handles.forget(self.sandbox.stack(), owner);
        self.sandbox.accounts.close(owner);
    }

    fn end_tick(&self, world: &World) {
        let guard = &self.sandbox.guard;
        if world.tick().is_multiple_of(limits::SWEEP_TICKS) && self.sandbox.has_weak_tables.get() {
            self.sandbox.handles.sort(guard.stack(), world);
            guard.collect(true);
        }
    }

    fn export(&self, world: &World) -> (States, Vec<Loss>) {
        self.save(world)
    }

    fn import(&self, world: &World, states: &States) {
        self.load(world, states);
    }

    fn reload(&self, world: &World, from: Option<Version>) -> Vec<Loss> {
        self.carry_over(world, from)
    }

    fn inspect(&self, owner: Owner) -> Data {
        self.sandbox.guard.unwatched(|| self.sandbox.inspect_state(owner))
    }

    fn things_held(&self, world: &World) -> Vec<ThingId> {
        self.sandbox.handles.sort(self.sandbox.stack(), world);
        self.sandbox.guard.collect(false);
        self.sandbox.handles.of_the_gone(self.sandbox.stack())
    }
}
