//! The one order of keys for `pairs`, `next` and saves: numbers ascending, strings by byte, false, true,
//! things and statuses by id, then tables and functions from the oldest.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Bound;

use mlua::ffi::lua_CFunction;
use mlua::{Lua, RegistryKey};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::script::fault::Result;
use crate::script::ffi::{Kind, Payload, Slot, Stack, native};
use crate::script::sandbox::Sandbox;

/// What a call, and looking at one key, count as, in instructions.
const CALL_COST: usize = 6;
const KEY_COST: usize = 5;
/// Up to this many keys, `next` looks at them all each time and needs to remember nothing.
const SMALL: usize = 16;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    /// The second part tells apart large integers that are the same float.
    Number(i64, i64),
    /// Its first bytes as a number, which mostly settles the order; the rest; and how many those first ones are.
    Text(u64, Cow<'a, [u8]>, u8),
    Bool(bool),
    Thing(u64),
    Status(u64),
    /// The library's functions have no serial number, but a name.
    Made(u64, Box<str>),
}

impl<'a> Key<'a> {
    #[inline]
    fn of(sandbox: &'a Sandbox, key: Slot) -> Self {
        let stack = sandbox.stack();
        match stack.kind(key) {
            Kind::Text => {
                let text = stack.bytes(key).unwrap_or_default();
                let (head, rest) = text.split_at(text.len().min(8));
                let number =
                    head.iter().zip((0..8).rev()).map(|(&byte, place)| u64::from(byte) << (8 * place));
                Self::Text(number.sum(), rest.into(), head.len() as u8)
            }
            Kind::Number => {
                // These bits sort as the number does. A key is never NaN, and `-0.0` is the integer 0.
                let number = stack.number(key).unwrap_or(0.0) + 0.0;
                let bits = number.to_bits() as i64;
                Self::Number(
                    if bits < 0 { bits ^ i64::MAX } else { bits },
                    stack.integer(key).unwrap_or(number as i64),
                )
            }
            Kind::Bool => Self::Bool(stack.is_true(key)),
            _ => Self::of_object(sandbox, key),
        }
    }

    fn of_object(sandbox: &Sandbox, key: Slot) -> Self {
        let stack = sandbox.stack();
        match (stack.payload(key), stack.serial(key)) {
            (Some(Payload::Thing(id)), _) => Self::Thing(id.get()),
            (Some(Payload::Status(status)), _) => Self::Status(status.id),
            (_, 0) => {
                let place =
                    sandbox.catalogues.find(stack, key).and_then(|(catalogue, entry)| catalogue.place(entry));
                Self::Made(
                    0,
                    place
                        .map_or_else(|| sandbox.describe(&sandbox.value(key)), |place| place.to_string())
                        .into(),
                )
            }
            (_, serial) => Self::Made(serial, Box::default()),
        }
    }

    fn cost(&self) -> usize {
        KEY_COST + if let Self::Text(_, rest, _) = self { rest.len() / 16 } else { 0 }
    }

    fn into_owned(self) -> Key<'static> {
        match self {
            Self::Text(head, rest, length) => Key::Text(head, rest.into_owned().into(), length),
            Self::Number(bits, whole) => Key::Number(bits, whole),
            Self::Bool(truth) => Key::Bool(truth),
            Self::Thing(id) => Key::Thing(id),
            Self::Status(id) => Key::Status(id),
            Self::Made(serial, name) => Key::Made(serial, name),
        }
    }
}

impl Sandbox {
    /// A list of the keys of `table` in order, and how many they are.
    fn push_keys(&self, table: Slot) -> Result<(Slot, i64)> {
        let (stack, mut keys, mut cost) = (self.stack(), SmallVec::<[(Key, i64); SMALL]>::new(), 0);
        let unsorted = stack.push_kept(&self.indexes.scratch);
        stack.each(table, |key, _| {
            keys.push((Key::of(self, key), keys.len() as i64 + 1));
            cost += keys[keys.len() - 1].0.cost();
            stack.put_at(unsorted, keys.len() as i64, key);
            Result::<()>::Ok(())
        })?;
        keys.sort_unstable();
        let sorted = stack.push_table(keys.len(), 0);
        for (place, (_, from)) in (1..).zip(&keys) {
            stack.get_at(unsorted, *from);
            stack.pop_into(sorted, place);
            stack.push_nil();
            stack.pop_into(unsorted, *from);
        }
        self.guard.charge(cost * (1 + keys.len().max(1).ilog2() as usize / 3))?;
        Ok((sorted, keys.len() as i64))
    }

    /// Shows each key and value of a table, in order and without metamethods.
    pub fn each_in_order(&self, table: Slot, mut visit: impl FnMut(Slot, Slot) -> Result<()>) -> Result<()> {
        let stack = self.stack();
        stack.scoped(|| {
            let (keys, count) = self.push_keys(table)?;
            (1..=count).try_for_each(|index| {
                stack.scoped(|| {
                    let key = stack.get_at(keys, index);
                    visit(key, stack.get(table, key))
                })
            })
        })
    }
}

pub(in crate::script) fn sorted_entries(
    sandbox: &Sandbox,
    table: &mlua::Table,
) -> Result<Vec<(mlua::Value, mlua::Value)>> {
    let mut entries = Vec::new();
    sandbox.with(table, |_, table| {
        sandbox.each_in_order(table, |key, value| {
            entries.push((sandbox.value(key), sandbox.value(value)));
            Ok(())
        })
    })?;
    sandbox.guard.charge(entries.len() * 4 * KEY_COST)?;
    Ok(entries)
}

/// `pairs` of a table that has no `__pairs`. Its first upvalue is `pairs` for one that has.
pub(super) fn pairs(sandbox: &Sandbox, stack: Stack) -> Result<usize> {
    let [table] = stack.arguments();
    if stack.kind(table) != Kind::Table {
        return Err(sandbox.bad_argument(table, "pairs", "table"));
    }
    sandbox.guard.charge(4 * CALL_COST)?;
    let custom = stack.metatable(table).map(|metatable| stack.get_field(metatable, "__pairs"));
    if let Some(custom) = custom.filter(|&custom| !stack.is_nil(custom)) {
        stack.push_copy(table);
        return sandbox.call_back(custom, 3).map(|_| 3);
    }
    let (keys, count) = sandbox.push_keys(table)?;
    stack.shrink(table, count as usize);
    stack.extra(keys).inspect(|keys| keys.border.set(0));
    push_pairs_step(stack, table, keys);
    stack.push_copy(table);
    stack.push_nil();
    Ok(3)
}

/// A static, so that it has one address.
static PAIRS_STEP: lua_CFunction = native(|sandbox, stack| {
    let (table, keys) = (stack.own_upvalue(1), stack.own_upvalue(2));
    // The list's `border` is the place that the loop has reached.
    let Some(reached) =
        stack.extra(keys).map(|keys| &keys.border).filter(|_| stack.kind(table) == Kind::Table)
    else {
        return Ok(0);
    };
    loop {
        sandbox.guard.charge(CALL_COST)?;
        let key = stack.get_at(keys, i64::from(reached.get()) + 1);
        if stack.is_nil(key) {
            return Ok(1);
        }
        reached.set(reached.get() + 1);
        if !stack.is_nil(stack.get(table, key)) {
            return Ok(2);
        }
        stack.drop_above(keys);
    }
});

pub(in crate::script) fn push_pairs_step(stack: Stack, table: Slot, keys: Slot) -> Slot {
    stack.push_function(PAIRS_STEP, &[table, keys])
}

pub(in crate::script) fn is_pairs_step(stack: Stack, value: Slot) -> bool {
    stack.is_function(value, PAIRS_STEP)
}

/// The keys of the large tables that `next` is at work on, so that each step need not look at them all.
pub(in crate::script) struct KeyIndexes {
    /// By address. A table has none until its second step. Each key has its place in `held`.
    by_table: RefCell<FxHashMap<usize, Option<BTreeMap<Key<'static>, i64>>>>,
    /// Those tables and their keys, as a list.
    held: RegistryKey,
    count: Cell<i64>,
    scratch: RegistryKey,
}

impl KeyIndexes {
    pub fn new(lua: &Lua) -> Result<Self> {
        let table = || lua.create_registry_value(lua.create_table()?);
        Ok(Self { by_table: RefCell::default(), held: table()?, count: Cell::new(0), scratch: table()? })
    }

    fn hold(&self, stack: Stack, value: Slot) -> i64 {
        self.count.set(self.count.get() + 1);
        stack.scoped(|| stack.put_at(stack.push_kept(&self.held), self.count.get(), value));
        self.count.get()
    }

    pub fn add(&self, sandbox: &Sandbox, table: Slot, key: Slot) -> Result<()> {
        let (stack, rank) = (sandbox.stack(), Key::of(sandbox, key).into_owned());
        let cost = 4 * rank.cost();
        if let Some(Some(index)) = self.by_table.borrow_mut().get_mut(&stack.address(table)) {
            index.entry(rank).or_insert_with(|| self.hold(stack, key));
        }
        sandbox.guard.charge(cost)
    }

    /// No index outlasts a hook, so none needs saving.
    #[inline]
    pub fn clear(&self, stack: Stack) {
        if self.count.get() > 0 {
            self.by_table.take();
            stack.scoped(|| {
                let held = stack.push_kept(&self.held);
                for index in 1..=self.count.take() {
                    stack.scoped(|| {
                        stack.extra(stack.get_at(held, index)).inspect(|extra| extra.set_indexed(false))
                    });
                    stack.push_nil();
                    stack.pop_into(held, index);
                }
            });
        }
    }
}

pub(super) fn next(sandbox: &Sandbox, stack: Stack) -> Result<usize> {
    let ([table, after], indexes) = (stack.arguments(), &sandbox.indexes);
    let extra = stack.extra(table).ok_or_else(|| sandbox.bad_argument(table, "next", "table"))?;
    let (floor, found) = ((!stack.is_nil(after)).then(|| Key::of(sandbox, after)), stack.push_nil());
    sandbox.guard.charge(2 * CALL_COST + floor.as_ref().map_or(0, Key::cost))?;
    let mut by_table = indexes.by_table.borrow_mut();
    let Some(index) = by_table.get_mut(&stack.address(table)) else {
        let (mut least, mut count, mut cost) = (None, 0, 0);
        stack.each(table, |key, _| {
            let rank = Key::of(sandbox, key);
            (count, cost) = (count + 1, cost + rank.cost());
            if Some(&rank) > floor.as_ref() && least.as_ref().is_none_or(|least| rank < *least) {
                stack.set(found, key);
                least = Some(rank);
            }
            Result::<()>::Ok(())
        })?;
        stack.shrink(table, count);
        if count > SMALL {
            by_table.insert(stack.address(table), None);
            indexes.hold(stack, table);
        }
        return sandbox.guard.charge(cost).map(|()| entry(stack, table, found));
    };
    if index.is_none() {
        extra.set_indexed(true);
        let mut keys = Vec::new();
        sandbox.each_in_order(table, |key, _| {
            keys.push((Key::of(sandbox, key).into_owned(), indexes.hold(stack, key)));
            Ok(())
        })?;
        sandbox.guard.charge(keys.len() * 4 * KEY_COST)?;
        *index = Some(keys.into_iter().collect());
    }
    let (index, floor) = (
        index.get_or_insert_default(),
        floor.map_or(Bound::Unbounded, |floor| Bound::Excluded(floor.into_owned())),
    );
    while let Some((rank, &place)) = index.range((floor.as_ref(), Bound::Unbounded)).next() {
        sandbox.guard.charge(2 * KEY_COST)?;
        stack.scoped(|| stack.set(found, stack.push_kept_at(&indexes.held, place)));
        if !stack.is_nil(stack.get(table, found)) {
            return Ok(2);
        }
        stack.drop_above(found);
        _ = if floor == Bound::Unbounded { index.pop_first() } else { index.remove_entry(&rank.clone()) };
    }
    Ok(entry(stack, table, stack.push_nil()))
}

/// `key` is on top.
fn entry(stack: Stack, table: Slot, key: Slot) -> usize {
    if stack.is_nil(key) {
        return 1;
    }
    stack.get(table, key);
    2
}
