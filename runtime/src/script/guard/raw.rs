//! The count hook, the allocator and the protected call, on Lua's C API.
//!
//! Lua raises errors with `longjmp`, so a function here that raises holds nothing that needs dropping.

use std::cell::RefCell;
use std::ffi::{CStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr;
use std::rc::Rc;

use mlua::ffi::{self, lua_State};
use mlua::{Function, IntoLuaMulti, Lua, Value};
use rustc_hash::FxHashSet;

use super::meter::{Cause, Meter};
use crate::base::limits::LUA_MEMORY_BYTES;
use crate::base::{Name, Origin};

/// Smaller blocks are granted past the limit, and the hook then sees whether that was only garbage. Lua's
/// stack (16 MB at most) is always one of them, which matters: it cannot be read while it moves.
const LARGE_BLOCK: usize = 32 << 20;
/// The growth of a smaller block says nothing about time.
const GROWING_BLOCK: usize = 8 << 10;
/// A longer string is paid for by the byte, which covers `..`.
const LONG_STRING: usize = 4096;
const HUGE_STRING: usize = 1 << 20;
const BYTES_AN_INSTRUCTION: usize = 256;

/// Finding a frame costs as many steps as it lies deep.
const DEEPEST_LOOK: c_int = 256;

/// The one thread of a Lua state: scripts have no coroutines.
pub(super) struct Thread {
    state: *mut lua_State,
    paths: RefCell<FxHashSet<Name>>,
    /// Keeps `state` open.
    lua: Lua,
}

impl Thread {
    pub fn look_every(&self, instructions: usize) {
        // SAFETY: the state is open, and `lua_sethook` may be called at any moment.
        unsafe { ffi::lua_sethook(self.state, Some(count_hook), ffi::LUA_MASKCOUNT, instructions as c_int) };
    }

    /// The running lines in files of the project, whose chunk names start with `@`.
    pub fn lines(&self) -> impl Iterator<Item = Origin> {
        (0..DEEPEST_LOOK).map_while(|level| self.frame(level)).flatten()
    }

    /// Those of the innermost running line of the project.
    pub fn locals(&self) -> Vec<String> {
        let level = (0..DEEPEST_LOOK).map_while(|level| self.frame(level)).position(|line| line.is_some());
        let mut frame = MaybeUninit::<ffi::lua_Debug>::zeroed();
        // SAFETY: the frame exists, and there is room for the value that `lua_getlocal` pushes with a name.
        unsafe {
            let found = level
                .is_some_and(|level| ffi::lua_getstack(self.state, level as c_int, frame.as_mut_ptr()) != 0);
            if !found || ffi::lua_checkstack(self.state, 1) == 0 {
                return Vec::new();
            }
            let local = |number| {
                let name =
                    ptr::NonNull::new(ffi::lua_getlocal(self.state, frame.as_ptr(), number).cast_mut())?;
                ffi::lua_pop(self.state, 1);
                Some(CStr::from_ptr(name.as_ptr()).to_string_lossy().into_owned())
            };
            (1..).map_while(local).collect()
        }
    }

    fn frame(&self, level: c_int) -> Option<Option<Origin>> {
        let mut frame = MaybeUninit::<ffi::lua_Debug>::zeroed();
        // SAFETY: the state is open, and neither call allocates or raises. With "S", `source` is a C string
        // that lives as long as the running function.
        let (source, line) = unsafe {
            if ffi::lua_getstack(self.state, level, frame.as_mut_ptr()) == 0 {
                return None;
            }
            ffi::lua_getinfo(self.state, c"Sl".as_ptr(), frame.as_mut_ptr());
            let frame = frame.assume_init_ref();
            (CStr::from_ptr(frame.source), frame.currentline)
        };
        let path = source.to_str().ok().and_then(|source| source.strip_prefix('@'));
        Some(path.map(|path| Origin { file: self.name(path), line: line.max(1) as u32 }))
    }

    fn name(&self, path: &str) -> Name {
        let mut paths = self.paths.borrow_mut();
        paths.get(path).cloned().unwrap_or_else(|| {
            let name = Name::from(path);
            paths.insert(name.clone());
            name
        })
    }
}

/// What the allocator, and through it the hook, finds from the state.
struct Watch {
    meter: Rc<Meter>,
    allocate: ffi::lua_Alloc,
    allocator_data: *mut c_void,
}

/// A state with the hook and the allocator in place, until this is dropped.
pub(super) struct Installed(Rc<Watch>);

pub(super) fn install(lua: &Lua) -> mlua::Result<(Installed, Rc<Meter>)> {
    // With a limit of its own, mlua is prepared for any allocation to fail.
    lua.set_memory_limit(4 * LUA_MEMORY_BYTES)?;
    let thread = Thread { state: lua.current_thread().state(), paths: RefCell::default(), lua: lua.clone() };
    let (state, mut allocator_data) = (thread.state, ptr::null_mut());
    let meter = Rc::new(Meter::new(thread, lua.used_memory()));
    // SAFETY: the state is open. Blocks still come from mlua's allocator, and `Installed` keeps the `Watch`
    // alive until it has put that allocator back.
    let watch = unsafe {
        let allocate = ffi::lua_getallocf(state, &mut allocator_data);
        let watch = Rc::new(Watch { meter: meter.clone(), allocate, allocator_data });
        ffi::lua_setallocf(state, allocator, Rc::as_ptr(&watch).cast_mut().cast());
        watch
    };
    Ok((Installed(watch), meter))
}

impl Drop for Installed {
    fn drop(&mut self) {
        let Watch { meter, allocate, allocator_data } = &*self.0;
        // SAFETY: the state is still open, as its `Thread` is alive.
        unsafe {
            ffi::lua_sethook(meter.thread.state, None, 0, 0);
            ffi::lua_setallocf(meter.thread.state, *allocate, *allocator_data);
        }
    }
}

impl Installed {
    /// Like [`Function::call`], but it gives what was raised as it is, and notes the line, not a traceback.
    pub fn call(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Value, Value> {
        let refused = |error| Value::Error(Box::new(error));
        // SAFETY: room is made for the handler and the function, nothing raises outside `lua_pcall`, and
        // the stack is left as it was found.
        self.0.meter.thread.lua.exec_raw_lua(|lua| unsafe {
            let state = lua.state();
            let top = ffi::lua_gettop(state);
            if ffi::lua_checkstack(state, 4) == 0 {
                return Err(refused(mlua::Error::runtime("stack overflow")));
            }
            ffi::lua_pushcfunction(state, note_line);
            let result = match lua.push(function).and_then(|()| arguments.push_into_stack_multi(lua)) {
                Ok(count) => match (ffi::lua_pcall(state, count, 1, top + 1), lua.pop::<Value>()) {
                    (ffi::LUA_OK, Ok(value)) => Ok(value),
                    (_, raised) => Err(raised.unwrap_or_else(refused)),
                },
                Err(error) => Err(refused(error)),
            };
            ffi::lua_settop(state, top);
            result
        })
    }
}

/// # Safety
/// `state` must have been through [`install`], whose result outlives `'a`.
pub(super) unsafe fn meter<'a>(state: *mut lua_State) -> &'a Meter {
    let mut watch = ptr::null_mut();
    // SAFETY: `install` made the allocator's data a `Watch`.
    unsafe {
        ffi::lua_getallocf(state, &mut watch);
        &(*watch.cast::<Watch>()).meter
    }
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
    // SAFETY: the hook is set only while the `Watch` is in place, and a count hook may collect and raise.
    unsafe {
        let meter = meter(state);
        if meter.crowded.get() && !meter.has_stopped() {
            ffi::lua_gc(state, ffi::LUA_GCCOLLECT);
            meter.crowded.set(false);
            if meter.memory.get() > LUA_MEMORY_BYTES {
                meter.stop(Cause::Memory);
            }
            meter.rearm();
        }
        raise_unless(state, meter.look());
    }
}

/// The message handler of every call.
unsafe extern "C-unwind" fn note_line(state: *mut lua_State) -> c_int {
    // SAFETY: only `Installed::call` uses this function.
    let meter = unsafe { meter(state) };
    meter.raised_at.set(meter.thread.lines().next());
    1
}

unsafe extern "C" fn allocator(
    watch: *mut c_void,
    block: *mut c_void,
    old: usize,
    new: usize,
) -> *mut c_void {
    // SAFETY: `install` gave Lua this function together with a `Watch`.
    let Watch { meter, allocate, allocator_data } = unsafe { &*watch.cast::<Watch>() };
    // For a new block, `old` is the type of what it will hold.
    let (held, is_string) =
        if block.is_null() { (0, old == ffi::LUA_TSTRING as usize) } else { (old, false) };
    let memory = (meter.memory.get() - held).saturating_add(new);
    if memory > LUA_MEMORY_BYTES && new > held && meter.is_running() {
        if new >= LARGE_BLOCK {
            meter.raised_at.set(meter.thread.lines().next());
            // Lua collects its garbage and asks once more. A library function fails at once, which `pcall`
            // can catch, so the same failure twice in a row is a stop too.
            if meter.refused.replace(new) == new {
                meter.stop(Cause::Memory);
            }
            return ptr::null_mut();
        }
        if !meter.crowded.replace(true) {
            meter.rearm();
        }
    }
    if held >= GROWING_BLOCK && (held + 1..LARGE_BLOCK).contains(&new) && !meter.lets_grow(held, new) {
        return ptr::null_mut();
    }
    // SAFETY: these are Lua's own arguments, for the allocator that made `block`.
    let granted = unsafe { allocate(*allocator_data, block, old, new) };
    if new == 0 || !granted.is_null() {
        meter.memory.set(memory);
    }
    if new >= LARGE_BLOCK && !is_string {
        meter.spend(new / BYTES_AN_INSTRUCTION);
    }
    if meter.refused.get() == new {
        meter.refused.set(0);
    }
    if held >= HUGE_STRING {
        meter.huge_strings.borrow_mut().retain(|&string| string != block.addr());
    } else if is_string && new >= HUGE_STRING && !granted.is_null() {
        meter.huge_strings.borrow_mut().push(granted.addr());
        meter.rearm();
    }
    if is_string && new > LONG_STRING {
        meter.spend(new / BYTES_AN_INSTRUCTION);
    }
    granted
}
