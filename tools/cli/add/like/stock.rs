//! The stock project as parts, and which of them needs which.

use std::collections::{BTreeMap, BTreeSet};

use clap::ValueEnum;
use toml_edit::Item;
use trapline::Files;

use super::scenarios::{self, TestFile};
use super::strings::{replace_in_lua, replace_in_toml};
use crate::add::Kind;
use crate::add::documents::Documents;
use crate::built_in;

/// After these words a string is a label or prose, even if a definition is spelt like it.
const NO_NAME_FOLLOWS: &[&str] = &[
    "after", "cancel", "clip", "count", "emit", "give", "grants", "hud", "key", "listens", "play",
    "scenario", "sends", "signal", "stat", "tags", "take", "text", "type", "wait_for",
];

/// After these, `"player"` is the tag that any project's player has.
const A_TAG_FOLLOWS: &[&str] = &["has_tag", "if_tag", "ignores", "tag", "targets", "unless_tag"];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Definition(Kind, String),
    /// A script, an image or a sound, by its path from the root.
    File(String),
    /// Whoever a level places or a scenario spawns as the player.
    Player,
}

pub struct Stock {
    pub(super) files: Files,
    pub(super) tests: Vec<TestFile>,
    pub(super) definitions: BTreeMap<Part, Item>,
    needs: BTreeMap<Part, Vec<Part>>,
}

impl Stock {
    pub fn new() -> Self {
        let files = built_in::stock();
        let documents = Documents::parse(&files);
        let definitions = documents.names().filter_map(|(word, name)| {
            let kind = Kind::from_str(word, false).ok()?;
            Some((Part::Definition(kind, name.into()), definition(&documents, kind, name)?))
        });
        let (definitions, tests) = (definitions.collect(), scenarios::read(&files));
        let mut stock = Self { files, tests, definitions, needs: BTreeMap::new() };
        let scripts = stock.files.iter().filter(|(path, _)| path.ends_with(".lua"));
        let parts = scripts.map(|(path, _)| Part::File(path.into())).chain(stock.definitions.keys().cloned());
        stock.needs = parts.map(|part| (part.clone(), stock.named_by(&part))).collect();
        stock
    }

    /// What a string stands for after this word, in a definition of kind `within` or else in Lua.
    pub fn part(&self, within: Option<Kind>, word: &str, text: &str) -> Option<Part> {
        let kinds = match word {
            _ if NO_NAME_FOLLOWS.contains(&word) => return None,
            _ if text == "player" && A_TAG_FOLLOWS.contains(&word) => return None,
            "require" => {
                let paths = ["scripts", "tests"].map(|top| format!("{top}/{}.lua", text.replace('.', "/")));
                return paths.into_iter().find(|path| self.files.get(path).is_some()).map(Part::File);
            }
            "extends" => within?.sharing_names(),
            "sprite" => vec![Kind::Sprite],
            "sound" | "music" => vec![Kind::Sound],
            "popup" => vec![Kind::Popup],
            "act" | "actions" => vec![Kind::Action],
            "tile" | "set_tile" | "only" => vec![Kind::Tile],
            _ if text == "player" => return Some(Part::Player),
            _ => Kind::value_variants().into(),
        };
        let mut defined = kinds.into_iter().map(|kind| Part::Definition(kind, text.into()));
        defined.find(|part| self.definitions.contains_key(part)).or_else(|| {
            let paths = ["scripts", "content"].map(|top| format!("{top}/{text}"));
            paths.into_iter().find(|path| self.files.get(path).is_some()).map(Part::File)
        })
    }

    pub fn named_in_lua(&self, source: &str) -> Vec<Part> {
        let mut named = Vec::new();
        replace_in_lua(source, &mut |word, text| {
            named.extend(self.part(None, word, text));
            None
        });
        named
    }

    fn named_by(&self, part: &Part) -> Vec<Part> {
        let mut named = Vec::new();
        match part {
            Part::Definition(kind, _) => {
                replace_in_toml(&mut self.definitions[part].clone(), &mut |word, text| {
                    named.extend(self.part(Some(*kind), word, text));
                    None
                })
            }
            Part::File(path) => named = self.named_in_lua(&String::from_utf8_lossy(self.bytes(path))),
            Part::Player => {}
        }
        named
    }

    pub fn bytes(&self, path: &str) -> &[u8] {
        self.files.get(path).unwrap_or_default()
    }

    /// These parts, then what they need, and so on; but neither what `is_there` nor what only that needs.
    pub fn with_needs(
        &self,
        parts: impl IntoIterator<Item = Part>,
        is_there: impl Fn(&Part) -> bool,
    ) -> Vec<Part> {
        let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
        let mut waiting: Vec<Part> = parts.into_iter().collect();
        waiting.reverse();
        while let Some(part) = waiting.pop() {
            if seen.insert(part.clone()) && !is_there(&part) {
                waiting.extend(self.needs.get(&part).into_iter().flatten().rev().cloned());
                found.push(part);
            }
        }
        found
    }
}

/// A definition with the comment that stands right above it. A sprite takes in what it extends, as that is
/// often the look of something unrelated.
pub fn definition(documents: &Documents, kind: Kind, name: &str) -> Option<Item> {
    let word = kind.word();
    // A pack can be left out, so the project cannot lean on what one defines.
    let (_, item) = documents.definition(&word, name).filter(|(file, _)| file.starts_with("content/"))?;
    let mut table = item.as_table()?.clone();
    if kind == Kind::Sprite {
        for parent in documents.lineage(&word, name).skip(1).filter_map(Item::as_table) {
            for (key, value) in parent {
                table.entry(key).or_insert(value.clone());
            }
        }
        table.remove("extends");
    }
    let above = table.decor().prefix().and_then(|text| text.as_str()).unwrap_or_default();
    let comment = above.rsplit("\n\n").next().unwrap_or_default().trim_start().to_owned();
    table.decor_mut().set_prefix(comment);
    Some(Item::Table(table))
}
