//! Tables, strings and functions on Lua's stack. Each method checks what Lua's API takes on trust.

use std::cell::Cell;
use std::ffi::{CStr, c_int};
use std::marker::PhantomData;
use std::rc::Rc;
use std::{mem, slice};

use mlua::RegistryKey;
use mlua::ffi::{self, lua_CFunction, lua_State};

use super::{
    Kind, Slot, Stack, trapline_length, trapline_prefetch, trapline_push_item, trapline_serial,
    trapline_shrink, trapline_source, trapline_widen,
};
use crate::base::ThingId;
use crate::script::api::Given;
use crate::sim::StatusRef;

/// What the runtime's userdata holds.
#[derive(Clone)]
pub(in crate::script) enum Payload {
    Thing(ThingId),
    Status(StatusRef),
    Given(Rc<Given>),
}

/// What a write to a table has to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum Watch {
    Free,
    /// A file's top level made it, and a hook has written to it since.
    Changed,
    /// It is or was in a `state`.
    Kept,
    /// A file's top level made it, and it is as that left it.
    Pristine,
    Params,
    /// A library, `world` or a file's globals.
    Sealed,
}

/// What `patch.h` keeps with each table.
#[repr(C)]
pub(in crate::script) struct Extra {
    pub serial: Cell<u64>,
    /// What `#` said last.
    pub border: Cell<u32>,
    tag: Cell<u32>,
}

impl Extra {
    pub fn watch(&self) -> Watch {
        use Watch::*;
        [Free, Changed, Kept, Pristine, Params, Sealed, Sealed, Sealed][self.tag.get() as usize & 7]
    }

    pub fn set_watch(&self, watch: Watch) {
        self.tag.set(self.tag.get() & !7 | watch as u32);
    }

    /// Whether `next` has to hear of its new keys.
    pub fn is_indexed(&self) -> bool {
        self.tag.get() & 8 != 0
    }

    pub fn set_indexed(&self, indexed: bool) {
        self.tag.set(self.tag.get() & !8 | u32::from(indexed) << 3);
    }

    /// The `state` whose limit it counts towards. It has 28 bits.
    pub fn account(&self) -> u32 {
        self.tag.get() >> 4
    }

    pub fn set_account(&self, account: u32) {
        self.tag.set(self.tag.get() & 15 | account << 4);
    }
}

/// Calls Lua's API on a stack.
macro_rules! lua {
    ($stack:expr, $function:ident $(, $argument:expr)*) => {
        // SAFETY: the state is open for as long as a `Stack` lives. A `Slot` is positive, which Lua accepts
        // even above the top, and the caller has checked the types and the room that this function needs.
        unsafe { ffi::$function($stack.0 $(, $argument)*) }
    };
}

impl<'a> Stack<'a> {
    /// `push` adds one value, and may use two more places.
    #[inline]
    fn pushing<R>(self, push: impl FnOnce() -> R) -> Slot {
        self.reserve();
        push();
        self.top()
    }

    /// Of a number, or of a string that reads as one.
    #[inline]
    pub fn number(self, slot: Slot) -> Option<f64> {
        if let number @ Some(_) = self.float(slot).or(self.integer(slot).map(|whole| whole as f64)) {
            return number;
        }
        let mut is_number = 0;
        Some(lua!(self, lua_tonumberx, slot.0, &mut is_number)).filter(|_| is_number != 0)
    }

    /// Of whatever has a whole value.
    #[inline]
    pub fn whole(self, slot: Slot) -> Option<i64> {
        let mut is_whole = 0;
        Some(lua!(self, lua_tointegerx, slot.0, &mut is_whole)).filter(|_| is_whole != 0)
    }

    /// Tells when a table or a closure was made; 0 for all else.
    pub fn serial(self, slot: Slot) -> u64 {
        // SAFETY: the slot is on the stack.
        if slot.0 <= self.top().0 { unsafe { trapline_serial(self.0, slot.0) } } else { 0 }
    }

    /// Tells one object from another while both live. It must never decide an order.
    #[inline]
    pub fn address(self, slot: Slot) -> usize {
        lua!(self, lua_topointer, slot.0).addr()
    }

    /// As Lua's `rawequal`, but that `1` is not `1.0`, and NaN is itself.
    pub fn same(self, a: Slot, b: Slot) -> bool {
        let is_nan = |slot| self.kind(slot) == Kind::Number && self.number(slot).is_some_and(f64::is_nan);
        (lua!(self, lua_rawequal, a.0, b.0) != 0 && self.integer(a) == self.integer(b))
            || (is_nan(a) && is_nan(b))
    }

    #[inline]
    pub fn push_text(self, text: impl AsRef<[u8]>) -> Slot {
        let bytes = text.as_ref();
        self.pushing(|| lua!(self, lua_pushlstring, bytes.as_ptr().cast(), bytes.len()))
    }

    pub fn push_table(self, list: usize, others: usize) -> Slot {
        self.pushing(|| lua!(self, lua_createtable, list as c_int, others as c_int))
    }

    /// What mlua keeps under `key`.
    #[inline]
    pub fn push_kept(self, key: &RegistryKey) -> Slot {
        self.pushing(|| lua!(self, lua_rawgeti, ffi::LUA_REGISTRYINDEX, key.id().into()))
    }

    /// An item of the table that mlua keeps under `key`.
    #[inline]
    pub fn push_kept_at(self, key: &RegistryKey, index: i64) -> Slot {
        // SAFETY: there is room, and it checks that it has a table.
        self.pushing(|| assert!(unsafe { trapline_push_item(self.0, key.id(), index) } != 0))
    }

    /// A hint that the handles after this item of that table will soon be used.
    #[inline]
    pub fn prefetch_after(self, key: &RegistryKey, index: i64) {
        // SAFETY: it checks the type of all that it reads.
        unsafe { trapline_prefetch(self.0, key.id(), index) }
    }

    /// Moves the values from `first` to the top up by so many places, round and round.
    pub(super) fn rotate(self, first: Slot, steps: c_int) {
        assert!(first.0 > 0 && steps.abs() <= self.top().0 - first.0 + 1);
        lua!(self, lua_rotate, first.0, steps);
    }

    pub fn push_function(self, function: lua_CFunction, upvalues: &[Slot]) -> Slot {
        upvalues.iter().for_each(|&upvalue| _ = self.push_copy(upvalue));
        self.pushing(|| lua!(self, lua_pushcclosure, function, upvalues.len() as c_int))
    }

    pub fn is_function(self, slot: Slot, function: lua_CFunction) -> bool {
        lua!(self, lua_tocfunction, slot.0).is_some_and(|own| std::ptr::fn_addr_eq(own, function))
    }

    /// One that holds a `Given` needs the [`finaliser`](Self::finaliser) as its metatable's `__gc`.
    pub fn push_payload(self, payload: Payload, metatable: &RegistryKey) -> Slot {
        let slot = self.pushing(|| {
            let block = lua!(self, lua_newuserdatauv, size_of::<Payload>(), 2).cast::<Payload>();
            // SAFETY: the block is new, large enough, and aligned as a pointer is.
            unsafe { block.write(payload) }
        });
        self.scoped(|| self.set_metatable(slot, self.push_kept(metatable)));
        slot
    }

    /// Drops what the userdata in the first argument holds.
    pub fn finaliser() -> lua_CFunction {
        unsafe extern "C-unwind" fn finalise(state: *mut lua_State) -> c_int {
            if Stack(state, PhantomData).payload(Slot(1)).is_some() {
                // SAFETY: it is a `Payload`, which nothing borrows while it is collected.
                _ = mem::replace(
                    unsafe { &mut *ffi::lua_touserdata(state, 1).cast() },
                    Payload::Thing(ThingId::new(0)),
                );
            }
            0
        }
        finalise
    }

    #[inline]
    fn table(self, slot: Slot) -> c_int {
        assert!(self.kind(slot) == Kind::Table);
        slot.0
    }

    /// `table[key]`, without metamethods like all that follow.
    #[inline]
    pub fn get(self, table: Slot, key: Slot) -> Slot {
        let slot = self.push_copy(key);
        lua!(self, lua_rawget, self.table(table));
        slot
    }

    #[inline]
    pub fn get_at(self, table: Slot, index: i64) -> Slot {
        self.pushing(|| lua!(self, lua_rawgeti, self.table(table), index))
    }

    pub fn get_field(self, table: Slot, name: &str) -> Slot {
        let slot = self.push_text(name);
        lua!(self, lua_rawget, self.table(table));
        slot
    }

    /// Nil and NaN cannot be keys.
    #[inline]
    pub fn is_key(self, key: Slot) -> bool {
        !self.is_nil(key) && !self.float(key).is_some_and(f64::is_nan)
    }

    /// It passes every guard. Says whether the key can be one.
    pub fn put(self, table: Slot, key: Slot, value: Slot) -> bool {
        let is_key = self.is_key(key);
        if is_key {
            self.push_copy(key);
            self.push_copy(value);
            lua!(self, lua_rawset, self.table(table));
        }
        is_key
    }

    #[inline]
    pub fn put_at(self, table: Slot, index: i64, value: Slot) {
        self.push_copy(value);
        lua!(self, lua_rawseti, self.table(table), index);
    }

    /// Takes the top value off the stack, and puts it at `index`.
    #[inline]
    pub fn pop_into(self, table: Slot, index: i64) {
        assert!(table.0 < self.top().0);
        lua!(self, lua_rawseti, self.table(table), index);
    }

    pub fn put_field(self, table: Slot, name: &str, value: Slot) {
        self.scoped(|| self.put(table, self.push_text(name), value));
    }

    /// Lua's `#`, without `__len`.
    pub fn length(self, table: Slot) -> i64 {
        // SAFETY: it is a table on the stack.
        unsafe { trapline_length(self.0, self.table(table)) as i64 }
    }

    /// Shows each key and value, in an order that must never show. `visit` may change values, but add no key.
    #[inline]
    pub fn each<E>(self, table: Slot, mut visit: impl FnMut(Slot, Slot) -> Result<(), E>) -> Result<(), E> {
        self.scoped(|| {
            let (table, key) = (self.table(table), self.push_nil());
            while lua!(self, lua_next, table) != 0 {
                visit(key, key.after(1))?;
                self.drop_above(key);
            }
            Ok(())
        })
    }

    /// A new table with the same entries, length and metatable.
    pub fn push_duplicate(self, table: Slot) -> Slot {
        let copy = self.push_table(0, 0);
        _ = self.each::<()>(table, |key, value| Ok(_ = self.put(copy, key, value)));
        self.scoped(|| self.metatable(table).inspect(|&metatable| self.set_metatable(copy, metatable)));
        self.extra(copy).zip(self.extra(table)).inspect(|(copy, table)| copy.border.set(table.border.get()));
        copy
    }

    /// Gives back the room of a table that once had far more than its `count` entries, as walking it takes
    /// time that nothing pays for. No `each` of it may be under way.
    #[inline]
    pub fn shrink(self, table: Slot, count: usize) {
        // SAFETY: it is a table on the stack.
        unsafe { trapline_shrink(self.0, self.table(table), count) }
    }

    /// Speeds up a table that is read all the time and seldom changes. No `each` of it may be under way.
    pub fn widen(self, table: Slot) {
        // SAFETY: it is a table on the stack.
        unsafe { trapline_widen(self.0, self.table(table)) }
    }

    /// The file of the project in which a function is written.
    pub fn source(self, function: Slot) -> Option<&'a str> {
        let mut size = 0;
        // SAFETY: the slot is on the stack, and the path lives as long as the function.
        unsafe {
            let path =
                (function.0 <= self.top().0).then(|| trapline_source(self.0, function.0, &mut size))?;
            str::from_utf8((!path.is_null()).then(|| slice::from_raw_parts(path.cast(), size))?).ok()
        }
    }

    pub fn clear(self, table: Slot) {
        _ = self.each::<()>(table, |key, _| Ok(_ = self.put(table, key, self.push_nil())));
    }

    pub fn metatable(self, slot: Slot) -> Option<Slot> {
        let mut has_one = false;
        let found = self.pushing(|| has_one = lua!(self, lua_getmetatable, slot.0) != 0);
        has_one.then_some(found)
    }

    /// Of a table or userdata; nil takes it away.
    pub fn set_metatable(self, slot: Slot, metatable: Slot) {
        assert!(matches!(
            (self.kind(slot), self.kind(metatable)),
            (Kind::Table | Kind::Userdata, Kind::Table | Kind::Nil)
        ));
        self.push_copy(metatable);
        lua!(self, lua_setmetatable, slot.0);
    }

    pub fn set_carried(self, userdata: Slot, nth: u8, value: Slot) {
        assert!(lua!(self, lua_type, userdata.0) == ffi::LUA_TUSERDATA);
        self.push_copy(value);
        lua!(self, lua_setiuservalue, userdata.0, nth.into());
    }

    /// Upvalue `nth`, from 1, of a function: its name, the address of the variable, and its value.
    pub fn upvalue(self, function: Slot, nth: u8) -> Option<(&'a str, usize, Slot)> {
        let mut name = std::ptr::null();
        let value = self.pushing(|| name = lua!(self, lua_getupvalue, function.0, nth.into()));
        // SAFETY: the name lives as long as the function.
        let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) })?;
        Some((
            name.to_str().unwrap_or_default(),
            lua!(self, lua_upvalueid, function.0, nth.into()).addr(),
            value,
        ))
    }

    pub fn set_upvalue(self, function: Slot, nth: u8, value: Slot) {
        self.scoped(|| {
            self.push_copy(value);
            lua!(self, lua_setupvalue, function.0, nth.into());
        });
    }
}
