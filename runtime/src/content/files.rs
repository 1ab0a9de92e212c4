use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::Name;

/// A project's files in memory, by their path from its root (`content/traps.toml`).
///
/// Clones share the bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files(BTreeMap<Name, Arc<[u8]>>);

impl Files {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces one file.
    pub fn insert(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.0.insert(path.into(), bytes.as_ref().into());
    }

    /// Takes one file out.
    pub fn remove(&mut self, path: &str) {
        self.0.remove(path);
    }

    /// One file's bytes.
    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.0.get(path).map(|bytes| &**bytes)
    }

    /// Every path with its bytes, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(path, bytes)| (path.as_str(), &**bytes))
    }

    /// The paths that were added, changed or deleted since `old`, in order.
    pub(crate) fn changed_since(&self, old: &Files) -> Vec<Name> {
        let differs = |path: &&Name| self.0.get(*path) != old.0.get(*path);
        let mut paths: Vec<Name> = self.0.keys().chain(old.0.keys()).filter(differs).cloned().collect();
        paths.sort();
        paths.dedup();
        paths
    }

    /// A file as text, without a byte order mark and with line feeds; or why it is not text.
    pub(crate) fn text(&self, path: &str) -> Result<String, String> {
        let bytes = self.get(path).ok_or_else(|| format!("there is no file `{path}`"))?;
        let text =
            str::from_utf8(bytes).map_err(|_| "this file is not UTF-8; save it as UTF-8".to_owned())?;
        Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
    }
}

impl<P: AsRef<str>, B: AsRef<[u8]>> FromIterator<(P, B)> for Files {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        let mut all = Self::new();
        files.into_iter().for_each(|(path, bytes)| all.insert(path.as_ref(), bytes));
        all
    }
}
