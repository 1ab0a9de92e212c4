//! The tables of keys, as a JSON Schema for editors.

mod patch;
#[cfg(test)]
mod reference;

use serde_json::{Map, Value as Json, json};

use super::index::{GAME, PATCH, headings};
use super::keys::entry::{CONDITIONS, in_toml};
use super::keys::{
    Key, action, clip, effect, game, level, placement, popup, region, sound, sprite, status, thing, tile,
};
use super::packs::NEEDS;
use super::patch::WAS;
use crate::vocabulary::{About, Call, Form, HOLDS, Section, VERBS};

const EXTENDS: About = About {
    name: "extends",
    form: Form::Name,
    meaning: "Starts from another definition of the kind: tables merge, and all else is replaced.",
    default: "",
};

/// A JSON Schema (draft 7) of the files under `content/`, with which an editor completes and checks them.
///
/// ```
/// assert!(trapline::toml_schema().contains("\"cooldown\""));
/// ```
pub fn toml_schema() -> String {
    let mut definitions = Map::new();
    for (name, mut keys) in tables() {
        keys.extend(headings().any(|(_, section)| section.noun() == name).then_some(WAS));
        definitions.extend([(name.into(), object(&keys)), (patch::name_for(name), patch::object(&keys))]);
    }
    for (name, keys, required) in placements() {
        let keys: Vec<_> = keys.iter().chain(placement::keys()).copied().collect();
        definitions.insert(patch::name_for(name), patch::object(&keys));
        let mut entry = object(&keys);
        if !required.is_empty() {
            entry["required"] = json!(required);
        }
        definitions.insert(name.into(), entry);
    }
    definitions.insert("verb".into(), any_verb(VERBS));
    definitions.insert("hold".into(), any_verb(HOLDS));
    let heading = |(heading, section): (&str, Section)| {
        let description = format!("Each `[{heading}.NAME]` defines one.");
        let each = of(Form::Of(section.noun()));
        (
            heading.into(),
            json!({ "description": description, "type": "object", "additionalProperties": each }),
        )
    };
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Trapline content",
        "type": "object",
        "properties": headings().map(heading).chain([(GAME.into(), of(Form::Of(GAME)))]).collect::<Map<_, _>>(),
        "additionalProperties": false,
        "definitions": definitions,
    });
    let patches = headings().map(|(heading, section)| {
        let description = format!("Each `[patch.{heading}.NAME]` changes one that is defined elsewhere.");
        let each = patch::reference(section.noun());
        (
            heading.into(),
            json!({ "description": description, "type": "object", "additionalProperties": each }),
        )
    });
    schema["properties"][PATCH] = json!({ "type": "object", "properties": patches.chain([(GAME.into(), patch::reference(GAME))]).collect::<Map<_, _>>(), "additionalProperties": false });
    format!("{schema:#}\n")
}

/// As [`toml_schema`], for a pack's `pack.toml`.
pub fn pack_schema() -> String {
    let mut schema = object(&[NEEDS]);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "Trapline pack".into();
    format!("{schema:#}\n")
}

fn abouts<T>(keys: &[Key<T>]) -> Vec<About> {
    keys.iter().map(|key| key.about).collect()
}

/// The tables that take only keys of their own, by the name that `Form::Of` gives.
pub(super) fn tables() -> [(&'static str, Vec<About>); 13] {
    let extendable = |keys: Vec<About>| [vec![EXTENDS], keys].concat();
    [
        ("thing", extendable(abouts(thing::KEYS))),
        ("status", extendable(abouts(status::KEYS))),
        ("effect", extendable(abouts(effect::KEYS))),
        ("action", extendable(abouts(action::KEYS))),
        ("sound", extendable(abouts(sound::KEYS))),
        (GAME, abouts(game::KEYS)),
        ("sprite", extendable(abouts(sprite::KEYS))),
        ("popup", extendable(abouts(popup::KEYS))),
        ("tile", [vec![tile::EXTENDS], abouts(tile::KEYS)].concat()),
        ("shape", abouts(region::KEYS)),
        ("step", abouts(clip::KEYS)),
        ("level", abouts(level::KEYS)),
        ("tiles", abouts(level::TILE_KEYS)),
    ]
}

/// The tables that also take a placement's keys, with those that they need.
pub(super) fn placements() -> [(&'static str, &'static [About], &'static [&'static str]); 3] {
    [
        ("legend", &level::LEGEND_KEYS, &[]),
        ("place", &level::PLACE_KEYS, &["thing", "at"]),
        ("scatter", &level::SCATTER_KEYS, &["thing"]),
    ]
}

fn object(keys: &[About]) -> Json {
    let property = |key: &About| {
        // Draft 7 ignores whatever stands beside a `$ref`.
        let schema =
            if let Form::Of(_) = key.form { json!({ "allOf": [of(key.form)] }) } else { of(key.form) };
        (key.name.into(), described(schema, key))
    };
    json!({ "type": "object", "properties": keys.iter().map(property).collect::<Map<_, _>>(), "additionalProperties": false })
}

fn described(mut schema: Json, key: &About) -> Json {
    let default = if key.default.is_empty() { String::new() } else { format!(" Default: {}.", key.default) };
    schema["description"] = format!("{}{default}", key.meaning).into();
    schema
}

fn any_verb<T>(verbs: &'static [Call<T>]) -> Json {
    any(in_toml(verbs).map(|Call { signature: verb, .. }| {
        let own = [verb.toml_key()].into_iter().chain(verb.toml_options()).chain(abouts(CONDITIONS));
        let mut schema =
            object(&own.chain(placement::keys().filter(|_| verb.places()).copied()).collect::<Vec<_>>());
        schema["required"] = json!([verb.name]);
        schema
    }))
}

fn any(choices: impl IntoIterator<Item = Json>) -> Json {
    json!({ "anyOf": choices.into_iter().collect::<Vec<_>>() })
}

fn of(form: Form) -> Json {
    let pair = |part: Form| json!({ "type": "array", "items": of(part), "minItems": 2, "maxItems": 2 });
    let text = |pattern: &str| json!({ "type": "string", "pattern": pattern });
    match form {
        Form::Flag => json!({ "type": "boolean" }),
        Form::Number => json!({ "type": "number", "minimum": 0 }),
        Form::Signed | Form::Degrees => json!({ "type": "number" }),
        Form::Whole => json!({ "type": "number", "minimum": 0, "multipleOf": 1 }),
        Form::Count => any([of(Form::Whole), pair(Form::Whole)]),
        Form::Share => any([json!({ "type": "number", "minimum": 0, "maximum": 1 }), text(r"%\s*$")]),
        Form::Amount => any([of(Form::Number), pair(Form::Whole), text(r"%\s*$")]),
        Form::Duration => {
            any([text(r"^\s*(0|\+?[0-9.]+([eE][-+]?[0-9]+)?\s*[A-Za-z]+)\s*$"), json!({ "const": 0 })])
        }
        Form::Span => any([of(Form::Duration), pair(Form::Duration)]),
        Form::Text | Form::Name | Form::Reference(_) | Form::Label(_) | Form::Function | Form::Path => {
            json!({ "type": "string" })
        }
        Form::Names => of(Form::List(&Form::Name)),
        Form::Color => text("^#?([0-9A-Fa-f]{3}|[0-9A-Fa-f]{6}|[0-9A-Fa-f]{8})$"),
        Form::Destination => any([of(Form::Point), of(Form::Name)]),
        Form::Point | Form::Coordinates(_) | Form::Spot | Form::Thing => {
            any([pair(Form::Signed), json!({ "type": "object", "required": ["x", "y"] })])
        }
        Form::Size | Form::Shape => any([of(Form::Number), pair(Form::Number)]),
        Form::Modifier => {
            let parts = json!({ "add": of(Form::Signed), "mul": of(Form::Number), "set": of(Form::Number) });
            any([
                of(Form::Number),
                json!({ "type": "object", "properties": parts, "additionalProperties": false }),
            ])
        }
        Form::Frames => of(Form::List(&Form::Either(&[Form::Whole, Form::Text]))),
        Form::Clip => of(Form::List(&Form::Either(&[Form::Frames, Form::Of("step")]))),
        Form::Data => json!({}),
        Form::Table | Form::State | Form::Placement => json!({ "type": "object" }),
        Form::Word(words) => json!({ "enum": words() }),
        Form::Either(forms) => any(forms.iter().copied().map(of)),
        // With `items` outside the choice, an editor marks the faulty item and not the whole list.
        Form::List(item) => json!({ "items": of(*item), "anyOf": [{ "type": "array" }, of(*item)] }),
        Form::Map(value) => json!({ "type": "object", "additionalProperties": of(*value) }),
        Form::Of(table) => json!({ "$ref": format!("#/definitions/{table}") }),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_reference_leads_to_a_table() {
        let text = super::toml_schema();
        let schema: serde_json::Value = serde_json::from_str(&text).unwrap();
        let pointers: Vec<_> =
            text.split("\"$ref\": \"#").skip(1).filter_map(|rest| rest.split('"').next()).collect();
        assert!(pointers.contains(&"/definitions/verb"));
        pointers.into_iter().for_each(|pointer| assert!(schema.pointer(pointer).is_some(), "{pointer}"));
    }
}
