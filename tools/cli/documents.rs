//! A project's TOML files, parsed so that they can be searched.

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
}
