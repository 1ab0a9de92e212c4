//! Rust functions that Lua calls straight off its stack.

use std::ffi::c_int;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::ffi::{self, lua_CFunction, lua_State};

use super::Stack;
use super::guard::meter;
use crate::script::fault::Result;
use crate::script::sandbox::Sandbox;

/// In place of a count of results: leave the hook, as an error would but without the cost of one.
pub(in crate::script) const UNWIND: usize = usize::MAX;

/// `body` as a Lua function. It pushes its results, and says how many they are.
pub(in crate::script) const fn native<F: Fn(&Sandbox, Stack) -> Result<usize> + Copy>(
    _body: F,
) -> lua_CFunction {
    const { assert!(size_of::<F>() == 0, "a native function captures nothing") };
    entry::<F>
}

unsafe extern "C-unwind" fn entry<F: Fn(&Sandbox, Stack) -> Result<usize>>(state: *mut lua_State) -> c_int {
    // SAFETY: `F` has no size, and `native` was given one. Scripts run only in a call of their sandbox,
    // which has attached itself. Nothing is left to drop when the error is raised.
    unsafe {
        let (meter, stack) = (meter(state), Stack(state, PhantomData));
        let sandbox = &*meter.sandbox.get();
        let was_native = meter.is_native.replace(true);
        let results = match catch_unwind(AssertUnwindSafe(|| std::mem::zeroed::<F>()(sandbox, stack))) {
            Ok(Ok(UNWIND)) => Some(stack.push_nil()).and(None),
            Ok(Ok(count)) => Some(count.min(stack.len())),
            Ok(Err(fault)) => sandbox.push_fault(fault),
            Err(_) => sandbox.push_fault("a fault in Trapline itself; please report it".into()),
        };
        meter.leave_rust(was_native);
        match results {
            Some(count) => count as c_int,
            None => ffi::lua_error(state),
        }
    }
}
