use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::base::{Name, Value};

/// A value that knows where each of its parts was written. TOML, Lua's tables and Tiled's properties all become one.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub value: Value,
    pub span: Range<usize>,
    parts: Parts,
}

#[derive(Clone, Debug)]
enum Parts {
    None,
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
            Value::List(items) => Parts::Items(items.iter().map(|item| Self::of(item, span)).collect()),
            Value::Table(entries) => {
                entries.iter().map(field).collect::<Option<_>>().map_or(Parts::None, Parts::Fields)
            }
            _ => Parts::None,
        };
        Self { value: value.clone(), span: span.clone(), parts }
    }

    pub fn table(fields: Vec<Field>, span: Range<usize>) -> Self {
        let value = Value::table(fields.iter().map(|field| (field.key.clone(), field.node.value.clone())));
        Self { value, span, parts: Parts::Fields(fields.into()) }
    }

    pub fn from_toml_table(table: DeTable<'_>, span: Range<usize>) -> Self {
        let fields = table.into_iter().map(|(key, value)| Field {
            key_span: key.span(),
            key: (**key.get_ref()).into(),
            node: Self::from_toml(value),
        });
        Self::table(fields.collect(), span)
    }

    pub fn from_toml(value: Spanned<DeValue<'_>>) -> Self {
        let span = value.span();
        let float = |digits: &str| Value::Float(digits.parse().unwrap_or(f64::INFINITY));
        let value = match value.into_inner() {
            DeValue::Table(table) => return Self::from_toml_table(table, span),
            DeValue::Array(items) => {
                let items: Box<[Node]> = items.into_iter().map(Self::from_toml).collect();
                let value = Value::list(items.iter().map(|item| item.value.clone()));
                return Self { value, span, parts: Parts::Items(items) };
            }
            DeValue::String(text) => (*text).into(),
            DeValue::Integer(n) => {
                i64::from_str_radix(n.as_str(), n.radix()).map_or_else(|_| float(n.as_str()), Value::Int)
            }
            DeValue::Float(n) => float(n.as_str()),
            DeValue::Boolean(flag) => flag.into(),
            DeValue::Datetime(date) => date.to_string().into(),
        };
        Self { value, span, parts: Parts::None }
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
        Self::table(
            self.fields().iter().filter(|field| keep(&field.key)).cloned().collect(),
            self.span.clone(),
        )
    }
}
