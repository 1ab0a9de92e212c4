//! One line of `effects` or `while_inside`: a verb, its options and its conditions.

use std::sync::Arc;

use super::{About, Form, Key, placement};
use crate::base::{Name, Value, did_you_mean, unknown};
use crate::content::node::{Field, Node};
use crate::content::reader::{Fault, Pending, Read, Reader};
use crate::content::{Entry, Held};
use crate::vocabulary::{Arguments, Call, Class, HOLDS, Section, Signature, Use, VERBS, Verb, scalar};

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
        => when.if_tag = reader.labels(Use::NeedsTag, node)?;
    "unless_tag": Form::Names, "It does not run if that thing has one of these tags.", ""
        => when.unless_tag = reader.labels(Use::SparesTag, node)?;
};

fn is_condition(key: &str) -> bool {
    CONDITIONS.iter().any(|condition| condition.about.name == key)
}

/// The line that a verb reads its arguments from.
struct Line<'l, 'a> {
    reader: &'l mut Reader<'a>,
    node: &'l Node,
    verb: &'static Signature,
    /// The thing that the line makes.
    made: Option<Name>,
}

impl Line<'_, '_> {
    fn key(&self, about: &About) -> &'static str {
        if about.name == self.verb.arguments[0].about.name { self.verb.name } else { about.name }
    }

    /// The keys that are meant for the thing that this line makes.
    fn placement(&mut self) -> Option<Value> {
        let is_own = |key: &str| self.verb.toml_options().any(|option| option.name == key);
        let options = self.node.only(|key| !is_own(key) && placement::keys().any(|about| about.name == key));
        if options.fields().is_empty() {
            return Some(Value::Nil);
        }
        let (value, source) = (options.value(), self.reader.source.clone());
        self.reader.pending.push(Pending { thing: self.made.clone()?, options, source });
        Some(value)
    }
}

impl Arguments for Line<'_, '_> {
    fn value(&mut self, about: &About) -> Option<Value> {
        if let Form::Placement = about.form {
            return self.placement();
        }
        let key = self.key(about);
        let Some(field) = self.node.field(key) else { return Some(Value::Nil) };
        self.reader.attempt(key, &field.node, |reader, node| match about.form {
            Form::Reference(section) => Ok(self.made.insert(reader.reference(section, node)?).clone().into()),
            Form::Label(how) => reader.label(how, node).map(Value::from),
            Form::List(&Form::Label(how)) => reader.labels(how, node).map(Value::list),
            Form::Destination if node.as_str().is_some() => {
                reader.label(Use::NeedsTag, node).map(Value::from)
            }
            Form::Duration | Form::Span => reader.span(node).map(|_| node.value()),
            Form::Data => reader.data(node),
            Form::Table => {
                if let Some(effect) = &self.made {
                    reader.note_overrides(Section::Effect, effect, node);
                }
                reader.params(node)
            }
            _ => Ok(node.value()),
        })
    }

    fn refuse(&mut self, about: &About, cause: String) {
        let key = self.key(about);
        self.reader.error(
            &self.node.field(key).map_or(self.node, |field| &field.node).span,
            format!("`{key}`: {cause}"),
        );
    }
}

pub(super) fn read_list(reader: &mut Reader, node: &Node) -> Arc<[Entry]> {
    reader.list("effects", node, read).into()
}

pub(super) fn read_action_list(reader: &mut Reader, node: &Node) -> Arc<[Entry]> {
    reader.list("effects", node, |reader, node| read_line(reader, node, true)).into()
}

pub(in crate::content) fn read(reader: &mut Reader, node: &Node) -> Read<Entry> {
    read_line(reader, node, false)
}

fn read_line(reader: &mut Reader, node: &Node, in_action: bool) -> Read<Entry> {
    let Conditions { chance, if_tag, unless_tag } = conditions(reader, node, "{ damage = 5 }")?;
    let is_built_in = |field: &Field| named(VERBS, field).is_some();
    let hosts = node.fields().iter().find(|field| reader.host_verbs.contains(&field.key));
    // A host's verb keeps its name when a later release brings one that is called the same.
    let verb = match hosts.filter(|host| is_built_in(host) || !node.fields().iter().any(is_built_in)) {
        Some(field) => Verb::Host {
            name: field.key.clone(),
            arguments: reader.data(&node.only(|key| !is_condition(key)))?,
        },
        None => verb(reader, node, VERBS, reader.host_verbs)?,
    };
    if let Some((key, cause)) = verb.idle_option(in_action) {
        reader.warn_of_idle_keys(node, &[(key, true, cause)]);
    }
    if let Some((field, cause)) = verb.conflict().and_then(|(key, cause)| Some((node.field(key)?, cause))) {
        return Err(reader.error(&field.node.span, format!("`{}`: {cause}", field.key)));
    }
    Ok(Entry { verb, chance, if_tag, unless_tag, origin: reader.origin(&node.span) })
}

pub(super) fn read_held(reader: &mut Reader, node: &Node) -> Read<Held> {
    let Conditions { chance, if_tag, unless_tag } = conditions(reader, node, "{ scale_speed = 0.5 }")?;
    let verb = verb(reader, node, HOLDS, &[])?;
    Ok(Held { verb, chance, if_tag, unless_tag, origin: reader.origin(&node.span) })
}

/// The rows of a table that TOML can write.
pub(in crate::content) fn in_toml<T>(verbs: &'static [Call<T>]) -> impl Iterator<Item = &'static Call<T>> {
    verbs.iter().filter(|verb| verb.signature.is_for(Class::Toml))
}

fn named<T>(verbs: &'static [Call<T>], field: &Field) -> Option<&'static Call<T>> {
    in_toml(verbs).find(|verb| field.key == verb.signature.name)
}

fn conditions(reader: &mut Reader, node: &Node, example: &str) -> Read<Conditions> {
    node.as_table().ok_or_else(|| {
        scalar::expected(&format!("a table with a verb, such as `{example}`"), &node.value())
    })?;
    let mut conditions = Conditions::default();
    reader.apply(CONDITIONS, &mut conditions, &node.only(is_condition), &[]);
    Ok(conditions)
}

fn verb<T>(reader: &mut Reader, node: &Node, verbs: &'static [Call<T>], hosts: &[Name]) -> Read<T> {
    let Some(Call { signature, read }) = node.fields().iter().find_map(|field| named(verbs, field)) else {
        return Err(no_verb(reader, node, in_toml(verbs).map(|verb| verb.signature.name).collect(), hosts));
    };
    let verb = signature.name;
    let known = || {
        let own = signature.toml_options().chain(CONDITIONS.iter().map(|key| key.about));
        own.chain(placement::keys().filter(|_| signature.places()).copied()).map(|about| about.name)
    };
    for field in
        node.fields().iter().filter(|field| field.key != verb && !known().any(|key| field.key == key))
    {
        if named(verbs, field).is_some() || hosts.contains(&field.key) {
            let message =
                format!("`{verb}` and `{}` are both verbs; give each a `{{ }}` of its own", field.key);
            reader.error(&field.key_span, message);
        } else {
            reader.unknown_key(field, known());
        }
    }
    read(&mut Line { reader, node, verb: signature, made: None }).ok_or(Fault::Told)
}

fn no_verb(reader: &mut Reader, node: &Node, verbs: Vec<&str>, hosts: &[Name]) -> Fault {
    let verbs: Vec<&str> = verbs.into_iter().chain(hosts.iter().map(Name::as_str)).collect();
    let listed = verbs.join("`, `");
    reader.report.lacks_verb = true;
    let keys = || node.fields().iter().filter(|field| !is_condition(&field.key));
    let (field, message) = if let Some(field) = keys().find(|field| named(VERBS, field).is_some()) {
        (
            field,
            format!(
                "`{}` cannot be held; use `{listed}`, or put it in `effects` with `trigger = \"stay\"`",
                field.key
            ),
        )
    } else if let Some(field) = keys().find(|field| named(HOLDS, field).is_some()) {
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
