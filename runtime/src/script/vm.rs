//! The simulation's [`Scripts`]: one Lua state for the whole life of a game.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::api::{self, Given};
use super::fault::{Fault, Result};
use super::ffi::{Allowance, Kind, Slot};
use super::host::Host;
use super::profile::Profiler;
use super::program::Program;
use super::sandbox::{HAS_MEMORY, Sandbox};
use super::sequence::{ARGUMENTS, Restarts, Sequence};
use crate::base::{Name, Origin, Profile, ThingId, Value as Data, limits};
use crate::save::current::States;
use crate::sim::{
    Arguments, Call, CallEnd, Failure, Function, Loss, Owner, Scripts, Sim, This, Version, World,
};
use crate::vocabulary::Hook;

pub(crate) struct Vm {
    pub(super) programs: RefCell<Vec<Rc<Program>>>,
    /// A scenario is running in this state, and may hold tables of `state`.
    pub(super) has_scenario: Cell<bool>,
    pub(super) host: Host,
    profiler: Profiler,
    pub(super) sandbox: Rc<Sandbox>,
}

impl Vm {
    pub fn new(host: &Host) -> Self {
        let sandbox = Sandbox::new().expect(HAS_MEMORY);
        api::install(&sandbox, host).expect(HAS_MEMORY);
        let (programs, has_scenario) = Default::default();
        Self { programs, has_scenario, profiler: Profiler::default(), host: host.clone(), sandbox }
    }

    /// Pushes `self` and what follows it.
    #[inline]
    fn push_arguments(&self, this: This, arguments: &Arguments) -> Result<Option<Rc<Given>>> {
        let (sandbox, stack, handles) = (&*self.sandbox, self.sandbox.stack(), &self.sandbox.handles);
        let thing = |id: Option<ThingId>| id.map_or_else(|| stack.push_nil(), |id| handles.thing(stack, id));
        let copy = |data: &Data| sandbox.guard.unwatched(|| sandbox.push_data(data));
        let give =
            |given: Given| Ok(Some(Rc::new(given)).inspect(|given| _ = handles.given(stack, given.clone())));
        match this {
            This::Resumed => stack.push_nil(),
            This::Thing(id) => handles.thing(stack, id),
            This::Status(status) => handles.status(stack, status),
            This::Effect(effect) => handles.given(stack, Rc::new(Given::Effect(effect.clone()))),
        };
        match arguments {
            Arguments::None | Arguments::Heard(..) => return Ok(None),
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

    fn run(&self, sim: &mut Sim, call: &mut Call) -> Result<CallEnd> {
        let (sandbox, stack) = (&*self.sandbox, self.sandbox.stack());
        if let Function::Resume(name, number) = call.function {
            return self.resume(sim, call, name, number);
        }
        let function =
            self.program(&sim.world, call.version)?.push_function(sandbox, call.script, call.function)?;
        if stack.is_nil(function) {
            return Ok(CallEnd::Returned(true));
        }
        if let (This::Thing(id), Function::Hook(Hook::OnTick)) = (call.this, call.function) {
            sandbox.handles.prefetch_after(stack, id);
        }
        let called = sandbox.guard.prepare(function);
        let given = self.push_arguments(call.this, &call.arguments)?;
        let result = self.enter(sim, call, called, function);
        let Some((frozen, until)) = sandbox.sequences.take_suspended() else {
            if let Some(given) = given {
                read_back(&mut call.arguments, &given);
            }
            return Ok(CallEnd::Returned(result?));
        };
        // As they were given, in case it has to start again.
        let arguments = stack.push_table(ARGUMENTS as usize, 0);
        self.push_arguments(call.this, &call.arguments)?;
        (1..=(stack.len() - arguments.position()) as i64)
            .rev()
            .for_each(|nth| stack.pop_into(arguments, nth));
        if let Some(given) = given {
            read_back(&mut call.arguments, &given);
        }
        let (number, arguments) =
            (sim.world.new_sequence_number(), sandbox.lua.create_registry_value(sandbox.value(arguments))?);
        sandbox.sequences.put(number, Sequence { frozen: Some(frozen), arguments });
        Ok(CallEnd::Waits(number, until))
    }

    fn resume(&self, sim: &mut Sim, call: &Call, name: &Name, number: u64) -> Result<CallEnd> {
        let (sandbox, stack) = (&*self.sandbox, self.sandbox.stack());
        let Some(Sequence { frozen, arguments }) = sandbox.sequences.take(number) else {
            return Ok(CallEnd::Returned(true));
        };
        let result = if let Some(frozen) = frozen {
            let result = frozen.thaw(stack, |called| {
                if let Arguments::Heard(Some(heard), data) = call.arguments {
                    stack.push_bool(heard);
                    heard.then(|| sandbox.guard.unwatched(|| sandbox.push_data(data))).transpose()?;
                }
                self.enter(sim, call, called, called)
            });
            frozen.release(&sandbox.lua);
            result
        } else {
            let function = self.program(&sim.world, call.version)?.push_function(
                sandbox,
                call.script,
                Function::Resume(name, number),
            )?;
            let called = sandbox.guard.prepare(function);
            (1..=ARGUMENTS).for_each(|nth| _ = stack.push_kept_at(&arguments, nth));
            if stack.is_nil(function) { Ok(true) } else { self.enter(sim, call, called, function) }
        };
        let Some((frozen, until)) = sandbox.sequences.take_suspended() else {
            return result.map(CallEnd::Returned);
        };
        sandbox.sequences.put(number, Sequence { frozen: Some(frozen), arguments });
        Ok(CallEnd::Waits(number, until))
    }

    /// Calls what is at `called` as a hook, and says whether it returned anything but `false`.
    /// A failure without a line is put down to `function`.
    #[inline]
    fn enter(&self, sim: &mut Sim, call: &Call, called: Slot, function: Slot) -> Result<bool> {
        let (Sandbox { guard, indexes, sequences, .. }, stack) = (&*self.sandbox, self.sandbox.stack());
        let outer = sequences.hook.replace(Some(match call.function {
            Function::Hook(hook) if hook.answers_at_once() => Err(hook.name()),
            _ => Ok(stack.base()),
        }));
        let clear = || outer.is_none().then(|| indexes.clear(stack));
        clear();
        let run = || match guard.call(called, 1) {
            Ok(result) => Ok(stack.kind(result) != Kind::Bool || stack.is_true(result)),
            Err(_) if sequences.is_suspending() => Ok(true),
            Err(ended) => Err(Fault::from(self.sandbox.failure(ended, function))),
        };
        let result = self
            .sandbox
            .sim
            .lend(sim, || guard.allow(Allowance { is_charged: call.is_charged, ..Allowance::HOOK }, run));
        clear();
        sequences.hook.set(outer);
        result
    }
}

fn read_back(arguments: &mut Arguments, given: &Given) {
    match (arguments, given) {
        (Arguments::Hit(hit), Given::Hit(edited)) => **hit = edited.borrow().clone(),
        (Arguments::Incoming(incoming), Given::Incoming(edited)) => **incoming = edited.borrow().clone(),
        _ => {}
    }
}

impl Scripts for Vm {
    fn call(&self, sim: &mut Sim, mut call: Call<'_>) -> Result<CallEnd, Box<Failure>> {
        let (script, name) = (call.script, call.function.name());
        self.profiler
            .time(&script.path, name, || self.sandbox.stack().scoped(|| self.run(sim, &mut call)))
            .map_err(|fault| {
                let mut failure = fault.at(Origin::default());
                if failure.origin.file.is_empty() {
                    failure.origin = Origin { file: script.path.clone(), line: 1 };
                }
                self.sandbox.raised.take();
                if self.sandbox.guard.take_memory_stop() {
                    sim.tell(self.free_memory());
                }
                Box::new(failure)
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

    fn set_profiling(&self, on: bool) {
        self.profiler.switch(on);
    }

    fn profile(&self) -> Profile {
        self.profiler.report()
    }

    fn end_tick(&self, world: &World) {
        self.profiler.count_tick();
        let guard = &self.sandbox.guard;
        let sweeps = world.tick().is_multiple_of(limits::SWEEP_TICKS) && self.sandbox.has_weak_tables.get();
        if sweeps || self.sandbox.sequences.is_stale(world) {
            self.sandbox.sequences.drop_ended(&self.sandbox, world);
        }
        if sweeps {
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

    fn reload(&self, world: &World, from: Option<Version>) -> (Vec<Loss>, Restarts) {
        self.carry_over(world, from)
    }

    fn inspect(&self, owner: Owner) -> Data {
        self.sandbox.guard.unwatched(|| self.sandbox.inspect_state(owner))
    }

    fn drop_frames(&self, number: u64) {
        self.sandbox.sequences.drop_frames(number);
    }

    fn inspect_sequence(&self, number: u64) -> Vec<(Origin, Data)> {
        self.sandbox.guard.unwatched(|| self.sandbox.inspect_sequence(number))
    }

    fn things_held(&self, world: &World) -> Vec<ThingId> {
        self.sandbox.sequences.drop_ended(&self.sandbox, world);
        self.sandbox.handles.sort(self.sandbox.stack(), world);
        self.sandbox.guard.collect(false);
        [self.sandbox.handles.of_the_gone(self.sandbox.stack()), self.sandbox.things_in_sequences()].concat()
    }
}
