//! All the unsafe code that Lua needs, behind a safe face.
//!
//! mlua does the rest, but it cannot stop a runaway under `pcall`, and each of its calls costs several times
//! what a hook that runs on every tick can spare.
//!
//! | Part | Job |
//! |---|---|
//! | `patch.h` | What is changed in Lua itself |
//! | `slots`, `stack` | Lua's stack, checked |
//! | `native` | Rust functions that Lua calls |
//! | `guard`, `metered` | Calls into Lua, and the limits on them |
//! | `frames`, `frames.h` | Running functions as data, for `wait` |
//! | `lent` | The simulation, while a hook runs |
//!
//! Lua raises errors with `longjmp`, which must pass no Rust frame that has something to drop. So a [`Stack`]
//! runs no metamethod and no script unprotected, and the allocator refuses nothing while Rust is running.

mod frames;
mod guard;
mod lent;
mod metered;
mod native;
mod slots;
mod stack;

use std::cell::Cell;
use std::ffi::{c_char, c_int, c_void};

pub(super) use frames::{Base, Code, Frame, Frozen, Obstacle, View};
pub(super) use guard::{Allowance, Ended, Guard};
pub(super) use lent::Lent;
use mlua::ffi::{lua_CFunction, lua_State};
pub(super) use native::{UNWIND, native};
pub(super) use slots::{Kind, Slot, Stack};
pub(super) use stack::{Extra, Payload, Watch};

#[repr(C)]
struct Shared {
    serial: Cell<u64>,
    store: lua_CFunction,
    sweeping: Cell<c_int>,
    thing_metatable: Cell<usize>,
    thing_members: Cell<usize>,
    located: Cell<*const c_void>,
    position: Cell<[f64; 2]>,
    locate: unsafe extern "C" fn(*const Shared, *const c_void) -> c_int,
    /// `sqrt`, `max` and `min`.
    math: [Option<lua_CFunction>; 3],
}

unsafe extern "C-unwind" {
    fn trapline_attach(state: *mut lua_State, shared: *const Shared);
    fn trapline_fuel(state: *mut lua_State) -> *mut Cell<c_int>;
    fn trapline_depth(state: *mut lua_State) -> *mut Cell<u32>;
    fn trapline_length(state: *mut lua_State, index: c_int) -> u64;
    fn trapline_push_item(state: *mut lua_State, key: c_int, index: i64) -> c_int;
    fn trapline_prefetch(state: *mut lua_State, key: c_int, index: i64);
    fn trapline_serial(state: *mut lua_State, index: c_int) -> u64;
    fn trapline_shrink(state: *mut lua_State, index: c_int, count: usize);
    fn trapline_widen(state: *mut lua_State, index: c_int);
    fn trapline_source(state: *mut lua_State, index: c_int, size: &mut usize) -> *const c_char;
    fn trapline_line(state: *mut lua_State, skip: c_int, size: &mut usize, line: &mut c_int)
    -> *const c_char;
}

/// Lua's `^`. The C library's differs in its last bit between processors.
#[unsafe(no_mangle)]
extern "C" fn trapline_pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}
