//! What a patch may write where a definition writes a value.

use serde_json::{Map, Value as Json, json};

use super::{any, described, of};
use crate::vocabulary::{About, Form};

/// The name, among the schema's definitions, of a patch of the table `name`.
pub(super) fn name_for(name: &str) -> String {
    format!("{name}-patch")
}

pub(super) fn reference(name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{}", name_for(name)) })
}

/// A table of these keys, of which none is required.
pub(super) fn object(keys: &[About]) -> Json {
    let property = |key: &About| (key.name.into(), described(patched(key.form), key));
    json!({ "type": "object", "properties": keys.iter().map(property).collect::<Map<_, _>>(), "additionalProperties": false })
}

/// The value itself, or a change to it.
fn patched(form: Form) -> Json {
    any([of(form)].into_iter().chain(changes(form)))
}

fn changes(form: Form) -> Vec<Json> {
    let arithmetic = |plus: Json| {
        let times = json!({ "type": ["number", "array"], "description": "Multiplies the number or duration in force." });
        let plus = json!({ "allOf": [plus], "description": "Adds to the number or duration in force, after `times`." });
        json!({ "type": "object", "properties": { "times": times, "plus": plus }, "additionalProperties": false })
    };
    let list = |item: Json| {
        let append =
            json!({ "allOf": [of(form)], "description": "Adds these at the end of the list in force." });
        let remove = json!({ "description": "Takes these out of the list in force. A table means each that has its keys." });
        json!({
            "type": "object",
            "properties": { "append": append, "remove": remove },
            "patternProperties": { "^[0-9]+$": item },
            "additionalProperties": false,
        })
    };
    match form {
        Form::Number
        | Form::Signed
        | Form::Degrees
        | Form::Whole
        | Form::Count
        | Form::Point
        | Form::Size
        | Form::Shape => {
            vec![arithmetic(of(Form::List(&Form::Signed)))]
        }
        Form::Share | Form::Amount => vec![arithmetic(any([of(Form::Signed), of(Form::Text)]))],
        Form::Duration | Form::Span => vec![arithmetic(of(Form::Text))],
        Form::Modifier => {
            let part = |name| About { name, form: Form::Signed, meaning: "", default: "" };
            vec![arithmetic(of(Form::Signed)), object(&["add", "mul", "set"].map(part))]
        }
        Form::Names | Form::Frames | Form::Clip => vec![list(json!({}))],
        Form::List(item) => vec![list(patched(*item))],
        Form::Map(value) => vec![json!({ "type": "object", "additionalProperties": patched(*value) })],
        Form::Either(forms) => forms.iter().flat_map(|&form| changes(form)).collect(),
        // Which keys a line takes depends on a verb that the patch need not repeat.
        Form::Of("verb" | "hold") => vec![of(Form::Table)],
        Form::Of(table) => vec![reference(table)],
        _ => Vec::new(),
    }
}
