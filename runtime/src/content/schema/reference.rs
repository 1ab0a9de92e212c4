//! Keeps the tables of `docs/toml.md` equal to the tables of keys.

use std::{env, fs};

use super::{About, CONDITIONS, Form, Syntax, abouts, placements, tables, verbs};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/toml.md");

#[test]
fn the_reference_lists_every_key() {
    let written = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let mut page = written.clone();
    for (name, table) in generated() {
        let marker = format!("<!-- keys: {name} -->\n");
        let start =
            page.find(&marker).unwrap_or_else(|| panic!("docs/toml.md lacks {marker}")) + marker.len();
        let rows = page[start..].split_inclusive('\n').take_while(|line| line.starts_with('|'));
        page.replace_range(start..start + rows.map(str::len).sum::<usize>(), &table);
    }
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, &page).unwrap();
    } else {
        assert!(page == written, "docs/toml.md is out of date; run this test with UPDATE_DOCS=1");
    }
}

fn generated() -> Vec<(&'static str, String)> {
    let mut options: Vec<About> = verbs::VERBS.iter().flat_map(|verb| verb.options).copied().collect();
    options.sort_by_key(|option| option.name);
    options.dedup_by_key(|option| option.name);
    let placements = placements().map(|(name, keys, _)| (name, keys.to_vec()));
    let others = [("options", options), ("conditions", abouts(CONDITIONS))];
    let keyed =
        tables().into_iter().chain(placements).chain(others).map(|(name, keys)| (name, key_table(&keys)));
    keyed.chain([("verb", verb_table(verbs::VERBS)), ("hold", verb_table(verbs::HOLDS))]).collect()
}

fn key_table(keys: &[About]) -> String {
    let row = |key: &About| {
        format!("| `{}` | {} | {} | {} |\n", key.name, words(key.form), key.meaning, key.default)
    };
    "| Key | Value | Meaning | Default |\n|---|---|---|---|\n".to_owned()
        + &keys.iter().map(row).collect::<String>()
}

fn verb_table<T>(verbs: &[Syntax<T>]) -> String {
    let row = |verb: &Syntax<T>| {
        let options = verb.options.iter().map(|option| format!("`{}`", option.name));
        let options: Vec<_> = options.chain(verb.places.then(|| "a placement's keys".into())).collect();
        let About { name, form, meaning, .. } = verb.about;
        format!("| `{name}` | {} | {meaning} | {} |\n", words(form), options.join(", "))
    };
    "| Verb | Value | Meaning | Options |\n|---|---|---|---|\n".to_owned()
        + &verbs.iter().map(row).collect::<String>()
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
        Form::Name => "name",
        Form::Names => "names",
        Form::Path => "path",
        Form::Color => "colour",
        Form::Point => "`[x, y]`",
        Form::Size => "`[w, h]` or number",
        Form::Shape => "radius or `[w, h]`",
        Form::Modifier => "modifier",
        Form::Frames => "frames",
        Form::Clip => "clip",
        Form::Data => "any",
        Form::Table => "table",
        Form::Word(words) => return format!("`\"{}\"`", words().join("\"`, `\"")),
        Form::Either(forms) => return forms.iter().copied().map(words).collect::<Vec<_>>().join(" or "),
        Form::List(item) => return format!("list of {}", words(*item)),
        Form::Map(value) => return format!("table of {}", words(*value)),
        Form::Of(table) => return format!("[{table}](#{table})"),
    }
    .into()
}
