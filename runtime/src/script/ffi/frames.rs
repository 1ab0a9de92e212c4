//! Lua's running functions as data, and the code that they stand in. `frames.h` does the work.

use std::ffi::{CStr, c_char, c_int, c_void};

use mlua::ffi::{self, lua_State};
use mlua::{Lua, RegistryKey};

use super::{Slot, Stack};

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub(in crate::script) struct Frame {
    pub pc: u32,
    /// Those below the call.
    pub registers: u32,
    pub varargs: u32,
}

#[repr(C)]
struct Frames(*const Frame, usize);

unsafe extern "C-unwind" {
    fn trapline_running(state: *mut lua_State) -> *const c_void;
    fn trapline_count_frames(state: *mut lua_State, base: *const c_void) -> c_int;
    fn trapline_measure_frames(state: *mut lua_State, frames: *mut Frame, count: c_int) -> usize;
    fn trapline_freeze(state: *mut lua_State, list: c_int, frames: *const Frame, count: c_int, size: usize);
    fn trapline_thaw(state: *mut lua_State) -> c_int;
    fn trapline_code_size(state: *mut lua_State, function: c_int) -> u32;
    fn trapline_is_vararg(state: *mut lua_State, function: c_int) -> c_int;
    fn trapline_callee(state: *mut lua_State, function: c_int, pc: u32) -> c_int;
    fn trapline_line_at(state: *mut lua_State, function: c_int, pc: u32) -> c_int;
    fn trapline_callee_name(state: *mut lua_State, function: c_int, pc: u32) -> *const c_char;
    fn trapline_local(state: *mut lua_State, function: c_int, pc: u32, register: u32) -> *const c_char;
    fn trapline_use(
        state: *mut lua_State,
        function: c_int,
        pc: u32,
        register: c_int,
        next: &mut [c_int; 2],
    ) -> c_int;
    fn trapline_fits(state: *mut lua_State, function: c_int, frame: &Frame, list: c_int, first: i64)
    -> c_int;
}

/// The call under which a hook runs. It is only ever compared.
#[derive(Clone, Copy)]
pub(in crate::script) struct Base(*const c_void);

/// What lies between a hook and its `wait`, and cannot be copied.
pub(in crate::script) enum Obstacle {
    Callback,
    Metamethod,
    Close,
}

/// Calls that can be gone on with. Only this file makes one, and no script can reach its list.
pub(in crate::script) struct Frozen {
    frames: Vec<Frame>,
    list: RegistryKey,
}

impl Stack<'_> {
    #[inline]
    pub fn base(self) -> Base {
        // SAFETY: it only reads the state.
        Base(unsafe { trapline_running(self.0) })
    }

    /// Takes the top value off the stack, into the registry.
    fn keep(self, lua: &Lua) -> RegistryKey {
        let key = lua.create_registry_value(true).expect("the machine has memory for Lua");
        // SAFETY: there is a value, and the key's place in the registry is ours.
        unsafe { ffi::lua_rawseti(self.0, ffi::LUA_REGISTRYINDEX, key.id().into()) };
        key
    }
}

impl Frozen {
    /// The Lua functions from `base` up to the native function that is running, which was called after `base` was read.
    pub fn running(stack: Stack, lua: &Lua, base: Base) -> Result<Self, Obstacle> {
        // SAFETY: the walk ends at the first C function, and the list has room for what was measured.
        unsafe {
            let count = match trapline_count_frames(stack.0, base.0) {
                count @ 1.. => count,
                -2 => return Err(Obstacle::Metamethod),
                -3 => return Err(Obstacle::Close),
                _ => return Err(Obstacle::Callback),
            };
            let mut frames = vec![Frame::default(); count as usize];
            let size = trapline_measure_frames(stack.0, frames.as_mut_ptr(), count);
            let list = stack.push_table(size, 0);
            trapline_freeze(stack.0, list.0, frames.as_ptr(), count, size);
            Ok(Self { frames, list: stack.keep(lua) })
        }
    }

    /// From a list that is laid out as `frames.h` says, if Lua can safely run it. The list must be used no more.
    pub fn checked(stack: Stack, lua: &Lua, frames: Vec<Frame>, list: Slot) -> Option<Self> {
        let mut next = 1;
        for frame in &frames {
            let fits = stack.scoped(|| {
                let code = Code::of(stack, stack.get_at(list, next));
                let first = next + 1 + i64::from(frame.varargs);
                next = first + i64::from(frame.registers);
                // SAFETY: the function has a call at this place, and `get_at` has found the list to be a table.
                code.callee(frame.pc) == Some(frame.registers)
                    && unsafe { trapline_fits(stack.0, code.function.0, frame, list.0, first) } != 0
            });
            fits.then_some(())?;
        }
        (!frames.is_empty()).then(|| {
            stack.push_copy(list);
            Self { frames, list: stack.keep(lua) }
        })
    }

    /// Each frame, from the outermost.
    pub fn each<E>(&self, stack: Stack, mut visit: impl FnMut(View) -> Result<(), E>) -> Result<(), E> {
        stack.scoped(|| {
            let (list, mut start) = (stack.push_kept(&self.list), 1);
            self.frames.iter().try_for_each(|&frame| {
                let at = start;
                start += 1 + i64::from(frame.varargs + frame.registers);
                stack.scoped(|| visit(View { frame, function: stack.get_at(list, at), stack, list, at }))
            })
        })
    }

    /// Pushes a function and its first arguments. `call` adds what the wait returns, and calls it.
    pub fn thaw<R>(&self, stack: Stack, call: impl FnOnce(Slot) -> R) -> R {
        let (frames, function) =
            (Frames(self.frames.as_ptr(), self.frames.len()), stack.push_function(trapline_thaw, &[]));
        // SAFETY: there is room after any push, and `frames` outlives the call.
        unsafe { ffi::lua_pushlightuserdata(stack.0, (&raw const frames).cast_mut().cast()) };
        stack.push_kept(&self.list);
        call(function)
    }

    pub fn release(self, lua: &Lua) {
        _ = lua.remove_registry_value(self.list);
    }
}

/// One frame of a [`Frozen`].
#[derive(Clone, Copy)]
pub(in crate::script) struct View<'a> {
    pub frame: Frame,
    pub function: Slot,
    stack: Stack<'a>,
    list: Slot,
    at: i64,
}

impl View<'_> {
    pub fn vararg(self, nth: u32) -> Slot {
        self.stack.get_at(self.list, self.at + 1 + i64::from(nth))
    }

    pub fn register(self, register: u32) -> Slot {
        self.vararg(self.frame.varargs + register)
    }
}

/// The instructions of a function on the stack. Anything but a Lua function has none.
pub(in crate::script) struct Code<'a> {
    stack: Stack<'a>,
    function: Slot,
    size: u32,
}

/// Calls one of the C functions that read the instruction at `pc`.
macro_rules! at {
    ($code:expr, $pc:expr, $function:ident $(, $argument:expr)*) => {{
        assert!($pc < $code.size);
        // SAFETY: it is a Lua function on the stack, and has this instruction.
        unsafe { $function($code.stack.0, $code.function.0, $pc $(, $argument)*) }
    }};
}

impl<'a> Code<'a> {
    pub fn of(stack: Stack<'a>, function: Slot) -> Self {
        assert!(function.0 <= stack.top().0);
        // SAFETY: the slot is on the stack.
        Self { stack, function, size: unsafe { trapline_code_size(stack.0, function.0) } }
    }

    pub fn is_vararg(&self) -> bool {
        // SAFETY: the slot is on the stack.
        unsafe { trapline_is_vararg(self.stack.0, self.function.0) != 0 }
    }

    /// The place of each call, in order.
    pub fn calls(&self) -> impl Iterator<Item = u32> {
        (0..self.size).filter(|&pc| self.callee(pc).is_some())
    }

    /// The register of the function that is called at `pc`, if one is.
    pub fn callee(&self, pc: u32) -> Option<u32> {
        (pc < self.size).then(|| at!(self, pc, trapline_callee).try_into().ok())?
    }

    pub fn callee_name(&self, pc: u32) -> Option<String> {
        text(at!(self, pc, trapline_callee_name))
    }

    pub fn line(&self, pc: u32) -> u32 {
        at!(self, pc, trapline_line_at).max(1) as u32
    }

    /// That of its `end`.
    pub fn last_line(&self) -> u32 {
        self.size.checked_sub(1).map_or(1, |pc| self.line(pc))
    }

    pub fn local(&self, pc: u32, register: u32) -> Option<String> {
        text(at!(self, pc, trapline_local, register))
    }

    /// Whether anything after `pc` may read a register before it is overwritten. `None` is the varargs.
    pub fn is_live(&self, pc: u32, register: Option<u32>) -> bool {
        let (mut seen, mut waiting) = (vec![false; self.size as usize], vec![pc + 1]);
        while let Some(pc) = waiting.pop() {
            if seen.get_mut(pc as usize).is_some_and(|seen| !std::mem::replace(seen, true)) {
                let mut next = [-1; 2];
                match at!(
                    self,
                    pc,
                    trapline_use,
                    register.map_or(-1, |register| register as c_int),
                    &mut next
                ) {
                    0 => waiting.extend(next.into_iter().filter_map(|pc| u32::try_from(pc).ok())),
                    1 => return true,
                    _ => {}
                }
            }
        }
        false
    }
}

fn text(name: *const c_char) -> Option<String> {
    // SAFETY: Lua's names end in a zero, and live as long as their function.
    (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned())
}
