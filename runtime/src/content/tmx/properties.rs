//! Tiled's properties, as a placement's keys.

use std::ops::Range;
use std::sync::Arc;

use tiled::{Properties, PropertyValue};
use toml::de::DeValue;

use super::classes::Classes;
use super::xml::NUMBER;
use crate::base::Value;
use crate::content::ThingDef;
use crate::content::keys::placement;
use crate::content::node::{FromToml, Node};
use crate::content::reader::{Read, Reader};
use crate::vocabulary::Form;

/// A property with one of these names is that key and nothing else. A map may have had one named like any
/// later key among its `params` before there was such a key, so it stays there.
const ONLY_KEYS: &str = "tags size radius solid health speed stats facing resist immune targets ignores zone trigger \
    every area in_sight charges cooldown arm_delay fuse lifetime when_spent when_dead effects while_inside sends \
    listens yields hidden params sprite";

pub(super) fn is_key(name: &str) -> bool {
    ONLY_KEYS.split(' ').any(|key| key == name)
}

/// `base` with the `defaults` of its class laid on it, and then the properties that are `written`.
pub(super) fn lay(
    reader: &mut Reader,
    base: &Arc<ThingDef>,
    defaults: &Value,
    written: &Value,
    span: &Range<usize>,
) -> Read<Arc<ThingDef>> {
    let (mut def, mut keys, mut params) = (base.clone(), Vec::new(), Vec::new());
    for (name, value) in defaults.merged(written).entries() {
        let name = name.as_str().unwrap_or_default();
        let Some(key) = placement::keys().find(|key| key.name == name) else {
            params.push((Value::from(name), value.clone()));
            continue;
        };
        let (is_key, as_key) = (is_key(name), as_form(value.clone(), key.form));
        params.extend((!is_key).then(|| (name.into(), value.clone())));
        if is_key && !written.get(name).is_nil() {
            keys.push((key.name, as_key));
            continue;
        }
        match lay_if_fit(reader, &def, [(key.name, as_key.clone())], span) {
            Some(fitted) => def = fitted,
            // A member that has been given no default is 0.
            None if is_key && value.as_f64() != Some(0.0) => keys.push((key.name, as_key)),
            None => {}
        }
    }
    let params = Value::table([("params", (!params.is_empty()).then(|| Value::table(params)))]);
    placement::place(reader, &def, &Node::of(&Value::table(keys).merged(&params), span), &[])
}

/// `base` with these keys, unless they make a mistake, of which nothing is told.
pub(super) fn lay_if_fit<const N: usize>(
    reader: &mut Reader,
    base: &Arc<ThingDef>,
    keys: [(&str, Value); N],
    span: &Range<usize>,
) -> Option<Arc<ThingDef>> {
    let report = std::mem::take(&mut reader.report);
    let def = placement::place(reader, base, &Node::of(&Value::table(keys), span), &[]).ok();
    let tried = std::mem::replace(&mut reader.report, report);
    def.filter(|_| tried.failures == 0)
}

/// The later of two with one name counts.
pub(super) fn table<'a>(all: impl IntoIterator<Item = &'a Properties>, classes: &Classes) -> Value {
    Value::table(all.into_iter().flatten().map(|(name, property)| (name.as_str(), value(property, classes))))
}

fn value(property: &PropertyValue, classes: &Classes) -> Value {
    match property {
        PropertyValue::BoolValue(flag) => (*flag).into(),
        PropertyValue::FloatValue(number) => f64::from(*number).into(),
        PropertyValue::IntValue(number) => (*number).into(),
        PropertyValue::ObjectValue(id) => (*id).into(),
        PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => text.as_str().into(),
        PropertyValue::ColorValue(value) => color(*value),
        PropertyValue::ListValue(items) => Value::list(items.iter().map(|item| value(item, classes))),
        PropertyValue::ClassValue { property_type, properties } => match property_type.strip_prefix(NUMBER) {
            Some(digits) => digits.parse().map_or_else(|_| digits.parse::<f64>().ok().into(), Value::Int),
            None => classes.defaults(property_type).merged(&table([properties], classes)),
        },
    }
}

pub(super) fn color(tiled::Color { red, green, blue, alpha }: tiled::Color) -> Value {
    let alpha = if alpha == 255 { String::new() } else { format!("{alpha:02x}") };
    format!("#{red:02x}{green:02x}{blue:02x}{alpha}").into()
}

/// Tiled's properties are text unless told otherwise, so lists, tables and numbers are read from it as TOML.
/// An empty one is not set.
fn as_form(value: Value, form: Form) -> Value {
    let Some(text) = value.as_str().map(str::trim) else { return value };
    let is_names = matches!(form, Form::Names | Form::List(Form::Reference(_)));
    let is_name =
        (is_names || matches!(form, Form::Name | Form::Reference(_))) && !text.starts_with(['[', '"']);
    match DeValue::parse(text) {
        _ if text.is_empty() => Value::Nil,
        Ok(parsed) if !is_name => FromToml::default().value(&parsed).value(),
        _ if (is_names || matches!(form, Form::List(Form::Word(_)))) && text.contains(',') => {
            Value::list(text.split(',').map(str::trim))
        }
        _ => text.into(),
    }
}

/// Whether a property has the value true, as a flag or as text.
pub(super) fn is_true(property: &PropertyValue) -> bool {
    match property {
        PropertyValue::StringValue(text) => text == "true",
        _ => *property == PropertyValue::BoolValue(true),
    }
}
