//! A project's TOML files, parsed so that they can be searched and edited.

use toml_edit::{DocumentMut, Item};
use trapline::Files;

pub struct Documents(Vec<(String, DocumentMut)>);

impl Documents {
    /// Those that do not parse are left out: loading the project reports them.
    pub fn parse(files: &Files) -> Self {
        let parse =
            |(path, bytes): (&str, &[u8])| Some((path.to_owned(), str::from_utf8(bytes).ok()?.parse().ok()?));
        let is_toml = |path: &str| path.starts_with("content/") && path.to_lowercase().ends_with(".toml");
        Self(files.iter().filter(|(path, _)| is_toml(path)).filter_map(parse).collect())
    }

    /// The file that has `[kind.name]`, and that table.
    pub fn definition(&self, kind: &str, name: &str) -> Option<(&str, &Item)> {
        self.0.iter().find_map(|(path, document)| Some((path.as_str(), document.get(kind)?.get(name)?)))
    }

    pub fn document_mut(&mut self, path: &str) -> Option<&mut DocumentMut> {
        self.0.iter_mut().find(|(known, _)| known == path).map(|(_, document)| document)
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
