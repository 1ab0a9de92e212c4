use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::paths;
use crate::base::{Name, limits};

/// A project's files in memory, by their path from its root (`content/traps.toml`).
///
/// Clones share the bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files {
    bytes: Arc<FxHashMap<Name, Arc<[u8]>>>,
    /// The same paths, in order. A reload looks each up many times, which is slow in an ordered map.
    order: Arc<BTreeSet<Name>>,
    /// The files and folders that could not be read, each with the cause.
    unread: BTreeMap<Name, String>,
}

impl Files {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces one file.
    pub fn insert(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.insert_shared(Name::from(&*paths::tidy(path)), bytes.as_ref().into());
    }

    pub(crate) fn insert_shared(&mut self, path: Name, bytes: Arc<[u8]>) {
        self.unread.remove(&path);
        Arc::make_mut(&mut self.order).insert(path.clone());
        Arc::make_mut(&mut self.bytes).insert(path, bytes);
    }

    /// Takes one file out.
    pub fn remove(&mut self, path: &str) {
        self.remove_exact(&paths::tidy(path));
    }

    fn remove_exact(&mut self, path: &str) {
        self.unread.remove(path);
        Arc::make_mut(&mut self.order).remove(path);
        Arc::make_mut(&mut self.bytes).remove(path);
    }

    /// One file's bytes.
    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.bytes.get(path).or_else(|| self.bytes.get(&*paths::tidy(path))).map(|bytes| &**bytes)
    }

    pub(super) fn shared(&self, path: &str) -> Option<Arc<[u8]>> {
        self.bytes.get(path).cloned()
    }

    /// Every path with its bytes, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.paths().map(|path| (path.as_str(), &*self.bytes[path]))
    }

    /// `path`, if a file is stored under exactly that spelling.
    pub(super) fn exact(&self, path: &str) -> Option<&Name> {
        self.bytes.get_key_value(path).map(|(path, _)| path)
    }

    /// Whether there is such a file, be it unreadable.
    pub(super) fn has(&self, path: &str) -> bool {
        self.bytes.contains_key(path) || self.unread.contains_key(path)
    }

    /// Whether the pack in `root` has any file but its scenarios.
    pub(super) fn has_content_in(&self, root: &str) -> bool {
        let own = self.order.range(Name::from(root)..).take_while(|path| path.starts_with(root));
        own.into_iter().any(|path| paths::under("tests", path).is_none())
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Name> {
        self.order.iter()
    }

    /// What could not be read, each with the cause.
    pub(crate) fn unread(&self) -> impl Iterator<Item = (&Name, &str)> {
        self.unread.iter().map(|(path, cause)| (path, cause.as_str()))
    }

    pub(super) fn insert_unread(&mut self, path: &str, cause: String) {
        self.unread.insert((*paths::tidy(path)).into(), cause);
    }

    /// Drops the scenarios and any editor litter.
    pub(crate) fn keep_content(&mut self) {
        *self = self.only(|path| {
            let (root, inner) = paths::split(path);
            let is_wanted = match inner.split_once('/') {
                Some((folder, _)) => {
                    matches!(folder, "content" | "scripts") || (folder == "packs" && root.is_empty())
                }
                None if root.is_empty() => {
                    matches!(inner, "content" | "scripts" | "packs") || paths::setting_number(inner).is_some()
                }
                None => inner != "tests",
            };
            is_wanted && !path.split('/').any(paths::is_litter)
        });
    }

    pub(crate) fn only(&self, wanted: impl Fn(&str) -> bool) -> Self {
        let mut kept = self.clone();
        self.paths()
            .chain(self.unread.keys())
            .filter(|path| !wanted(path))
            .for_each(|path| kept.remove_exact(path));
        kept
    }

    /// Makes each unchanged file share its bytes with `old`, so that versions cost only what changed.
    pub(crate) fn share_with(&mut self, old: &Files) {
        for (path, same) in old.bytes.iter() {
            if self.bytes.get(path).is_some_and(|bytes| !Arc::ptr_eq(bytes, same) && bytes == same) {
                Arc::make_mut(&mut self.bytes).insert(path.clone(), same.clone());
            }
        }
    }

    /// Whether `path` is the same here and in `old`.
    pub(crate) fn same_in(&self, old: &Files, path: &str) -> bool {
        let same_bytes = match (self.bytes.get(path), old.bytes.get(path)) {
            (Some(new), Some(old)) => Arc::ptr_eq(new, old) || new == old,
            (new, old) => new.is_none() && old.is_none(),
        };
        same_bytes && self.unread.get(path) == old.unread.get(path)
    }

    /// The paths that were added, changed or deleted since `old`, in order.
    pub(crate) fn changed_since(&self, old: &Files) -> Vec<Name> {
        let all = [self, old].into_iter().flat_map(|files| files.paths().chain(files.unread.keys()));
        let mut paths: Vec<Name> = all.filter(|path| !self.same_in(old, path)).cloned().collect();
        paths.sort();
        paths.dedup();
        paths
    }

    /// A file's bytes; or why they cannot be had.
    pub(crate) fn checked(&self, path: &str) -> Result<&[u8], String> {
        let Some(bytes) = self.get(path) else {
            return Err(self
                .unread
                .get(path)
                .cloned()
                .unwrap_or_else(|| format!("there is no file `{path}`")));
        };
        check_size(path, bytes.len() as u64).map(|()| bytes)
    }

    /// A file as text, without a byte order mark and with line feeds; or why it is not text. Its accents are
    /// composed, but for Lua's, whose strings keep their bytes.
    pub(crate) fn text(&self, path: &str) -> Result<String, String> {
        let bytes = self.checked(path)?;
        if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 1..=255, 0, ..] | [1..=255, 0, _, 0, ..])
        {
            return Err("this file is UTF-16; save it as UTF-8".into());
        }
        let text = str::from_utf8(bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            format!(
                "this file is not UTF-8 (line {line} has a character in another encoding); save it as UTF-8"
            )
        })?;
        let text = text.trim_start_matches('\u{feff}');
        let text = if super::paths::has_ending(path, "lua") { text.into() } else { composed(text) };
        Ok(if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.into_owned()
        })
    }
}

/// macOS spells `é` as two characters where other systems use one.
pub(super) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

pub(super) fn check_size(path: &str, bytes: u64) -> Result<(), String> {
    let typed = paths::has_ending(path, "toml") || paths::has_ending(path, "lua");
    let most = if typed { limits::TEXT_FILE_BYTES } else { limits::ASSET_FILE_BYTES };
    if bytes <= most as u64 {
        return Ok(());
    }
    Err(format!("this file is too large: {bytes} bytes, and the limit is {} MiB; split it", most >> 20))
}

impl<P: AsRef<str>, B: AsRef<[u8]>> FromIterator<(P, B)> for Files {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        let mut all = Self::new();
        files.into_iter().for_each(|(path, bytes)| all.insert(path.as_ref(), bytes));
        all
    }
}
