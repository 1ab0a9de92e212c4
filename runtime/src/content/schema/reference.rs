//! Keeps the tables of `docs/toml.md` equal to the tables of keys.

use super::{About, CONDITIONS, Call, Form, HOLDS, VERBS, abouts, in_toml, placements, tables};
use crate::vocabulary::reference::{assert_tables, options, table};

#[test]
fn the_reference_lists_every_key() {
    let mut options: Vec<About> = in_toml(VERBS).flat_map(|verb| verb.signature.toml_options()).collect();
    options.sort_by_key(|option| option.name);
    options.dedup_by_key(|option| option.meaning);
    let placements = placements().map(|(name, keys, _)| (name, keys.to_vec()));
    let others = [("options", options), ("conditions", abouts(CONDITIONS))];
    let keyed =
        tables().into_iter().chain(placements).chain(others).map(|(name, keys)| (name, key_table(&keys)));
    let all = keyed.chain([("verb", verb_table(VERBS)), ("hold", verb_table(HOLDS))]);
    assert_tables("toml.md", all.map(|(name, table)| (format!("keys: {name}"), table)));
}

fn key_table(keys: &[About]) -> String {
    let row =
        |key: &About| [format!("`{}`", key.name), words(key.form), key.meaning.into(), key.default.into()];
    table(["Key", "Value", "Meaning", "Default"], keys.iter().map(row))
}

fn verb_table<T>(verbs: &'static [Call<T>]) -> String {
    let row = |Call { signature: verb, .. }: &Call<T>| {
        let keys = options(verb.toml_options().map(|option| option.name), verb);
        [format!("`{}`", verb.name), words(verb.toml_key().form), verb.meaning.into(), keys]
    };
    table(["Verb", "Value", "Meaning", "Options"], in_toml(verbs).map(row))
}

fn words(form: Form) -> String {
    match form {
        Form::Flag => "true or false",
        Form::Number | Form::Signed => "number",
        Form::Degrees => "degrees clockwise from right",
        Form::Whole => "whole number",
        Form::Count => "whole number or range",
        Form::Share => "share",
        Form::Amount => "amount",
        Form::Duration => "duration",
        Form::Span => "duration or range",
        Form::Text => "text",
        Form::Name | Form::Reference(_) | Form::Label(_) | Form::Function => "name",
        Form::Names | Form::List(Form::Reference(_)) => "names",
        Form::Path => "path",
        Form::Color => "colour",
        Form::Point | Form::Coordinates(_) | Form::Spot | Form::Thing => "`[x, y]`",
        Form::Destination => "`[x, y]` or name",
        Form::Size => "`[w, h]` or number",
        Form::Shape => "radius or `[w, h]`",
        Form::Modifier => "modifier",
        Form::Frames => "frames",
        Form::Clip => "clip",
        Form::Data => "any",
        Form::Table | Form::State | Form::Placement => "table",
        Form::Word(words) => return format!("`\"{}\"`", words().join("\"`, `\"")),
        Form::Either(forms) => return forms.iter().copied().map(words).collect::<Vec<_>>().join(" or "),
        Form::List(item) => return format!("list of {}", words(*item)),
        Form::Map(value) => return format!("table of {}", words(*value)),
        Form::Of(table) => return format!("[{table}](#{table})"),
    }
    .into()
}
