use std::ops::Range;

use rustc_hash::FxHashMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Literal, Spelt};
use crate::base::{Name, Value};

/// A value that knows where each of its parts was written. TOML, Lua's tables and Tiled's properties all become one.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub span: Range<usize>,
    pub parts: Parts,
}

#[derive(Clone, Debug)]
pub(super) enum Parts {
    /// A scalar, or a table whose keys are not all text.
    Whole(Value),
    Items(Box<[Node]>),
    /// In the order written.
    Fields(Box<[Field]>),
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub key: Name,
    pub key_span: Range<usize>,
    pub node: Node,
}

/// Turns the parser's tree into nodes. A file repeats few words many times, so each is kept once.
#[derive(Default)]
pub(super) struct FromToml<'a>(FxHashMap<&'a str, Name>);

impl<'a> FromToml<'a> {
    pub fn table(&mut self, table: &'a DeTable<'_>, span: Range<usize>) -> Node {
        let mut fields = Vec::with_capacity(table.len());
        for (key, value) in table {
            fields.push(Field {
                key: self.word(key.get_ref()),
                key_span: key.span(),
                node: self.value(value),
            });
        }
        Node { span, parts: Parts::Fields(fields.into()) }
    }

    pub fn value(&mut self, value: &'a Spanned<DeValue<'_>>) -> Node {
        let span = value.span();
        let float = |digits: &str| Value::Float(digits.parse().unwrap_or(f64::INFINITY));
        let scalar = match value.get_ref() {
            DeValue::Table(table) => return self.table(table, span),
            DeValue::Array(items) => {
                return Node {
                    span,
                    parts: Parts::Items(items.iter().map(|item| self.value(item)).collect()),
                };
            }
            DeValue::String(text) => self.word(text).into(),
            DeValue::Integer(n) => {
                i64::from_str_radix(n.as_str(), n.radix()).map_or_else(|_| float(n.as_str()), Value::Int)
            }
            DeValue::Float(n) => float(n.as_str()),
            DeValue::Boolean(flag) => (*flag).into(),
            DeValue::Datetime(date) => date.to_string().into(),
        };
        Node { span, parts: Parts::Whole(scalar) }
    }

    fn word(&mut self, text: &'a str) -> Name {
        self.0.entry(text).or_insert_with(|| text.into()).clone()
    }
}

impl Node {
    /// `value`, with every part of it said to be at `span`.
    pub fn of(value: &Value, span: &Range<usize>) -> Self {
        let field = |(key, value): &(Value, Value)| match key {
            Value::Text(key) => {
                Some(Field { key: key.clone(), key_span: span.clone(), node: Self::of(value, span) })
            }
            _ => None,
        };
        let parts = match value {
            Value::List(items) => Some(Parts::Items(items.iter().map(|item| Self::of(item, span)).collect())),
            Value::Table(entries) => entries.iter().map(field).collect::<Option<_>>().map(Parts::Fields),
            _ => None,
        };
        Self { span: span.clone(), parts: parts.unwrap_or_else(|| Parts::Whole(value.clone())) }
    }

    /// What a script has written out.
    pub fn of_literal(Literal { span, value }: &Literal) -> Self {
        let field = |(key, key_span, value): &(Name, Range<usize>, Literal)| Field {
            key: key.clone(),
            key_span: key_span.clone(),
            node: Self::of_literal(value),
        };
        let parts = match value {
            Spelt::Nameless => Parts::Whole(Value::Nil),
            Spelt::Text(text) => Parts::Whole(text.clone().into()),
            Spelt::List(items) => Parts::Items(items.iter().map(Self::of_literal).collect()),
            Spelt::Table(fields) => Parts::Fields(fields.iter().map(field).collect()),
        };
        Self { span: span.clone(), parts }
    }

    /// A copy without the places. It costs all that is inside.
    pub fn value(&self) -> Value {
        match &self.parts {
            Parts::Whole(value) => value.clone(),
            Parts::Items(items) => Value::list(items.iter().map(Self::value)),
            Parts::Fields(fields) => {
                Value::table(fields.iter().map(|field| (field.key.clone(), field.node.value())))
            }
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Parts::Whole(value) = &self.parts { value.as_str() } else { None }
    }

    pub fn as_f64(&self) -> Option<f64> {
        if let Parts::Whole(value) = &self.parts { value.as_f64() } else { None }
    }

    /// Whether it is a table, with whatever keys, and not a list.
    pub fn is_table(&self) -> bool {
        matches!(self.parts, Parts::Fields(_) | Parts::Whole(Value::Table(_)))
    }

    /// Its keys, if it is a table. Lua cannot tell an empty list from an empty table.
    pub fn as_table(&self) -> Option<&[Field]> {
        match &self.parts {
            Parts::Fields(fields) => Some(fields),
            Parts::Items(items) if items.is_empty() => Some(&[]),
            _ => None,
        }
    }

    pub fn fields(&self) -> &[Field] {
        self.as_table().unwrap_or_default()
    }

    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields().iter().find(|field| field.key == key)
    }

    /// Its items. One value where a list is meant is a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.parts {
            Parts::Items(items) => items,
            Parts::Fields(fields) if fields.is_empty() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The values directly inside it.
    pub fn children(&self) -> impl Iterator<Item = &Node> {
        let items: &[Node] = if let Parts::Items(items) = &self.parts { items } else { &[] };
        items.iter().chain(self.fields().iter().map(|field| &field.node))
    }

    /// This table with only the keys that `keep` accepts.
    pub fn only(&self, keep: impl Fn(&str) -> bool) -> Self {
        let kept = self.fields().iter().filter(|field| keep(&field.key)).cloned();
        Self { span: self.span.clone(), parts: Parts::Fields(kept.collect()) }
    }
}
