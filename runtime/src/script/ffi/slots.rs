//! The values on Lua's stack, read and written in place. Each call of Lua's API for that costs as much as a
//! field of a thing may. The structs mirror Lua's own, in the version that Cargo.toml pins.

use std::ffi::{c_int, c_void};
use std::marker::PhantomData;
use std::slice;

use mlua::ffi::{self, lua_CFunction, lua_State};

use super::{Extra, Payload};

#[repr(C)]
#[derive(Clone, Copy)]
union Bits {
    object: *mut c_void,
    function: lua_CFunction,
    integer: i64,
    float: f64,
}

/// Copied field by field, as Lua does: a processor stalls on reading in one piece what was just written in two.
#[repr(C)]
#[derive(Clone, Copy)]
struct Value {
    bits: Bits,
    tag: u8,
}

/// What starts every object: a link, a tag, a colour, and two small fields of its own.
#[repr(C)]
struct Object<A, B, Rest>(*mut c_void, u8, u8, A, B, Rest);

type State = Object<[u8; 2], u16, Running>;
/// With its length, if it is short, and its hash.
type Text = Object<u8, u8, u32>;

#[repr(C)]
struct Running {
    top: *mut Value,
    global: *mut c_void,
    call: *const Call,
}

#[repr(C)]
struct Call {
    function: *mut Value,
    limit: *mut Value,
}

#[repr(C)]
struct WholeText {
    start: Text,
    long_length: usize,
    bytes: [u8; 0],
}

/// With the number of values that it carries, and its size. Ours carry two.
type Userdata = Object<u16, (), Carrier>;

#[repr(C)]
struct Carrier {
    size: usize,
    links: [*mut c_void; 2],
    carried: [Value; 2],
    payload: Payload,
}

/// With the number of its upvalues.
type Native = Object<u8, (), Upvalues>;

#[repr(C)]
struct Upvalues([*mut c_void; 2], [Value; 0]);

type Table = Object<[u8; 2], u32, [*mut c_void; 5]>;

const NIL: Value = Value { bits: Bits { integer: 0 }, tag: 0 };
const FALSE: u8 = 1;
const TRUE: u8 = 17;
const INTEGER: u8 = 3;
const FLOAT: u8 = 19;
const BARE_FUNCTION: u8 = 22;
const SHORT_TEXT: u8 = 68;
const TABLE: u8 = 69;
const USERDATA: u8 = 71;
const NATIVE: u8 = 102;

/// A place on the stack, from 1. One above the top holds nil.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) struct Slot(pub(super) c_int);

impl Slot {
    pub const fn position(self) -> usize {
        self.0 as usize
    }

    pub const fn after(self, steps: usize) -> Self {
        Self(self.0 + steps as c_int)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum Kind {
    Nil,
    Bool,
    Number,
    Text,
    Table,
    Function,
    Userdata,
}

/// What borrows from a value, such as its bytes, is used before that value is taken off the stack.
#[derive(Clone, Copy)]
pub(in crate::script) struct Stack<'a>(pub(super) *mut lua_State, pub(super) PhantomData<&'a ()>);

impl<'a> Stack<'a> {
    /// The running function, the first free place, and the end of the room that is granted.
    #[inline(always)]
    fn bounds(self) -> [*mut Value; 3] {
        // SAFETY: the state is open for as long as a `Stack` lives, and always has a call.
        unsafe {
            let Running { top, call, .. } = (*self.0.cast::<State>()).5;
            [(*call).function, top, (*call).limit]
        }
    }

    /// # Safety
    /// It must lie within the bounds, with values all the way up to it.
    #[inline(always)]
    unsafe fn set_top(self, top: *mut Value) {
        // SAFETY: as above. Rust marks no value to be closed, so dropping one takes no more than this.
        unsafe { (*self.0.cast::<State>()).5.top = top }
    }

    #[inline(always)]
    pub fn top(self) -> Slot {
        let [function, top, _] = self.bounds();
        // SAFETY: both are in the stack.
        Slot(unsafe { top.offset_from(function) } as c_int - 1)
    }

    /// How many values it holds.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.top().position()
    }

    #[inline(always)]
    fn read(self, slot: Slot) -> Value {
        let [function, top, _] = self.bounds();
        let place = function.wrapping_add(slot.0 as u32 as usize);
        // SAFETY: it is the running function or one of its values.
        if place < top { unsafe { Value { bits: (*place).bits, tag: (*place).tag } } } else { NIL }
    }

    /// The object in `slot`, if it has this tag.
    #[inline(always)]
    fn object<T>(self, slot: Slot, tag: u8) -> Option<*const T> {
        let value = self.read(slot);
        // SAFETY: those tags are of objects.
        (value.tag == tag).then(|| unsafe { value.bits.object }.cast_const().cast())
    }

    /// Makes room for one more value, and for two more places that Lua's API may use.
    #[inline(always)]
    pub(super) fn reserve(self) {
        let [_, top, limit] = self.bounds();
        // SAFETY: it only grows the stack.
        let has_room = top.wrapping_add(3) <= limit || unsafe { ffi::lua_checkstack(self.0, 8) } != 0;
        assert!(has_room, "Lua's stack is full");
    }

    #[inline(always)]
    fn push(self, value: Value) -> Slot {
        self.reserve();
        let [_, top, _] = self.bounds();
        // SAFETY: there is room, and the collector needs no word of a write to the stack.
        unsafe {
            ((*top).bits, (*top).tag) = (value.bits, value.tag);
            self.set_top(top.add(1));
        }
        self.top()
    }

    #[inline(always)]
    pub fn push_nil(self) -> Slot {
        self.push(NIL)
    }

    #[inline(always)]
    pub fn push_bool(self, truth: bool) -> Slot {
        self.push(Value { tag: if truth { TRUE } else { FALSE }, ..NIL })
    }

    #[inline(always)]
    pub fn push_integer(self, integer: i64) -> Slot {
        self.push(Value { bits: Bits { integer }, tag: INTEGER })
    }

    #[inline(always)]
    pub fn push_number(self, float: f64) -> Slot {
        self.push(Value { bits: Bits { float }, tag: FLOAT })
    }

    /// One without upvalues.
    #[inline(always)]
    pub(super) fn push_bare_function(self, function: lua_CFunction) -> Slot {
        self.push(Value { bits: Bits { function }, tag: BARE_FUNCTION })
    }

    #[inline(always)]
    pub(super) fn is_bare_function(self, slot: Slot, function: lua_CFunction) -> bool {
        slot.0 > 0 && self.object::<()>(slot, BARE_FUNCTION).is_some_and(|own| own == function as *const ())
    }

    #[inline(always)]
    pub fn push_copy(self, slot: Slot) -> Slot {
        self.push(self.read(slot))
    }

    #[inline(always)]
    pub fn set(self, place: Slot, value: Slot) {
        assert!(place.0 > 0 && place.0 <= self.top().0);
        let (place, value) = (self.bounds()[0].wrapping_add(place.position()), self.read(value));
        // SAFETY: the place holds a value.
        unsafe { ((*place).bits, (*place).tag) = (value.bits, value.tag) }
    }

    #[inline(always)]
    pub fn drop_above(self, last: Slot) {
        assert!(last.0 >= 0 && last.0 <= self.top().0);
        // SAFETY: it is no higher than it was.
        unsafe { self.set_top(self.bounds()[0].add(last.position() + 1)) }
    }

    /// Runs `body`, and drops what that left on the stack.
    #[inline(always)]
    pub fn scoped<R>(self, body: impl FnOnce() -> R) -> R {
        let (top, result) = (self.top(), body());
        self.drop_above(top);
        result
    }

    /// Makes the arguments of a native function exactly so many, before anything is pushed.
    #[inline(always)]
    pub fn arguments<const N: usize>(self) -> [Slot; N] {
        (self.len()..N).for_each(|_| _ = self.push_nil());
        self.drop_above(Slot(N as c_int));
        std::array::from_fn(|index| Slot(index as c_int + 1))
    }

    #[inline(always)]
    pub fn kind(self, slot: Slot) -> Kind {
        use Kind::*;
        [Nil, Bool, Userdata, Number, Text, Table, Function, Userdata]
            [usize::from(self.read(slot).tag & 15).min(7)]
    }

    #[inline(always)]
    pub fn is_nil(self, slot: Slot) -> bool {
        self.read(slot).tag & 15 == 0
    }

    #[inline(always)]
    pub fn is_true(self, slot: Slot) -> bool {
        !self.is_nil(slot) && self.read(slot).tag != FALSE
    }

    /// Only of a number that is an integer as it stands.
    #[inline(always)]
    pub fn integer(self, slot: Slot) -> Option<i64> {
        let value = self.read(slot);
        // SAFETY: the tag says so.
        if value.tag == INTEGER { Some(unsafe { value.bits.integer }) } else { None }
    }

    #[inline(always)]
    pub fn float(self, slot: Slot) -> Option<f64> {
        let value = self.read(slot);
        // SAFETY: the tag says so.
        if value.tag == FLOAT { Some(unsafe { value.bits.float }) } else { None }
    }

    #[inline(always)]
    pub fn bytes(self, slot: Slot) -> Option<&'a [u8]> {
        let value = Some(self.read(slot)).filter(|value| value.tag & 15 == SHORT_TEXT & 15)?;
        // SAFETY: it is a string, which never moves or changes.
        unsafe {
            let text = value.bits.object.cast::<WholeText>();
            let length =
                if value.tag == SHORT_TEXT { usize::from((*text).start.4) } else { (*text).long_length };
            Some(slice::from_raw_parts((&raw const (*text).bytes).cast(), length))
        }
    }

    #[inline(always)]
    fn carrier(self, slot: Slot) -> Option<*const Carrier> {
        let userdata = self.object::<Userdata>(slot, USERDATA)?;
        // SAFETY: all userdata has these two fields. `push_payload` makes all that has these values in them.
        unsafe {
            ((*userdata).3 == 2 && (*userdata).5.size == size_of::<Payload>())
                .then(|| &raw const (*userdata).5)
        }
    }

    #[inline(always)]
    pub fn payload(self, slot: Slot) -> Option<&'a Payload> {
        // SAFETY: userdata never moves.
        self.carrier(slot).map(|carrier| unsafe { &(*carrier).payload })
    }

    /// Value 1 or 2 of those that userdata of ours carries; nil for any other value.
    #[inline(always)]
    pub fn carried(self, userdata: Slot, nth: u8) -> Slot {
        // SAFETY: the userdata is on the stack.
        self.push(
            self.carrier(userdata).map_or(NIL, |carrier| unsafe { (*carrier).carried[usize::from(nth) - 1] }),
        )
    }

    /// `None` for anything but a table.
    #[inline(always)]
    pub fn extra(self, slot: Slot) -> Option<&'a Extra> {
        // SAFETY: `patch.h` puts one after each table, and a table never moves.
        self.object::<Table>(slot, TABLE).map(|table| unsafe { &*table.add(1).cast() })
    }

    /// Upvalue `nth`, from 1, of the native function that is running.
    #[inline(always)]
    pub fn own_upvalue(self, nth: u8) -> Slot {
        // SAFETY: it is a C closure, and has this upvalue.
        self.push(self.object::<Native>(Slot(0), NATIVE).map_or(NIL, |native| unsafe {
            assert!((1..=(*native).3).contains(&nth));
            *(&raw const (*native).5.1).cast::<Value>().add(usize::from(nth) - 1)
        }))
    }
}
