use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Name, ThingId, Vec2};

/// Plain data as TOML and Lua hold it: `params`, a signal's `data`, a placement's keys.
///
/// It displays as Lua. Clones share their tables.
///
/// ```
/// use trapline::Value;
///
/// let data = Value::table([("strength", 0.5)]);
/// assert_eq!(data.get("strength").as_f64(), Some(0.5));
/// assert_eq!(data.to_string(), "{ strength = 0.5 }");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// No value.
    #[default]
    Nil,
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any other number.
    Float(f64),
    /// A string.
    Text(Name),
    /// A thing.
    Thing(ThingId),
    /// A table whose keys are 1, 2, 3 and so on.
    List(Arc<[Value]>),
    /// Any other table, as keys and values in the order of Lua's `pairs`. Build one with [`Value::table`].
    Table(Arc<[(Value, Value)]>),
}

impl Value {
    /// A table of these keys and values. As in Lua, the last value of a key counts, and nil is none.
    pub fn table<K: Into<Value>, V: Into<Value>>(entries: impl IntoIterator<Item = (K, V)>) -> Self {
        let mut entries: Vec<(Value, Value)> =
            entries.into_iter().map(|(k, v)| (k.into(), v.into())).collect();
        entries.reverse();
        entries.sort_by(|a, b| a.0.key_order(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        entries.retain(|(_, value)| !value.is_nil());
        Self::Table(entries.into())
    }

    /// A list of these values.
    pub fn list<V: Into<Value>>(items: impl IntoIterator<Item = V>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// A table's value under `key`; nil if it has none, or is no table.
    pub fn get(&self, key: &str) -> &Value {
        static NIL: Value = Value::Nil;
        self.entries().iter().find(|(k, _)| k.as_str() == Some(key)).map_or(&NIL, |(_, value)| value)
    }

    /// Whether it is [`Value::Nil`].
    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    /// The boolean.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(truth) = self { Some(*truth) } else { None }
    }

    /// The number, whole or not.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(n) => Some(n as f64),
            Self::Float(n) => Some(n),
            _ => None,
        }
    }

    /// A duration in seconds, from a number or from text such as `"250ms"`.
    pub fn as_seconds(&self) -> Option<f64> {
        self.as_f64().or_else(|| super::time::parse(self.as_str()?).ok().map(super::time::seconds))
    }

    /// The string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The thing.
    pub fn as_thing(&self) -> Option<ThingId> {
        if let Self::Thing(id) = self { Some(*id) } else { None }
    }

    /// A number as Lua should see it: whole ones are integers.
    pub(crate) fn number(n: f64) -> Self {
        if n.fract() == 0.0 && n.abs() < 9e15 { Self::Int(n as i64) } else { Self::Float(n) }
    }

    pub(crate) fn entries(&self) -> &[(Value, Value)] {
        if let Self::Table(entries) = self { entries } else { &[] }
    }

    /// This table with the keys of `over` laid on it. Tables merge; all else is replaced.
    pub(crate) fn merged(&self, over: &Value) -> Value {
        match (self, over) {
            (_, Self::Nil) => self.clone(),
            (Self::Table(_), Self::Table(top)) => {
                let mut entries = self.entries().to_vec();
                for (key, value) in top.iter() {
                    match entries.binary_search_by(|(k, _)| k.key_order(key)) {
                        Ok(at) => entries[at].1 = entries[at].1.merged(value),
                        Err(at) => entries.insert(at, (key.clone(), value.clone())),
                    }
                }
                Self::Table(entries.into())
            }
            _ => over.clone(),
        }
    }

    /// The order of `pairs`: numbers, strings, false, true, things.
    pub(crate) fn key_order(&self, other: &Value) -> Ordering {
        let rank = |value: &Value| match value {
            Self::Int(_) | Self::Float(_) => 0,
            Self::Text(_) => 1,
            Self::Bool(_) => 2,
            Self::Thing(_) => 3,
            _ => 4,
        };
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Thing(a), Self::Thing(b)) => a.cmp(b),
            _ => match (self.as_f64(), other.as_f64()) {
                (Some(a), Some(b)) => a.total_cmp(&b),
                _ => rank(self).cmp(&rank(other)),
            },
        }
    }

    /// Roughly the bytes that it holds, the same on every machine.
    pub(crate) fn weight(&self) -> usize {
        24 + match self {
            Self::Text(text) => text.len(),
            Self::List(items) => items.iter().map(Self::weight).sum(),
            _ => self.entries().iter().map(|(key, value)| key.weight() + value.weight()).sum(),
        }
    }

    pub(crate) fn visit_things(&self, visit: &mut impl FnMut(ThingId)) {
        match self {
            Self::Thing(id) => visit(*id),
            Self::List(items) => items.iter().for_each(|item| item.visit_things(visit)),
            _ => self.entries().iter().flat_map(|(k, v)| [k, v]).for_each(|part| part.visit_things(visit)),
        }
    }

    /// One line of JSON, with each thing as its id.
    pub fn to_json(&self) -> String {
        self.json().to_string()
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        match self {
            Self::Nil => serde_json::Value::Null,
            Self::Bool(b) => (*b).into(),
            Self::Int(n) => (*n).into(),
            Self::Float(n) => (*n).into(),
            Self::Text(text) => text.as_str().into(),
            Self::Thing(id) => id.0.into(),
            Self::List(items) => items.iter().map(Self::json).collect(),
            Self::Table(entries) => {
                let key = |key: &Value| key.as_str().map_or_else(|| key.to_json(), str::to_owned);
                entries.iter().map(|(k, v)| (key(k), v.json())).collect()
            }
        }
    }

    /// Writes it as Lua, with `thing` saying how each thing is written.
    pub(crate) fn to_lua(&self, thing: &impl Fn(ThingId) -> String) -> String {
        let braced = |parts: Vec<String>| {
            if parts.is_empty() { "{}".into() } else { format!("{{ {} }}", parts.join(", ")) }
        };
        match self {
            Self::Nil => "nil".into(),
            Self::Bool(b) => b.to_string(),
            Self::Int(n) => n.to_string(),
            Self::Float(n) => format!("{n:?}"),
            Self::Text(text) => lua_string(text),
            Self::Thing(id) => thing(*id),
            Self::List(items) => braced(items.iter().map(|item| item.to_lua(thing)).collect()),
            Self::Table(entries) => braced(
                entries
                    .iter()
                    .map(|(key, value)| match key.as_str() {
                        Some(word) if is_lua_word(word) => format!("{word} = {}", value.to_lua(thing)),
                        _ => format!("[{}] = {}", key.to_lua(thing), value.to_lua(thing)),
                    })
                    .collect(),
            ),
        }
    }
}

fn lua_string(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' | '\n' | '\t' => c.escape_default().to_string(),
        c if c.is_control() => c.escape_unicode().to_string(),
        c => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// Whether `word` can stand bare in Lua, as a key or a variable.
pub(crate) fn is_lua_word(word: &str) -> bool {
    const KEYWORDS: &str = "and break do else elseif end false for function goto if in local nil not or repeat return then true until while";
    word.starts_with(|c: char| !c.is_ascii_digit())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !KEYWORDS.split(' ').any(|keyword| keyword == word)
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_lua(&|id| id.to_string()))
    }
}

macro_rules! value_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Bool, i32 => Int, u32 => Int, i64 => Int, f64 => Float, ThingId => Thing);
value_from!(&str => Text, String => Text, Name => Text);

/// A point, as the list `{ x, y }`.
impl From<Vec2> for Value {
    fn from(point: Vec2) -> Self {
        Self::list([point.x, point.y])
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}
