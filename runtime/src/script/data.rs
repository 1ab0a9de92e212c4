//! Between Lua's values and the plain data of options, `params` and `data`.

use std::cell::RefCell;

use mlua::{Lua, RegistryKey};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::fault::Result;
use super::ffi::{Kind, Slot, Stack, Watch};
use super::handles::weak_table;
use super::sandbox::Sandbox;
use crate::base::{Name, Value as Data, limits};

/// A long string counts as one value for each this many bytes.
const BYTES_A_VALUE: usize = 256;
/// What converting one value counts as, in instructions.
const VALUE_COST: usize = 10;
const NAMES_KEPT: usize = 4096;

/// How many of [`limits::STATE_VALUES`] a string takes beyond the one that every value does.
pub(super) fn extra_weight(stack: Stack, slot: Slot) -> usize {
    stack.bytes(slot).map_or(0, |text| text.len() / BYTES_A_VALUE)
}

/// What has been converted before.
pub(super) struct Conversions {
    /// By the address of a string, which `strings` keeps alive.
    names: RefCell<FxHashMap<usize, Name>>,
    strings: RegistryKey,
    /// Read-only tables by the address of their data, and that data by table, which keeps the address taken.
    tables: RegistryKey,
    data: mlua::Table,
}

impl Conversions {
    pub fn new(lua: &Lua) -> Result<Self> {
        let (strings, tables) = (lua.create_registry_value(lua.create_table()?)?, weak_table(lua, "v")?);
        Ok(Self {
            names: RefCell::default(),
            strings,
            tables: lua.create_registry_value(tables)?,
            data: weak_table(lua, "k")?,
        })
    }
}

impl Sandbox {
    /// A copy that Lua may change.
    #[inline]
    pub fn push_data(&self, data: &Data) -> Result<Slot> {
        let stack = self.stack();
        Ok(match data {
            Data::Nil => stack.push_nil(),
            Data::Bool(truth) => stack.push_bool(*truth),
            Data::Int(number) => stack.push_integer(*number),
            Data::Float(number) => stack.push_number(*number),
            Data::Text(text) => stack.push_text(text.as_bytes()),
            Data::Thing(id) => self.handles.thing(stack, *id),
            Data::List(_) | Data::Table(_) => self.push_table(data, &|value| {
                self.guard.charge(VALUE_COST)?;
                self.push_data(value)
            })?,
        })
    }

    fn push_table(&self, data: &Data, push: &dyn Fn(&Data) -> Result<Slot>) -> Result<Slot> {
        let (stack, items) = (self.stack(), if let Data::List(items) = data { &items[..] } else { &[] });
        let table = stack.push_table(items.len(), data.entries().len());
        for (index, item) in (1..).zip(items) {
            push(item)?;
            stack.pop_into(table, index);
        }
        for (key, value) in data.entries() {
            let is_key =
                stack.scoped(|| Result::<_>::Ok(stack.put(table, self.push_data(key)?, push(value)?)))?;
            is_key.then_some(()).ok_or("a key of a table cannot be nil or NaN")?;
        }
        Ok(table)
    }

    /// `data` as `params`: read-only all the way down, and made only once for all who share it.
    pub fn push_read_only(&self, data: &Data) -> Result<Slot> {
        let (stack, address) = match data {
            Data::List(items) => (self.stack(), items.as_ptr().addr() as i64),
            Data::Table(entries) => (self.stack(), entries.as_ptr().addr() as i64),
            scalar => return self.push_data(scalar),
        };
        let table = stack.push_kept_at(&self.conversions.tables, address);
        stack.scoped(|| {
            if stack.is_nil(table) {
                stack.set(table, self.push_table(data, &|value| self.push_read_only(value))?);
                stack.extra(table).inspect(|extra| extra.set_watch(Watch::Params));
                stack.put_at(stack.push_kept(&self.conversions.tables), address, table);
                self.conversions
                    .data
                    .raw_set(self.value(table), self.lua.create_any_userdata(data.clone())?)?;
            }
            Ok(table)
        })
    }

    /// As [`data`](Self::data), for where a string is a name: its accents are composed, as TOML's are.
    #[inline]
    pub fn name(&self, slot: Slot) -> Result<Data> {
        let stack = self.stack();
        let Some(bytes) = stack.bytes(slot).filter(|bytes| bytes.len() <= limits::NAME_BYTES) else {
            return self.data(slot);
        };
        let known = self.conversions.names.borrow().get(&bytes.as_ptr().addr()).cloned();
        known.map_or_else(|| self.learn_name(slot, bytes), Ok).map(Data::Text)
    }

    #[cold]
    fn learn_name(&self, slot: Slot, bytes: &[u8]) -> Result<Name> {
        let (stack, mut names) = (self.stack(), self.conversions.names.borrow_mut());
        let name = Name::from(text(bytes)?.nfc().collect::<String>());
        if names.len() == NAMES_KEPT {
            names.clear();
        }
        names.insert(bytes.as_ptr().addr(), name.clone());
        stack.scoped(|| stack.put_at(stack.push_kept(&self.conversions.strings), names.len() as i64, slot));
        Ok(name)
    }

    #[inline]
    pub fn data(&self, slot: Slot) -> Result<Data> {
        let stack = self.stack();
        match stack.kind(slot) {
            Kind::Nil => Ok(Data::Nil),
            Kind::Number => Ok(stack.integer(slot).map_or_else(|| stack.number(slot).into(), Data::Int)),
            _ => self.convert(slot, 0, &mut 0),
        }
    }

    fn convert(&self, slot: Slot, depth: usize, size: &mut usize) -> Result<Data> {
        let stack = self.stack();
        let weight = 1 + extra_weight(stack, slot);
        *size += weight;
        if *size > limits::STATE_VALUES {
            return Err(format!("this is too much data: the limit is {} values", limits::STATE_VALUES).into());
        }
        self.guard.charge(weight * VALUE_COST)?;
        Ok(match stack.kind(slot) {
            Kind::Nil | Kind::Number => self.data(slot)?,
            Kind::Bool => Data::Bool(stack.is_true(slot)),
            Kind::Text => text(stack.bytes(slot).unwrap_or_default())?.into(),
            Kind::Table => self.convert_table(slot, depth, size)?,
            Kind::Function | Kind::Userdata => Data::Thing(stack.thing(slot).ok_or_else(|| {
                format!(
                    "only booleans, numbers, strings, things and tables of them fit here, not {}",
                    self.kind_at(slot)
                )
            })?),
        })
    }

    fn convert_table(&self, table: Slot, depth: usize, size: &mut usize) -> Result<Data> {
        if depth == limits::DATA_DEPTH {
            return Err(format!("this table contains itself, or is nested more than {depth} deep").into());
        }
        let (stack, mut entries) = (self.stack(), Vec::new());
        self.each_in_order(table, |key, value| {
            if stack.kind(key) == Kind::Table {
                return Err("a key here is a number, a string, a boolean or a thing, not a table".into());
            }
            *size += extra_weight(stack, key);
            entries.push((self.data(key)?, self.convert(value, depth + 1, size)?));
            Ok(())
        })?;
        let is_list = !entries.is_empty() && (1..).zip(&entries).all(|(at, (key, _))| *key == Data::Int(at));
        Ok(if is_list {
            Data::list(entries.into_iter().map(|(_, item)| item))
        } else {
            Data::Table(entries.into())
        })
    }
}

fn text(bytes: &[u8]) -> Result<&str> {
    Ok(str::from_utf8(bytes).map_err(|_| "this string is not UTF-8 text")?)
}
