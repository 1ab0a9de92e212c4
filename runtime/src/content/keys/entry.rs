//! One line of `effects` or `while_inside`: a verb, its options and its conditions.

use std::sync::Arc;

use super::verbs::{HOLDS, VERBS};
use super::{About, Form, Key, placement};
use crate::base::{Name, Value, did_you_mean, unknown};
use crate::content::labels::Use;
use crate::content::node::{Field, Node};
use crate::content::reader::{Fault, Pending, Read, Reader};
use crate::content::{Entry, Held, Verb, scalar};

/// A verb as TOML writes it.
pub(in crate::content) struct Syntax<T> {
    /// Its own key.
    pub about: About,
    pub options: &'static [About],
    /// Whether it also takes a placement's keys.
    pub places: bool,
    pub read: fn(&mut Line) -> Option<T>,
}

#[derive(Default)]
pub(in crate::content) struct Conditions {
    chance: Option<f64>,
    if_tag: Vec<Name>,
    unless_tag: Vec<Name>,
}

pub(in crate::content) const CONDITIONS: &[Key<Conditions>] = keys! { |when, node, reader|
    "chance": Form::Share, "How likely the line is to run.", "1"
        => when.chance = Some(scalar::share(&node.value())?);
    "if_tag": Form::Names, "It runs only if the victim, or else whoever set it off, has one of these tags.", ""
        => when.if_tag = reader.labels(Use::AsksTag, node)?;
    "unless_tag": Form::Names, "It does not run if that thing has one of these tags.", ""
        => when.unless_tag = reader.labels(Use::AsksTag, node)?;
};

fn is_condition(key: &str) -> bool {
    CONDITIONS.iter().any(|condition| condition.about.name == key)
}

/// The line that a verb reads its arguments from.
pub(in crate::content) struct Line<'l, 'a> {
    pub reader: &'l mut Reader<'a>,
    pub node: &'l Node,
    verb: &'static str,
    options: &'static [About],
}

impl Line<'_, '_> {
    /// The value under `key`, unless it is missing or has been reported.
    pub fn with<T>(&mut self, key: &str, read: impl FnOnce(&mut Reader, &Node) -> Read<T>) -> Option<T> {
        self.reader.attempt(key, &self.node.field(key)?.node, read)
    }

    pub fn get<T>(&mut self, key: &str, read: impl FnOnce(&Value) -> Result<T, String>) -> Option<T> {
        self.with(key, |_, node| Ok(read(&node.value())?))
    }

    /// The keys that are meant for the thing that this line makes.
    pub fn placement(&mut self, thing: &Name) -> Value {
        let is_own = |key: &str| key == self.verb || self.options.iter().any(|option| option.name == key);
        let options = self.node.only(|key| !is_own(key) && placement::keys().any(|about| about.name == key));
        if options.fields().is_empty() {
            return Value::Nil;
        }
        let value = options.value();
        self.reader.pending.push(Pending {
            thing: thing.clone(),
            options,
            source: self.reader.source.clone(),
        });
        value
    }
}

pub(super) fn read_list(reader: &mut Reader, node: &Node) -> Arc<[Entry]> {
    reader.list("effects", node, read).into()
}

pub(in crate::content) fn read(reader: &mut Reader, node: &Node) -> Read<Entry> {
    let Conditions { chance, if_tag, unless_tag } = conditions(reader, node, "{ damage = 5 }")?;
    let is_built_in = |field: &Field| VERBS.iter().any(|verb| field.key == verb.about.name);
    let hosts = node.fields().iter().find(|field| reader.host_verbs.contains(&field.key));
    // A host's verb keeps its name when a later release brings one that is called the same.
    let verb = match hosts.filter(|host| is_built_in(host) || !node.fields().iter().any(is_built_in)) {
        Some(field) => Verb::Host {
            name: field.key.clone(),
            arguments: reader.data(&node.only(|key| !is_condition(key)))?,
        },
        None => verb(reader, node, VERBS, reader.host_verbs)?,
    };
    Ok(Entry { verb, chance, if_tag, unless_tag, origin: reader.origin(&node.span) })
}

pub(super) fn read_held(reader: &mut Reader, node: &Node) -> Read<Held> {
    let Conditions { chance, if_tag, unless_tag } = conditions(reader, node, "{ scale_speed = 0.5 }")?;
    let hold = verb(reader, node, HOLDS, &[])?;
    Ok(Held { hold, chance, if_tag, unless_tag, origin: reader.origin(&node.span) })
}

fn conditions(reader: &mut Reader, node: &Node, example: &str) -> Read<Conditions> {
    node.as_table().ok_or_else(|| {
        scalar::expected(&format!("a table with a verb, such as `{example}`"), &node.value())
    })?;
    let mut conditions = Conditions::default();
    reader.apply(CONDITIONS, &mut conditions, &node.only(is_condition), &[]);
    Ok(conditions)
}

fn verb<T>(reader: &mut Reader, node: &Node, verbs: &[Syntax<T>], hosts: &[Name]) -> Read<T> {
    let named = |field: &Field| verbs.iter().find(|verb| field.key == verb.about.name);
    let Some(syntax) = node.fields().iter().find_map(named) else {
        return Err(no_verb(reader, node, verbs.iter().map(|verb| verb.about.name).collect(), hosts));
    };
    let (verb, options) = (syntax.about.name, syntax.options);
    let known = || {
        let own = options.iter().chain(CONDITIONS.iter().map(|key| &key.about));
        own.chain(placement::keys().filter(|_| syntax.places)).map(|about| about.name)
    };
    for field in
        node.fields().iter().filter(|field| field.key != verb && !known().any(|key| field.key == key))
    {
        if named(field).is_some() || hosts.contains(&field.key) {
            let message =
                format!("`{verb}` and `{}` are both verbs; give each a `{{ }}` of its own", field.key);
            reader.error(&field.key_span, message);
        } else {
            reader.unknown_key(field, known());
        }
    }
    (syntax.read)(&mut Line { reader, node, verb, options }).ok_or(Fault::Told)
}

fn no_verb(reader: &mut Reader, node: &Node, verbs: Vec<&str>, hosts: &[Name]) -> Fault {
    let verbs: Vec<&str> = verbs.into_iter().chain(hosts.iter().map(Name::as_str)).collect();
    let listed = verbs.join("`, `");
    let keys = || node.fields().iter().filter(|field| !is_condition(&field.key));
    let (field, message) = if let Some(field) =
        keys().find(|field| VERBS.iter().any(|verb| field.key == verb.about.name))
    {
        (
            field,
            format!(
                "`{}` cannot be held; use `{listed}`, or put it in `effects` with `trigger = \"stay\"`",
                field.key
            ),
        )
    } else if let Some(field) = keys().find(|field| HOLDS.iter().any(|verb| field.key == verb.about.name)) {
        (field, format!("`{}` can only be held; put it in `while_inside`", field.key))
    } else if let Some(field) = keys().find(|field| did_you_mean(&field.key, verbs.iter().copied()).is_some())
    {
        (field, unknown("verb", &field.key, verbs))
    } else if let Some(field) = keys().next() {
        (field, format!("unknown verb `{}`; expected `{listed}`", field.key))
    } else {
        return format!("this line has no verb; add one of `{listed}`").into();
    };
    reader.error(&field.key_span, message)
}
