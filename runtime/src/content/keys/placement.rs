//! A thing's keys, set for one instance of it.

use std::sync::Arc;

use super::{About, region, thing};
use crate::base::Value;
use crate::content::node::Node;
use crate::content::reader::{Fault, Pending, Read, Reader, table};
use crate::content::{Named, ThingDef};
use crate::vocabulary::Section;

/// The keys that only a definition may set.
const FIXED: [&str; 2] = ["extends", "script"];

pub(in crate::content) fn keys() -> impl Iterator<Item = &'static About> {
    thing::KEYS.iter().map(|key| &key.about).filter(|about| !FIXED.contains(&about.name))
}

/// `base` with the keys of `node` laid on it. `others` are the keys that the caller reads itself.
pub(in crate::content) fn place(
    reader: &mut Reader,
    base: &Arc<ThingDef>,
    node: &Node,
    others: &[&str],
) -> Read<Arc<ThingDef>> {
    let own = || node.fields().iter().filter(|field| !others.contains(&&*field.key));
    table(node)?;
    if own().next().is_none() {
        return Ok(base.clone());
    }
    if let Some(field) = own().find(|field| FIXED.contains(&&*field.key)) {
        let (key, name) = (&field.key, &base.name);
        let message = format!(
            "a placement cannot set `{key}`; define a thing with `extends = \"{name}\"` and place that"
        );
        return Err(reader.error(&field.key_span, message));
    }
    if let Some(params) = node.field("params") {
        reader.note_overrides(Section::Thing, &base.name, &params.node);
    }
    let mut thing = ThingDef::clone(base);
    if !reader.has_no_errors(|reader| reader.apply(thing::KEYS, &mut thing, node, others)) {
        return Err(Fault::Told);
    }
    thing::add_tags(&mut thing.tags, &base.tags);
    thing.overrides =
        joined(&base.overrides, Value::table(own().map(|field| (field.key.clone(), field.node.value()))));
    // A definition with a mistake may lack keys that it was meant to have.
    if !reader.invalid.contains(&base.name) {
        thing::check(reader, &thing, node);
        thing::warn_of_idle_keys(reader, &thing, node);
    }
    Ok(Arc::new(thing))
}

/// One table of keys that does what `first` and then `second` do.
fn joined(first: &Value, second: Value) -> Value {
    if first.is_nil() {
        return second;
    }
    let is_body = |key: &Value| matches!(key.as_str(), Some("size" | "radius"));
    let new_body = second.entries().iter().any(|(key, _)| is_body(key));
    let is_replaced = |key: &Value| match key.as_str() {
        Some(name @ ("zone" | "area")) => {
            !second.get(name).is_nil() && region::names_a_shape(second.get(name))
        }
        _ => new_body && is_body(key),
    };
    let kept = Value::table(first.entries().iter().filter(|(key, _)| !is_replaced(key)).cloned());
    let tags = [first, &second]
        .map(|keys| crate::vocabulary::scalar::names(keys.get("tags")).unwrap_or_default())
        .concat();
    let tags = Value::table([("tags", (!tags.is_empty()).then(|| Value::list(tags)))]);
    kept.merged(&second).merged(&tags)
}

/// The thing that `node` names under `thing`, or by being a name, with its keys.
pub(super) fn read(
    reader: &mut Reader,
    things: &Named<ThingDef>,
    node: &Node,
    others: &[&str],
) -> Read<Arc<ThingDef>> {
    if node.as_str().is_some() {
        return Ok(things[&reader.reference(Section::Thing, node)?].clone());
    }
    table(node)?;
    let name = required(reader, node, "thing", "add `thing = \"NAME\"`")?;
    let name = reader.attempt("thing", name, |reader, name| reader.reference(Section::Thing, name));
    place(reader, &things[&name.ok_or(Fault::Told)?], node, others)
}

/// The value of a key that must be there.
pub(super) fn required<'n>(reader: &mut Reader, node: &'n Node, key: &str, advice: &str) -> Read<&'n Node> {
    if let Some(field) = node.field(key) {
        return Ok(&field.node);
    }
    let misspelt = node.fields().iter().find(|field| crate::base::did_you_mean(&field.key, [key]).is_some());
    match misspelt {
        // Whoever reads the other keys may say the same, and it is listed once.
        Some(field) => {
            reader.unknown_key(field, [key].into_iter());
            Err(Fault::Told)
        }
        None => Err(format!("`{key}` is missing; {advice}").into()),
    }
}

/// Checks the placement keys of every `spawn` and `shoot` that has been read.
pub(in crate::content) fn check_pending(reader: &mut Reader, things: &Named<ThingDef>) {
    while let Some(Pending { thing, options, source }) = reader.pending.pop() {
        reader.source = source;
        reader.attempt(&thing, &options, |reader, node| place(reader, &things[&thing], node, &[]));
    }
}
