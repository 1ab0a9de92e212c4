//! The count hook does not run inside C, so library functions that can run for long pay before they start.
//!
//! A wrapper calls the original in its own frame, which leaves Lua's error messages as they are.

use std::ffi::c_int;
use std::slice;

use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua, Table};

use super::guard::{meter, raise_unless};

/// What a function's work grows with, besides the number of its results.
#[derive(Clone, Copy)]
enum Cost {
    Nothing,
    /// The length of its first argument.
    Text,
    /// The number in its second argument.
    Count,
    /// That many characters of its first argument, either way.
    Steps,
    /// The length of a list.
    List,
    /// The part of a list after a position, if it has this many arguments.
    Shift(c_int),
    /// The range from its second argument to its third.
    Range,
    /// As `Text`; and no address may come out.
    Format,
}

const METERED: &[(&str, &str, Cost)] = &[
    ("_G", "tonumber", Cost::Text),
    ("string", "byte", Cost::Nothing),
    ("string", "format", Cost::Format),
    ("string", "lower", Cost::Text),
    ("string", "pack", Cost::Text),
    ("string", "packsize", Cost::Text),
    ("string", "rep", Cost::Count),
    ("string", "reverse", Cost::Text),
    ("string", "unpack", Cost::Text),
    ("string", "upper", Cost::Text),
    ("table", "concat", Cost::List),
    ("table", "insert", Cost::Shift(3)),
    ("table", "move", Cost::Range),
    ("table", "remove", Cost::Shift(2)),
    ("table", "unpack", Cost::Nothing),
    ("utf8", "codepoint", Cost::Nothing),
    ("utf8", "len", Cost::Text),
    ("utf8", "offset", Cost::Steps),
];

/// Bytes or list items that C handles in the time of one instruction.
const ITEMS_AN_INSTRUCTION: usize = 2;
const CALL_COST: usize = 8;

pub(super) fn install(lua: &Lua) -> mlua::Result<()> {
    for (index, &(library, name, _)) in METERED.iter().enumerate() {
        let library: Table = lua.globals().get(library)?;
        let original: Function = library.get(name)?;
        // SAFETY: the two arguments become the two upvalues that `metered` expects.
        let wrapper: Function =
            unsafe { lua.exec_raw((original, index), |state| ffi::lua_pushcclosure(state, metered, 2)) }?;
        library.set(name, wrapper)?;
    }
    Ok(())
}

unsafe extern "C-unwind" fn metered(state: *mut lua_State) -> c_int {
    // SAFETY: `install` gave this closure a C function that has no upvalues of its own, and an index of
    // `METERED`. Nothing here needs dropping.
    unsafe {
        let (_, _, cost) = METERED[ffi::lua_tointeger(state, ffi::lua_upvalueindex(2)) as usize];
        let Some(original) = ffi::lua_tocfunction(state, ffi::lua_upvalueindex(1)) else { return 0 };
        let items = items(state, cost).max(0) as usize;
        raise_unless(state, meter(state).spend(CALL_COST + items / ITEMS_AN_INSTRUCTION));
        if let Cost::Format = cost {
            meter(state).spend(50);
            hide_addresses(state);
        }
        let results = original(state);
        // A stop is latched, so the next instruction raises it.
        meter(state).spend(results as usize / 2);
        results
    }
}

/// Arguments of the wrong type count as nothing, and the original refuses them.
unsafe fn items(state: *mut lua_State, cost: Cost) -> i64 {
    // SAFETY: the indices are those of arguments, present or not.
    unsafe {
        let number = |index| ffi::lua_tointeger(state, index);
        let list = || if ffi::lua_type(state, 1) == ffi::LUA_TTABLE { ffi::luaL_len(state, 1) } else { 0 };
        match cost {
            Cost::Text | Cost::Format => ffi::lua_rawlen(state, 1) as i64,
            Cost::Count => number(2),
            Cost::Steps => number(2).saturating_abs().min(ffi::lua_rawlen(state, 1) as i64),
            Cost::List => list(),
            Cost::Shift(count) if ffi::lua_gettop(state) == count => list().saturating_sub(number(2).max(1)),
            Cost::Range => number(3).saturating_sub(number(2)),
            Cost::Nothing | Cost::Shift(_) => 0,
        }
    }
}

/// Replaces the arguments of `string.format` that `%s` or `%p` would show as an address.
unsafe fn hide_addresses(state: *mut lua_State) {
    // SAFETY: the format stays on the stack, and only arguments that are present are replaced.
    unsafe {
        let mut length = 0;
        let format = ffi::luaL_checklstring(state, 1, &mut length);
        let mut bytes = slice::from_raw_parts(format.cast::<u8>(), length).iter();
        let mut argument = 1;
        while argument < ffi::lua_gettop(state) && bytes.any(|&byte| byte == b'%') {
            let conversion = bytes.find(|byte| !b"-+ #.0123456789".contains(byte));
            argument += c_int::from(conversion != Some(&b'%'));
            let kind = ffi::lua_type(state, argument);
            match conversion {
                Some(b'p') => ffi::lua_pushnil(state),
                Some(b's') if kind == ffi::LUA_TTABLE || kind == ffi::LUA_TFUNCTION => {
                    if ffi::luaL_callmeta(state, argument, c"__tostring".as_ptr()) == 0 {
                        ffi::lua_pushstring(state, ffi::lua_typename(state, kind));
                    } else if ffi::lua_isstring(state, -1) == 0 {
                        ffi::luaL_error(state, c"'__tostring' must return a string".as_ptr());
                    }
                }
                _ => continue,
            }
            ffi::lua_replace(state, argument);
        }
    }
}
