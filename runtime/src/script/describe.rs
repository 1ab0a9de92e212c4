//! Any Lua value as text for a person: short, the same in every run, and with no script run to get it.

use mlua::{Table, Value};

use super::fault::shortened;
use super::ffi::{Payload, Slot};
use super::library::{sorted_entries, type_name};
use super::sandbox::Sandbox;
use crate::base::{Value as Data, is_lua_word};

const DEEPEST: usize = 4;
const MOST_VALUES: usize = 60;
const LONGEST_STRING: usize = 500;

impl Sandbox {
    pub fn describe(&self, value: &Value) -> String {
        self.describe_within(value, 0, &mut { MOST_VALUES })
    }

    /// A key as a message names it, between backticks.
    pub fn key_text(&self, key: &Value) -> String {
        key.as_string()
            .map_or_else(|| self.describe(key), |word| shortened(&word.to_string_lossy(), LONGEST_STRING))
    }

    /// "a function", "a thing", "nil"
    pub fn kind_at(&self, slot: Slot) -> String {
        match (self.value(slot), self.stack().payload(slot)) {
            (Value::Nil, _) => "nil".into(),
            (_, Some(Payload::Thing(_))) => "a thing".into(),
            (_, Some(Payload::Status(_))) => "a status".into(),
            (given, Some(Payload::Given(_))) => format!("`{}`", self.describe(&given)),
            (other, None) => format!("a {}", type_name(&other)),
        }
    }

    fn describe_within(&self, value: &Value, depth: usize, room: &mut usize) -> String {
        match value {
            Value::String(text) => Data::from(shortened(&text.to_string_lossy(), LONGEST_STRING)).to_string(),
            Value::Number(number) => Data::Float(*number).to_string(),
            Value::Table(table) if depth < DEEPEST => self.describe_table(table, depth, room),
            Value::Table(_) => "{ ... }".into(),
            Value::UserData(_) => self
                .with(value, |stack, slot| stack.payload(slot).map(|held| self.show(held)))
                .unwrap_or_default(),
            Value::Nil | Value::Boolean(_) | Value::Integer(_) => {
                value.to_string().unwrap_or_else(|_| type_name(value).into())
            }
            other => type_name(other).into(),
        }
    }

    fn describe_table(&self, table: &Table, depth: usize, room: &mut usize) -> String {
        let Ok(entries) = sorted_entries(self, table) else {
            return "{ ... }".into();
        };
        let mut parts = Vec::new();
        for (at, (key, value)) in (1..).zip(&entries) {
            let Some(less) = room.checked_sub(1) else {
                parts.push("...".into());
                break;
            };
            *room = less;
            let value = self.describe_within(value, depth + 1, room);
            parts.push(match key.as_string().map(|word| word.to_string_lossy()) {
                Some(word) if is_lua_word(&word) => format!("{word} = {value}"),
                _ if key.as_integer() == Some(at) => value,
                _ => format!("[{}] = {value}", self.describe_within(key, depth + 1, room)),
            });
        }
        if parts.is_empty() { "{}".into() } else { format!("{{ {} }}", parts.join(", ")) }
    }
}
