//! A key is pinned by a frozen project that uses it.

use std::collections::BTreeSet;

use serde_json::Value as Json;
use trapline::Files;

/// As `status.every`.
type Keys = BTreeSet<String>;

#[test]
fn the_frozen_projects_use_every_key() {
    let schema: Json = serde_json::from_str(&trapline::toml_schema()).unwrap();
    let mut used = Keys::new();
    for sample in super::samples::folders() {
        for (_, bytes) in Files::read(sample)
            .iter()
            .filter(|(path, _)| path.ends_with(".toml") && !path.ends_with("/pack.toml"))
        {
            note_keys(&schema, &schema, "", &toml::from_slice(bytes).unwrap(), &mut used);
        }
    }

    let tables = &schema["definitions"];
    let mut unused = Keys::new();
    // A patch has its table's keys, and `was` is one key wherever it stands.
    let has_was = used.iter().any(|key| key.ends_with(".was"));
    let is_used = |key: &str| used.contains(key) || (has_was && key.ends_with(".was"));
    for (name, table) in members(tables).filter(|(name, _)| !name.ends_with("-patch")).chain([("", &schema)])
    {
        let takes_a_placement = matches!(name, "legend" | "place" | "scatter" | "verb");
        let keys = items(&table["anyOf"]).chain([table]).flat_map(|form| members(&form["properties"]));
        let own = keys.filter(|(key, _)| !takes_a_placement || tables["thing"]["properties"][key].is_null());
        unused.extend(own.map(|(key, _)| format!("{name}.{key}")).filter(|key| !is_used(key)));
    }
    assert!(used.contains("step.frame_time"), "the walk does not reach the innermost tables");
    assert!(unused.is_empty(), "no frozen project uses {unused:?}; see tests/frozen/README.md");
}

/// Walks `value` beside its `schema`, which is part of `table`.
fn note_keys(root: &Json, schema: &Json, table: &str, value: &Json, used: &mut Keys) {
    if !schema.is_object() {
        return;
    }
    if let Some(name) = schema["$ref"].as_str().and_then(|pointer| pointer.strip_prefix("#/definitions/")) {
        return note_keys(root, &root["definitions"][name], name, value, used);
    }
    for form in items(&schema["anyOf"]).chain(items(&schema["allOf"])) {
        note_keys(root, form, table, value, used);
    }
    items(value).for_each(|item| note_keys(root, &schema["items"], table, item, used));
    for (key, part) in members(value) {
        let known = schema["properties"].get(key);
        used.extend(known.map(|_| format!("{table}.{key}")));
        note_keys(root, known.unwrap_or(&schema["additionalProperties"]), table, part, used);
    }
}

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

fn members(object: &Json) -> impl Iterator<Item = (&str, &Json)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}
