//! Between Lua's values and the plain data of options, `params` and `data`.

use mlua::{Table, Value};

use super::fault::Result;
use super::handles::as_thing;
use super::library::sorted_entries;
use super::proxy::Proxy;
use super::sandbox::Sandbox;
use crate::base::{ThingId, Value as Data, limits};

/// A long string counts as one value for each this many bytes.
const BYTES_A_VALUE: usize = 256;
/// What converting one value counts as, in instructions.
const VALUE_COST: usize = 5;

/// How many of [`limits::STATE_VALUES`] a string takes beyond the one that every value does.
pub(super) fn extra_weight(value: &Value) -> usize {
    value.as_string().map_or(0, |text| text.as_bytes().len() / BYTES_A_VALUE)
}

impl Sandbox {
    pub fn thing(&self, id: impl Into<Option<ThingId>>) -> Result<Value> {
        id.into().map_or(Ok(Value::Nil), |id| self.handles.thing(&self.lua, id).map(Value::UserData))
    }

    pub fn text(&self, text: &str) -> Result<Value> {
        Ok(Value::String(self.lua.create_string(text)?))
    }

    /// A copy that Lua may change.
    pub fn to_lua(&self, data: &Data) -> Result<Value> {
        Ok(match data {
            Data::Nil => Value::Nil,
            Data::Bool(truth) => Value::Boolean(*truth),
            Data::Int(number) => Value::Integer(*number),
            Data::Float(number) => Value::Number(*number),
            Data::Text(text) => self.text(text)?,
            Data::Thing(id) => self.thing(*id)?,
            Data::List(_) | Data::Table(_) => Value::Table(self.table_of(data, &|value| {
                self.guard.charge(VALUE_COST)?;
                self.to_lua(value)
            })?),
        })
    }

    pub fn table_of(&self, data: &Data, convert: &dyn Fn(&Data) -> Result<Value>) -> Result<Table> {
        let items = if let Data::List(items) = data { &items[..] } else { &[] };
        let table = self.lua.create_table_with_capacity(items.len(), data.entries().len())?;
        for (index, item) in items.iter().enumerate() {
            table.raw_set(index + 1, convert(item)?)?;
        }
        for (key, value) in data.entries() {
            table.raw_set(self.to_lua(key)?, convert(value)?)?;
        }
        Ok(table)
    }

    pub fn to_data(&self, value: &Value) -> Result<Data> {
        self.convert(value, 0, &mut 0)
    }

    fn convert(&self, value: &Value, depth: usize, size: &mut usize) -> Result<Data> {
        let weight = 1 + extra_weight(value);
        *size += weight;
        if *size > limits::STATE_VALUES {
            return Err(format!("this is too much data: the limit is {} values", limits::STATE_VALUES).into());
        }
        self.guard.charge(weight * VALUE_COST)?;
        Ok(match value {
            Value::Nil => Data::Nil,
            Value::Boolean(truth) => Data::Bool(*truth),
            Value::Integer(number) => Data::Int(*number),
            Value::Number(number) => Data::Float(*number),
            Value::String(text) => (*text.to_str().map_err(|_| "this string is not UTF-8 text")?).into(),
            Value::Table(table) => self.convert_table(table, depth, size)?,
            other => Data::Thing(as_thing(other).ok_or_else(|| {
                format!(
                    "only booleans, numbers, strings, things and tables of them fit here, not {}",
                    self.kind_of(other)
                )
            })?),
        })
    }

    fn convert_table(&self, table: &Table, depth: usize, size: &mut usize) -> Result<Data> {
        if depth == limits::DATA_DEPTH {
            return Err(format!("this table contains itself, or is nested more than {depth} deep").into());
        }
        let values = Proxy::of(table)?.map_or_else(|| table.clone(), |proxy| proxy.values);
        let entries = sorted_entries(self, &values)?;
        let is_list =
            !entries.is_empty() && (1..).zip(&entries).all(|(at, (key, _))| key.as_integer() == Some(at));
        let entries = entries.iter();
        Ok(if is_list {
            Data::List(entries.map(|(_, item)| self.convert(item, depth + 1, size)).collect::<Result<_>>()?)
        } else {
            let pair = |(key, value): &(Value, Value)| {
                *size += extra_weight(key);
                Ok((self.to_data(key)?, self.convert(value, depth + 1, size)?))
            };
            Data::Table(entries.map(pair).collect::<Result<_>>()?)
        })
    }
}
