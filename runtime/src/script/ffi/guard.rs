//! Calls into Lua, and stops those that run away: by their count of instructions, and by their memory.
//!
//! The count of Lua's count hook is a call's fuel, so the hook runs only once that is spent. The stop is then
//! latched, and each further instruction raises it again, so that `pcall` and `__close` cannot swallow it.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int, c_void};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::rc::Rc;
use std::{ptr, slice};

use mlua::Lua;
use mlua::ffi::{self, lua_CFunction, lua_State};

use super::{
    Payload, Shared, Slot, Stack, metered, trapline_attach, trapline_depth, trapline_fuel, trapline_line,
};
use crate::base::limits::{INSTRUCTIONS, LUA_MEMORY_BYTES};
use crate::base::{Name, Origin};
use crate::script::fault::{Result, out_of_memory};
use crate::script::sandbox::Sandbox;
use crate::sim::Failure;

/// Smaller blocks are granted past the limit, and the hook then sees whether that was only garbage. Lua's
/// stack (16 MB at most) is always one of them, which matters: it cannot be read while it moves.
const LARGE_BLOCK: usize = 32 << 20;
/// Bytes of a long string, or of a collection that was forced, that cost as much as an instruction.
const BYTES_AN_INSTRUCTION: usize = 32;
const LONG_STRING: usize = 4096;

/// Each call into Lua may recurse 200 deep in C, which takes this much stack in a debug build.
const LEAST_STACK: usize = 512 << 10;
const MORE_STACK: usize = 4 << 20;

/// What one call into Lua may spend.
#[derive(Clone, Copy)]
pub(in crate::script) struct Allowance {
    pub instructions: u64,
    pub what: What,
    /// A hook that sets it off pays for it too.
    pub is_charged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum What {
    Runtime,
    Hook,
    File,
    Scenario,
}

impl Allowance {
    pub const HOOK: Self = Self { instructions: INSTRUCTIONS, what: What::Hook, is_charged: true };
    pub const TOP_LEVEL: Self = Self { instructions: INSTRUCTIONS, what: What::File, is_charged: false };
    const UNWATCHED: Self = Self { instructions: u64::MAX, what: What::Runtime, is_charged: false };

    pub fn scenario(instructions: u64) -> Self {
        Self { instructions, what: What::Scenario, is_charged: false }
    }
}

/// How a call ended other than by returning.
pub(in crate::script) enum Ended {
    /// It raised the value in this slot, in this line of the project.
    Raised(Slot, Option<Origin>),
    Stopped(Failure),
}

#[derive(Clone, Copy)]
enum Cause {
    Instructions,
    Memory,
}

/// One call into Lua.
#[derive(Clone, Copy)]
struct Account {
    what: What,
    /// What the hooks that it sets off may spend before it pays from its own.
    credit: u64,
    granted: c_int,
    /// What the hooks that set it off had spent by then.
    spent_before: u64,
}

/// What the allocator and the hook find from the state. It starts with what `patch.h` does.
#[repr(C)]
pub(super) struct Meter {
    shared: Shared,
    pub sandbox: Cell<*const Sandbox>,
    /// Rust is running, rather than a script.
    pub is_native: Cell<bool>,
    state: *mut lua_State,
    fuel: *const Cell<c_int>,
    depth: *const Cell<u32>,
    account: Cell<Account>,
    stop: RefCell<Option<Box<(Cause, Origin)>>>,
    /// Where the latest error was raised.
    raised_at: Cell<Option<Origin>>,
    last_path: RefCell<Name>,
    memory: Cell<usize>,
    /// The fuel, set aside so that the hook runs at once and sees whether the memory is only garbage.
    crowded: Cell<Option<c_int>>,
    /// The size of the block that was refused last, unless it was then granted.
    refused: Cell<usize>,
    was_full: Cell<bool>,
    allocate: ffi::lua_Alloc,
    allocator_data: *mut c_void,
}

pub(in crate::script) struct Guard {
    meter: Rc<Meter>,
    /// Keeps the state open.
    _lua: Lua,
}

impl Guard {
    /// Watches `lua`. `store` makes the writes that a table's guard stops.
    pub fn new(lua: &Lua, store: lua_CFunction) -> mlua::Result<Self> {
        // With a limit of its own, mlua is prepared for any allocation to fail.
        lua.set_memory_limit(8 * LUA_MEMORY_BYTES)?;
        let (state, mut allocator_data) = (lua.current_thread().state(), ptr::null_mut());
        // SAFETY: the state is open, and stays so while the guard holds `lua`. Blocks still come from mlua's
        // allocator, and `drop` takes every pointer to the meter back.
        let meter = unsafe {
            let math = [c"sqrt", c"max", c"min"].map(|name| {
                ffi::lua_getglobal(state, c"math".as_ptr());
                ffi::lua_getfield(state, -1, name.as_ptr());
                (ffi::lua_tocfunction(state, -1), ffi::lua_pop(state, 2)).0
            });
            let allocate = ffi::lua_getallocf(state, &mut allocator_data);
            let meter = Rc::new(Meter {
                shared: Shared {
                    serial: Cell::new(1),
                    store,
                    sweeping: Cell::new(0),
                    thing_metatable: Cell::new(0),
                    thing_members: Cell::new(0),
                    located: Cell::new(ptr::null()),
                    position: Cell::default(),
                    locate,
                    math,
                },
                sandbox: Cell::new(ptr::null()),
                is_native: Cell::new(true),
                state,
                fuel: trapline_fuel(state),
                depth: trapline_depth(state),
                account: Cell::new(Account { what: What::Runtime, credit: 0, granted: 0, spent_before: 0 }),
                stop: RefCell::default(),
                raised_at: Cell::default(),
                last_path: RefCell::default(),
                memory: Cell::new(lua.used_memory()),
                crowded: Cell::default(),
                refused: Cell::default(),
                was_full: Cell::default(),
                allocate,
                allocator_data,
            });
            ffi::lua_setallocf(state, allocator, Rc::as_ptr(&meter).cast_mut().cast());
            trapline_attach(state, Rc::as_ptr(&meter).cast());
            ffi::lua_sethook(state, Some(count_hook), ffi::LUA_MASKCOUNT, 1);
            meter
        };
        meter.fuel().set(c_int::MAX);
        metered::install(lua)?;
        Ok(Self { meter, _lua: lua.clone() })
    }

    /// Tells native functions where their sandbox is: the one that holds this guard.
    pub fn attach(sandbox: &Rc<Sandbox>) {
        sandbox.guard.meter.sandbox.set(Rc::as_ptr(sandbox));
    }

    /// Tells `patch.h` where a thing's members are. The registry must keep both tables.
    pub fn quicken(&self, metatable: Slot, members: Slot) {
        let (shared, stack) = (&self.meter.shared, self.stack());
        assert!(stack.extra(metatable).is_some() && stack.extra(members).is_some());
        shared.thing_metatable.set(stack.address(metatable));
        shared.thing_members.set(stack.address(members));
    }

    #[inline]
    pub fn stack(&self) -> Stack<'_> {
        Stack(self.meter.state, PhantomData)
    }

    /// Runs `body`, which calls into Lua, on an allowance of its own.
    #[inline]
    pub fn allow<R>(&self, allowance: Allowance, body: impl FnOnce() -> R) -> R {
        let meter = &*self.meter;
        let (mut outer, left) = (meter.account.get(), meter.take_fuel(1));
        let is_nested = allowance.is_charged && outer.what == What::Hook;
        let spent_before =
            if is_nested { outer.spent_before + u64::from(outer.granted.abs_diff(left)) } else { 0 };
        // A line of hooks that each work hard and then set off the next must end too.
        let instructions = if spent_before > 2 * INSTRUCTIONS { 0 } else { allowance.instructions };
        let granted = instructions.saturating_add(1).min(c_int::MAX as u64) as c_int;
        let credit = if allowance.what == What::Hook { INSTRUCTIONS } else { u64::MAX };
        meter.account.set(Account { what: allowance.what, credit, granted, spent_before });
        meter.fuel().set(granted);
        let stop = meter.stop.take();
        meter.refused.set(0);
        let result = self.at_no_depth(|| stacker::maybe_grow(LEAST_STACK, MORE_STACK, body));
        let spent = granted.abs_diff(meter.take_fuel(left));
        // A runaway is its own fault, and costs its caller nothing.
        let cost =
            if meter.stop.replace(stop).is_none() && allowance.is_charged { u64::from(spent) } else { 0 };
        let unpaid = cost.saturating_sub(outer.credit);
        outer.credit = outer.credit.saturating_sub(cost);
        meter.account.set(outer);
        meter.burn(unpaid as usize);
        result
    }

    /// Runs `body` with Lua's count of nested C calls started afresh.
    #[inline]
    pub fn at_no_depth<R>(&self, body: impl FnOnce() -> R) -> R {
        // The upper half counts something else.
        let depth = self.meter.depth().replace(self.meter.depth().get() & !0xffff);
        let result = body();
        self.meter.depth().set(depth);
        result
    }

    /// Runs the runtime's own work, at no cost to the call that waits for it.
    pub fn unwatched<R>(&self, work: impl FnOnce() -> R) -> R {
        self.allow(Allowance::UNWATCHED, work)
    }

    /// Runs a callback of mlua's, which may use the stack, and recurse through Lua.
    pub fn in_rust<R>(&self, body: impl FnOnce() -> R) -> R {
        let was_native = self.meter.is_native.replace(true);
        let result = stacker::maybe_grow(LEAST_STACK, MORE_STACK, body);
        self.meter.leave_rust(was_native);
        result
    }

    /// Pushes a copy of `function` that [`call`](Self::call) need not move.
    #[inline]
    pub fn prepare(&self, function: Slot) -> Slot {
        self.stack().push_bare_function(note_line);
        self.stack().push_copy(function)
    }

    /// Calls `function` with all that is above it on the stack, and leaves so many results in its place.
    #[inline]
    pub fn call(&self, function: Slot, results: u8) -> Result<Slot, Ended> {
        let (meter, stack) = (&*self.meter, self.stack());
        let arguments = stack.top().0 - function.0;
        assert!(arguments >= 0 && results <= 3);
        // The message handler goes under the function.
        let is_prepared = stack.is_bare_function(Slot(function.0 - 1), note_line);
        if !is_prepared {
            stack.push_bare_function(note_line);
            stack.rotate(function, 1);
        }
        let (handler, was_native) = (function.0 - c_int::from(is_prepared), meter.is_native.get());
        meter.leave_rust(false);
        // SAFETY: the function and its arguments are on the stack, and nothing raises outside `lua_pcall`.
        let status = unsafe { ffi::lua_pcall(meter.state, arguments, results.into(), handler) };
        meter.is_native.set(was_native);
        if !is_prepared {
            stack.rotate(function, -1);
            stack.drop_above(Slot(stack.top().0 - 1));
        }
        if status == ffi::LUA_OK && !meter.has_stopped() {
            return Ok(function);
        }
        Err(self.ended(function))
    }

    #[cold]
    fn ended(&self, raised: Slot) -> Ended {
        let (meter, at) = (&*self.meter, self.meter.raised_at.take());
        if meter.is_spent() {
            meter
                .stop
                .borrow_mut()
                .get_or_insert(Box::new((Cause::Instructions, at.clone().unwrap_or_default())));
        }
        let Some((cause, origin)) = meter.stop.borrow().as_deref().cloned() else {
            return Ended::Raised(raised, at);
        };
        let message = match cause {
            Cause::Memory => out_of_memory(),
            Cause::Instructions => {
                let what = format!("{:?}", meter.account.get().what).to_lowercase();
                format!("this {what} was stopped at its limit on instructions; is there an endless loop?")
            }
        };
        Ended::Stopped(Failure { origin, message, ran_away: true })
    }

    /// Counts work done outside Lua as that many instructions.
    #[inline]
    pub fn charge(&self, instructions: usize) -> Result<()> {
        if self.meter.spend(instructions) { Ok(()) } else { Err("stopped".into()) }
    }

    /// Gives what is running more instructions.
    pub fn extend(&self, instructions: u32) {
        if !self.has_stopped() {
            self.meter.take_fuel(self.meter.take_fuel(1).saturating_add_unsigned(instructions));
        }
    }

    /// Whether a call has been stopped for its memory since this was last asked.
    pub fn take_memory_stop(&self) -> bool {
        self.meter.was_full.take()
    }

    pub fn has_stopped(&self) -> bool {
        self.meter.has_stopped()
    }

    /// The innermost line of the project that is running.
    #[inline]
    pub fn line(&self) -> Option<Origin> {
        self.meter.line(0)
    }

    /// The running lines of the project, from the innermost out.
    pub fn lines(&self) -> impl Iterator<Item = Origin> {
        (0..).map_while(|skip| self.meter.line(skip))
    }

    /// The names of the local variables of the function that called the native one.
    pub fn locals(&self) -> Vec<String> {
        let (stack, mut frame) = (self.stack(), MaybeUninit::<ffi::lua_Debug>::zeroed());
        // SAFETY: the frame exists, and there is room for the value that `lua_getlocal` pushes with a name.
        let local = |frame: *const _, number| unsafe {
            let name = stack.scoped(|| {
                (ffi::lua_checkstack(stack.0, 1) != 0).then(|| ffi::lua_getlocal(stack.0, frame, number))
            });
            name.filter(|name| !name.is_null())
                .map(|name| CStr::from_ptr(name).to_string_lossy().into_owned())
        };
        // SAFETY: this only fills in `frame`.
        if unsafe { ffi::lua_getstack(stack.0, 1, frame.as_mut_ptr()) } == 0 {
            return Vec::new();
        }
        (1..).map_while(|number| local(frame.as_ptr(), number)).collect()
    }

    /// Sets the serial number of the next table or closure, and gives the one that it would have had.
    pub fn set_serial(&self, serial: u64) -> u64 {
        self.meter.shared.serial.replace(serial)
    }

    /// Collects all garbage. In a sweep, that is also what only scripts' weak tables hold.
    pub fn collect(&self, sweep: bool) {
        self.meter.shared.sweeping.set(sweep.into());
        // SAFETY: no finaliser here raises. A cycle that is under way is finished first.
        unsafe { ffi::lua_gc(self.meter.state, ffi::LUA_GCCOLLECT) };
        self.meter.shared.sweeping.set(0);
    }

    /// Bytes that Lua holds, garbage included.
    pub fn memory(&self) -> usize {
        self.meter.memory.get()
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        let Meter { state, allocate, allocator_data, .. } = *self.meter;
        // SAFETY: the state is still open.
        unsafe {
            ffi::lua_sethook(state, None, 0, 0);
            trapline_attach(state, ptr::null());
            ffi::lua_setallocf(state, allocate, allocator_data);
        }
    }
}

impl Meter {
    /// Whatever ran may have moved things.
    #[inline]
    pub fn leave_rust(&self, is_native: bool) {
        self.is_native.set(is_native);
        self.shared.located.set(ptr::null());
    }

    /// One more than the instructions that are left.
    #[inline]
    fn fuel(&self) -> &Cell<c_int> {
        // SAFETY: it is a field of the state, which outlives the meter's use.
        unsafe { &*self.fuel }
    }

    fn depth(&self) -> &Cell<u32> {
        // SAFETY: as above.
        unsafe { &*self.depth }
    }

    /// Swaps the fuel for `other`. A check of the memory that was due comes again with the next block.
    #[inline]
    fn take_fuel(&self, other: c_int) -> c_int {
        let left = self.fuel().replace(other);
        self.crowded.take().unwrap_or(left)
    }

    #[inline]
    fn burn(&self, instructions: usize) {
        self.fuel().set((self.fuel().get() as usize).saturating_sub(instructions).max(1) as c_int);
    }

    fn is_spent(&self) -> bool {
        self.fuel().get() <= 1 && self.crowded.get().is_none() && self.is_running()
    }

    /// Says whether the running call may go on.
    #[inline]
    pub fn spend(&self, instructions: usize) -> bool {
        self.burn(instructions);
        self.fuel().get() > 1 || self.run_out()
    }

    #[cold]
    fn run_out(&self) -> bool {
        if !self.is_running() {
            self.fuel().set(c_int::MAX);
        } else if self.is_spent() {
            self.stop(Cause::Instructions);
        }
        !self.has_stopped()
    }

    fn stop(&self, cause: Cause) {
        self.was_full.set(self.was_full.get() || matches!(cause, Cause::Memory));
        if !self.has_stopped() {
            self.stop.replace(Some(Box::new((cause, self.line(0).unwrap_or_default()))));
        }
        self.take_fuel(1);
    }

    #[inline]
    fn has_stopped(&self) -> bool {
        self.stop.borrow().is_some()
    }

    fn is_running(&self) -> bool {
        self.account.get().what != What::Runtime
    }

    #[inline]
    fn line(&self, skip: c_int) -> Option<Origin> {
        let (mut size, mut line) = (0, 0);
        // SAFETY: it neither allocates nor raises, and the path lives as long as the running function.
        let path = unsafe {
            let path = trapline_line(self.state, skip, &mut size, &mut line);
            (!path.is_null()).then(|| slice::from_raw_parts(path.cast::<u8>(), size))?
        };
        let mut last = self.last_path.borrow_mut();
        if last.as_bytes() != path {
            *last = (*String::from_utf8_lossy(path)).into();
        }
        Some(Origin { file: last.clone(), line: line.max(1) as u32 })
    }
}

/// # Safety
/// `state` must have a [`Guard`], which outlives `'a`.
#[inline]
pub(super) unsafe fn meter<'a>(state: *mut lua_State) -> &'a Meter {
    // SAFETY: `Guard::new` put the meter in the pointer that precedes a state.
    unsafe { &**state.cast::<*const Meter>().sub(1) }
}

/// # Safety
/// Lua must have called the caller, which holds nothing that needs dropping.
pub(super) unsafe fn raise_unless(state: *mut lua_State, may_go_on: bool) {
    if !may_go_on {
        // SAFETY: the caller's promise. The meter has the message, so the value raised does not matter.
        unsafe {
            ffi::lua_pushnil(state);
            ffi::lua_error(state);
        }
    }
}

unsafe extern "C-unwind" fn count_hook(state: *mut lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: the hook is set only while the meter is in place, and a count hook may collect and raise.
    unsafe {
        let meter = meter(state);
        let Some(left) = meter.crowded.get() else { return raise_unless(state, meter.spend(1)) };
        ffi::lua_gc(state, ffi::LUA_GCCOLLECT);
        meter.take_fuel(left);
        if meter.memory.get() > LUA_MEMORY_BYTES {
            meter.stop(Cause::Memory);
        }
        raise_unless(state, meter.spend(meter.memory.get() / BYTES_AN_INSTRUCTION));
    }
}

/// Notes the position of a thing for `patch.h`, and says whether it has one.
unsafe extern "C" fn locate(shared: *const Shared, handle: *const c_void) -> c_int {
    // SAFETY: a meter starts with its `Shared`, a script runs only in a call of its sandbox, and the handle is in use.
    let (shared, sandbox, payload) =
        unsafe { (&*shared, &*(*shared.cast::<Meter>()).sandbox.get(), &*handle.cast::<Payload>()) };
    let Payload::Thing(id) = *payload else { return 0 };
    let Some(at) = sandbox.sim.borrow(|sim| sim.world.position(id)).flatten() else { return 0 };
    shared.located.set(handle);
    shared.position.set([at.x, at.y]);
    1
}

/// The message handler of every call.
unsafe extern "C-unwind" fn note_line(state: *mut lua_State) -> c_int {
    // SAFETY: only `Guard::call` uses this function.
    let meter = unsafe { meter(state) };
    meter.raised_at.set(meter.line(0));
    1
}

unsafe extern "C" fn allocator(
    meter: *mut c_void,
    block: *mut c_void,
    old: usize,
    new: usize,
) -> *mut c_void {
    // SAFETY: `Guard::new` gave Lua this function together with a meter.
    let meter = unsafe { &*meter.cast::<Meter>() };
    // For a new block, `old` is the type of what it will hold.
    let held = if block.is_null() { 0 } else { old };
    let memory = (meter.memory.get() - held).saturating_add(new);
    if memory > LUA_MEMORY_BYTES && new > held && meter.is_running() {
        if new >= LARGE_BLOCK && !meter.is_native.get() {
            meter.raised_at.set(meter.line(0));
            // Filling the memory up to here has taken long.
            meter.burn(INSTRUCTIONS as usize / 3);
            // Lua collects its garbage and asks once more. A library function fails at once, which `pcall`
            // can catch, so the same failure twice in a row is a stop too.
            if meter.refused.replace(new) == new {
                meter.stop(Cause::Memory);
            }
            return ptr::null_mut();
        }
        // Garbage gets some room, or a full memory would be collected at every step.
        if memory > LUA_MEMORY_BYTES + LARGE_BLOCK && meter.crowded.get().is_none() && !meter.has_stopped() {
            meter.crowded.set(Some(meter.fuel().replace(1)));
        }
    }
    // SAFETY: these are Lua's own arguments, for the allocator that made `block`.
    let granted = unsafe { (meter.allocate)(meter.allocator_data, block, old, new) };
    if new == 0 || !granted.is_null() {
        meter.memory.set(memory);
    }
    if new > LONG_STRING {
        meter.refused.set(if meter.refused.get() == new { 0 } else { meter.refused.get() });
        meter.burn(if block.is_null() && old == ffi::LUA_TSTRING as usize {
            new / BYTES_AN_INSTRUCTION
        } else {
            0
        });
    }
    granted
}
