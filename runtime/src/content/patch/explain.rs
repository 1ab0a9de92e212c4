//! The keys in force of one definition, and who last changed each.

use super::slot::Slot;
use super::{ancestors, forms};
use crate::base::{Origin, Value};
use crate::content::Content;
use crate::content::build::parse_all;
use crate::content::index::{GAME, Index, headings};
use crate::content::report::Report;
use crate::content::source::Joined;
use crate::vocabulary::{Form, Section};

/// One key in force of a definition.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeyInfo {
    /// With dots inside a table, as in `params.damage`. A list is one value.
    pub key: String,
    /// A duration is text, with its unit.
    pub value: Value,
    /// The line that last changed it: in the definition, in one that it extends, or in a patch. None for a default.
    pub origin: Option<Origin>,
}

impl KeyInfo {
    /// Its value as one line of TOML.
    pub fn to_toml(&self) -> String {
        toml(&self.value)
    }

    /// One line of JSON: `key`, `value`, `file` and `line`, the last two null for a default.
    pub fn to_json(&self) -> String {
        let (file, line) = self.origin.as_ref().map(|origin| (&origin.file, origin.line)).unzip();
        serde_json::json!({ "key": self.key, "value": self.value.json(), "file": file, "line": line })
            .to_string()
    }
}

impl Content {
    /// In order of key. `definition` is a heading without its brackets.
    pub fn explain(&self, definition: &str) -> Result<Vec<KeyInfo>, String> {
        let report = &mut Report::default();
        let documents = parse_all(&self.files, &self.packs, Some(self), report);
        let sources = || documents.iter().map(|document| &document.source);
        let mut index = Index::new(documents.iter().map(|document| &**document), report);
        super::apply(&mut index, sources(), &self.packs, report);

        let (heading, name) = definition.trim().split_once('.').unwrap_or((definition.trim(), ""));
        let name = crate::content::files::composed(name.trim_matches(['"', '\'']));
        if (heading, &*name) == (GAME, "") && index.section(Section::Game).list.is_empty() {
            return Ok(Vec::new());
        }
        let name = if heading == GAME && name.is_empty() { GAME.into() } else { name };
        let found = headings().chain([(GAME, Section::Game)]).find(|(own, _)| *own == heading).and_then(
            |(_, section)| {
                let definitions = index.section(section);
                Some((
                    section,
                    definitions.place(&name).filter(|&at| definitions.list[at].heading == heading)?,
                ))
            },
        );
        let Some((section, place)) = found else {
            let nearest = index.nearest(heading, if name.is_empty() { heading } else { &name });
            let hint = nearest.map_or("name a kind and a name, as in `trap.spikes`".into(), |other| {
                format!("did you mean `{}.{}`?", other.heading, other.name)
            });
            return Err(format!("there is no `[{definition}]`; {hint}"));
        };

        let (joined, list) = (Joined::new(sources()), &index.section(section).list);
        let (mut table, mut keys) = (Slot::of(&list[place], &joined), Vec::new());
        let lineage = ancestors(&index, (section as usize, place), |_| &[]);
        table.inherit(lineage.iter().map(|&at| &list[at]), Form::Of(section.noun()), &joined, None);
        flatten(&table, "", &joined, &mut keys);
        for about in forms::keys(section.noun()).iter().filter(|about| table.get(about.name).is_none()) {
            let default = forms::default(about, &table, heading);
            keys.extend(default.map(|value| KeyInfo { key: about.name.into(), value, origin: None }));
        }
        keys.sort_by(|a, b| a.key.cmp(&b.key));
        Ok(keys)
    }
}

fn flatten(table: &Slot, prefix: &str, joined: &Joined, keys: &mut Vec<KeyInfo>) {
    for (key, slot) in table.fields() {
        let key = format!("{prefix}{}", quoted(key));
        if slot.fields().next().is_some() {
            flatten(slot, &format!("{key}."), joined, keys);
        } else {
            let origin = Some(joined.source.site(slot.key_span.clone()).origin());
            keys.push(KeyInfo { key, value: slot.value(), origin });
        }
    }
}

fn toml(value: &Value) -> String {
    let pair = |(key, value): &(Value, Value)| {
        format!("{} = {}", quoted(key.as_str().unwrap_or_default()), toml(value))
    };
    match value {
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(toml)).join(", ")),
        Value::Table(pairs) if !pairs.is_empty() => {
            format!("{{ {} }}", Vec::from_iter(pairs.iter().map(pair)).join(", "))
        }
        Value::Table(_) => "{}".into(),
        _ => value.to_json(),
    }
}

/// As TOML and `--set` take it.
fn quoted(key: &str) -> String {
    let is_bare = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    if is_bare { key.to_string() } else { serde_json::Value::from(key).to_string() }
}
