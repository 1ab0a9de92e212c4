//! The TOML files of a project and its packs, parsed so that they can be searched.

use toml_edit::{DocumentMut, Item};
use trapline::Files;

pub struct Documents(Vec<(String, DocumentMut)>);

impl Documents {
    /// Those that do not parse are left out: loading the project reports them.
    pub fn parse(files: &Files) -> Self {
        let parse =
            |(path, bytes): (&str, &[u8])| Some((path.to_owned(), str::from_utf8(bytes).ok()?.parse().ok()?));
        let is_content = |path: &str| {
            matches!(Vec::from_iter(path.split('/'))[..], ["content", ..] | ["packs", _, "content", ..])
        };
        let is_toml = |path: &str| is_content(path) && path.to_lowercase().ends_with(".toml");
        Self(files.iter().filter(|(path, _)| is_toml(path)).filter_map(parse).collect())
    }

    /// The file that has `[kind.name]`, and that table.
    pub fn definition(&self, kind: &str, name: &str) -> Option<(&str, &Item)> {
        self.0.iter().find_map(|(path, document)| Some((path.as_str(), document.get(kind)?.get(name)?)))
    }

    /// The kind and name of every definition.
    pub fn names(&self) -> impl Iterator<Item = (&str, &str)> {
        let kinds = self.0.iter().flat_map(|(_, document)| document.iter());
        kinds
            .filter_map(|(kind, item)| Some((kind, item.as_table_like()?)))
            .flat_map(|(kind, table)| table.iter().map(move |(name, _)| (kind, name)))
    }

    /// `[kind.name]`, then what it extends, and so on.
    pub fn lineage<'a>(&'a self, kind: &'a str, name: &str) -> impl Iterator<Item = &'a Item> {
        let table = move |name: &str| Some(self.definition(kind, name)?.1);
        std::iter::successors(table(name), move |child| table(child.get("extends")?.as_str()?))
            .take(self.names().count())
    }
}
