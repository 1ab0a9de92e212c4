//! Paths as people type them.

use std::borrow::Cow;

use super::Files;
use super::files::composed;
use crate::base::{Name, did_you_mean};

/// The one spelling of a path: forward slashes, no `./`, composed accents, and `..` worked out where it can be.
pub(crate) fn tidy(path: &str) -> Cow<'_, str> {
    if path.is_ascii() && !path.contains('\\') && !path.contains("./") && !path.contains("//") {
        return path.into();
    }
    let path = composed(path);
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/").into()
}

/// Whether a file or folder of this name is hidden, or an editor's own.
pub(crate) fn is_litter(name: &str) -> bool {
    name.starts_with('.') || name.ends_with('~') || name == "__MACOSX"
}

pub(crate) fn has_ending(path: &str, ending: &str) -> bool {
    let split = path.len().checked_sub(ending.len()).and_then(|at| path.split_at_checked(at));
    split.is_some_and(|(stem, own)| stem.ends_with('.') && own.eq_ignore_ascii_case(ending))
}

/// What the file of each `--set` is called, before its number.
pub(super) const SETTING: &str = "--set ";

pub(crate) fn setting_number(path: &str) -> Option<u16> {
    path.strip_prefix(SETTING)?.parse().ok()
}

/// `packs/NAME/`
pub(super) fn root_of(pack: &str) -> String {
    format!("packs/{pack}/")
}

/// The pack that a file lies in.
pub(crate) fn pack_of(path: &str) -> Option<&str> {
    Some(path.strip_prefix("packs/")?.split_once('/')?.0)
}

/// A path as the folder of its pack (nothing for the project's), and the way from there.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.split_at(pack_of(path).map_or(0, |pack| "packs/".len() + pack.len() + 1))
}

/// The way to a file from `content`, `scripts` or `tests`, be that the project's or a pack's.
pub(crate) fn under<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    split(path).1.strip_prefix(folder)?.strip_prefix('/')
}

/// The file that `typed` names from `folder` in the first of `roots` that has it, as a path from the project's root.
pub(super) fn find(
    files: &Files,
    roots: &[&str],
    folder: &str,
    typed: &str,
    hints: bool,
) -> Result<Name, String> {
    let typed = typed.trim();
    let path = tidy(&format!("{folder}/{typed}")).into_owned();
    let absolute = typed.starts_with(['/', '\\']) || typed.starts_with("~/") || typed.get(1..2) == Some(":");
    let Some(inner) = path.strip_prefix(&format!("{folder}/")).filter(|_| !absolute) else {
        let whose = if roots[0].is_empty() { "project" } else { "pack" };
        return Err(format!(
            "the path `{typed}` leads outside the {whose}'s `{folder}/` folder; put the file there and name it from there"
        ));
    };
    if let Some(found) = roots.iter().map(|root| format!("{root}{path}")).find(|path| files.has(path)) {
        return Ok(found.into());
    }
    let hint = if hints { hint(files, roots, folder, inner) } else { String::new() };
    Err(format!("there is no file `{}{path}`{hint}", roots[0]))
}

/// Why a file that some pack has is out of reach from `roots`, if that is so.
pub(crate) fn out_of_reach(files: &Files, roots: &[&str], path: &str) -> Option<String> {
    let pack = pack_of(files.paths().find(|other| split(other).1 == path)?)?;
    Some(match roots[0] {
        "" => format!("only the pack `{pack}` has it, and the project cannot name a pack's files"),
        root => format!("the pack `{pack}` has it, so add that to `needs` in `{root}pack.toml`"),
    })
}

fn hint(files: &Files, roots: &[&str], folder: &str, typed: &str) -> String {
    if let Some(cause) = out_of_reach(files, roots, &format!("{folder}/{typed}")) {
        return format!("; {cause}");
    }
    if typed.contains(char::is_control) {
        return "; in double quotes a backslash starts an escape, so write `/`".into();
    }
    if typed.split('/').any(is_litter) {
        return "; hidden files and editors' backups are never read".into();
    }
    let known =
        || files.paths().filter(|path| roots.contains(&split(path).0)).filter_map(|path| under(folder, path));
    let stem = |path: &str| {
        let name = path.rsplit('/').next().unwrap_or(path);
        name.split('.').next().unwrap_or(name).to_lowercase()
    };
    let (lower, typed_stem) = (typed.to_lowercase(), stem(typed));
    if let Some(path) = known().find(|path| path.to_lowercase() == lower) {
        return format!("; upper and lower case differ: did you mean `{path}`?");
    }
    let elsewhere = known().find(|path| stem(path) == typed_stem && !has_ending(path, "toml"));
    match elsewhere.or_else(|| did_you_mean(typed, known())) {
        Some(path) => format!("; did you mean `{path}`?"),
        None => format!("; the path starts at `{folder}/`"),
    }
}
