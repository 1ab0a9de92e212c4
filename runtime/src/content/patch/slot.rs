//! A value while it is being changed, which knows who changed each part of it last.

use std::collections::BTreeMap;
use std::ops::Range;

use super::forms;
use super::merge::OPERATORS;
use crate::base::{Name, Value};
use crate::content::index::Definition;
use crate::content::node::{Field, Node, Parts};
use crate::content::paths;
use crate::content::source::Joined;
use crate::vocabulary::Form;

/// Its spans are those of the [`Joined`] files.
#[derive(Clone)]
pub(super) struct Slot {
    pub key_span: Range<usize>,
    pub span: Range<usize>,
    pub body: Body,
    /// The key of the last patch that gave it a value outright.
    pub overwritten: Option<Range<usize>>,
    /// It is the value of a `--set`, which takes the place of just what its path names.
    pub is_setting: bool,
}

#[derive(Clone)]
pub(super) enum Body {
    Whole(Value),
    Items(Vec<Slot>),
    Fields(BTreeMap<Name, Slot>),
}

impl Slot {
    pub fn of(written: &Definition, joined: &Joined) -> Self {
        Self::of_node(written.table(), &written.key_span, joined.offset(&written.source), false)
    }

    pub fn of_patch(patch: &Definition, joined: &Joined) -> Self {
        let offset = joined.offset(&patch.source);
        let mut table = Self::of_node(patch.table(), &patch.key_span, offset, true);
        if paths::setting_number(&patch.source.file).is_some() {
            table.mark_settings(joined);
        }
        table
    }

    /// A value that stands in no file.
    pub fn of_value(value: &Value) -> Self {
        Self::of_node(&Node::of(value, &(0..0)), &(0..0), 0, false)
    }

    /// `value`, said to be where `place` is.
    pub fn beside(place: &Self, value: &Value) -> Self {
        Self {
            key_span: place.key_span.clone(),
            ..Self::of_node(&Node::of(value, &place.span), &place.span, 0, false)
        }
    }

    fn of_node(node: &Node, key_span: &Range<usize>, offset: usize, is_patch: bool) -> Self {
        let inner = |node, key_span| Self::of_node(node, key_span, offset, is_patch);
        let body = match &node.parts {
            Parts::Whole(value) => Body::Whole(value.clone()),
            Parts::Items(items) => Body::Items(items.iter().map(|item| inner(item, key_span)).collect()),
            Parts::Fields(fields) => {
                let mut slots = BTreeMap::new();
                slots.extend(fields.iter().map(|it| (it.key.clone(), inner(&it.node, &it.key_span))));
                Body::Fields(slots)
            }
        };
        let [key_span, span] = [key_span, &node.span].map(|span| span.start + offset..span.end + offset);
        Self { overwritten: is_patch.then(|| key_span.clone()), key_span, span, body, is_setting: false }
    }

    /// Follows the dotted keys to the value after the `=`.
    fn mark_settings(&mut self, joined: &Joined) {
        let Body::Fields(fields) = &mut self.body else { return };
        for slot in fields.values_mut() {
            if slot.is_table() && !joined.is_inline(&slot.span) {
                slot.mark_settings(joined);
            } else {
                slot.is_setting = !slot.is_relative();
            }
        }
    }

    pub fn into_node(self) -> Node {
        let field = |(key, slot): (Name, Self)| Field {
            key,
            key_span: slot.key_span.clone(),
            node: slot.into_node(),
        };
        let parts = match self.body {
            Body::Whole(value) => Parts::Whole(value),
            Body::Items(items) => Parts::Items(items.into_iter().map(Self::into_node).collect()),
            Body::Fields(fields) => {
                let mut fields: Box<[Field]> = fields.into_iter().map(field).collect();
                fields.sort_by_key(|field| field.key_span.start);
                Parts::Fields(fields)
            }
        };
        Node { span: self.span, parts }
    }

    pub fn value(&self) -> Value {
        match &self.body {
            Body::Whole(value) => value.clone(),
            Body::Items(items) => Value::list(items.iter().map(Self::value)),
            Body::Fields(fields) => {
                Value::table(fields.iter().map(|(key, slot)| (key.clone(), slot.value())))
            }
        }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.body, Body::Fields(_))
    }

    pub fn fields(&self) -> impl Iterator<Item = (&Name, &Self)> {
        if let Body::Fields(fields) = &self.body { Some(fields) } else { None }.into_iter().flatten()
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Body::Fields(fields) = &self.body { fields.get(key) } else { None }
    }

    pub fn remove(&mut self, key: &str) -> Option<Self> {
        if let Body::Fields(fields) = &mut self.body { fields.remove(key) } else { None }
    }

    pub fn insert(&mut self, key: Name, slot: Self) {
        if let Body::Fields(fields) = &mut self.body {
            fields.insert(key, slot);
        }
    }

    pub fn into_fields(self) -> BTreeMap<Name, Self> {
        if let Body::Fields(fields) = self.body { fields } else { BTreeMap::new() }
    }

    /// One value where a list is meant is a list of one.
    pub fn into_items(self) -> Vec<Self> {
        match self.body {
            Body::Items(items) => items,
            Body::Fields(fields) if fields.is_empty() => Vec::new(),
            _ => vec![self],
        }
    }

    /// This slot's place with another value.
    pub fn with(&self, body: Body) -> Self {
        Self {
            key_span: self.key_span.clone(),
            span: self.span.clone(),
            body,
            overwritten: None,
            is_setting: false,
        }
    }

    /// Whether it, as a patch's, may change what is in force rather than stand on its own.
    pub fn is_relative(&self) -> bool {
        let is_step = |key: &str| OPERATORS.contains(&key) || key.parse::<usize>().is_ok();
        self.is_setting || self.fields().any(|(key, slot)| is_step(key) || slot.is_relative())
    }

    /// Lays the plain values of `over` on this one, as `extends` does.
    pub fn cover(&mut self, over: Self, form: Form) {
        if !over.is_table() || !forms::merges(form, &over) {
            return *self = over;
        }
        forms::spell_out(form, self, false);
        if !self.is_table() {
            return *self = over;
        }
        forms::drop_rivals(form, self, &over);
        for (key, slot) in over.into_fields() {
            let form = forms::inner(form, self, &key).form;
            let mut own = self.remove(&key).unwrap_or_else(|| slot.with(Body::Whole(Value::Nil)));
            own.cover(slot, form);
            self.insert(key, own);
        }
    }

    /// Writes into this definition's table what it inherits, of one key or of all.
    pub fn inherit<'d>(
        &mut self,
        ancestors: impl Iterator<Item = &'d Definition<'d>>,
        form: Form,
        joined: &Joined,
        only: Option<&str>,
    ) {
        let is_wanted = |key: &str| only.is_none_or(|only| key == only || forms::rival(only) == Some(key));
        let mut all = self.with(Body::Fields(BTreeMap::new()));
        for ancestor in ancestors {
            let table = ancestor.table().only(|key| key != "extends" && is_wanted(key));
            all.cover(
                Self::of_node(&table, &ancestor.key_span, joined.offset(&ancestor.source), false),
                form,
            );
        }
        std::mem::swap(self, &mut all);
        self.cover(all, form);
    }
}
