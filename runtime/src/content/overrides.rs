//! A pack's file that has the path of one of the project's. Many games let that replace it; here a patch must name it.

use super::index::{Definition, Index, PATCH};
use super::node::{Field, Node};
use super::reader::Reader;
use super::{Diagnostic, Files, Severity, paths};
use crate::vocabulary::Section;

/// Warns of each such image, sound or map that nothing names.
pub(super) fn check(reader: &mut Reader, index: &Index) {
    let (files, opened) = (reader.assets.files, &reader.assets.opened);
    let is_asset = |path: &str| paths::under("content", path).is_some() && !paths::has_ending(path, "toml");
    for path in files.paths().filter(|path| is_asset(path) && !opened.contains(*path)) {
        if reader.report.has_enough_warnings() {
            break;
        }
        if opened.contains(paths::split(path).1)
            && !reader.report.may_use(paths::under("content", path).unwrap_or(path))
            && let Some(message) = advice(files, index, path)
        {
            reader.report.add(Diagnostic::of_file(Severity::Warning, path, message));
        }
    }
}

/// What to say of an unused file, if it looks meant to replace the project's.
pub(super) fn advice(files: &Files, index: &Index, path: &str) -> Option<String> {
    let (root, inner) = paths::split(path);
    if root.is_empty() || files.get(inner)? == files.get(path)? {
        return None;
    }
    let typed = inner.split_once('/')?.1;
    let names_it = |node: &Node| node.as_str().is_some_and(|text| paths::tidy(text.trim()) == typed);
    let patch = |definition: &Definition| {
        let Field { key, .. } = definition.table().fields().iter().find(|field| names_it(&field.node))?;
        Some(format!("write `[{PATCH}.{}.{}]` with `{key} = {typed:?}`", definition.heading, definition.name))
    };
    let mut all = Section::ALL.into_iter().flat_map(|section| &index.section(section).list);
    let fix = all.find_map(patch).unwrap_or("patch the key that names it".into());
    Some(format!("this file is unused, as a pack's file does not replace the project's by itself; {fix}"))
}
