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

/// The file that `typed` names from `folder`, as a path from the project's root.
pub(crate) fn find(files: &Files, folder: &str, typed: &str) -> Result<Name, String> {
    let typed = typed.trim();
    let path = tidy(&format!("{folder}/{typed}")).into_owned();
    let absolute = typed.starts_with(['/', '\\']) || typed.starts_with("~/") || typed.get(1..2) == Some(":");
    let Some(inner) = path.strip_prefix(&format!("{folder}/")).filter(|_| !absolute) else {
        return Err(format!(
            "the path `{typed}` leads outside the project's `{folder}/` folder; put the file there and name it from there"
        ));
    };
    if files.get(&path).is_some() || files.unread().any(|(unread, _)| **unread == path) {
        return Ok(path.into());
    }
    Err(format!("there is no file `{path}`{}", hint(files, folder, inner)))
}

fn hint(files: &Files, folder: &str, typed: &str) -> String {
    if typed.contains(char::is_control) {
        return "; in double quotes a backslash starts an escape, so write `/`".into();
    }
    if typed.split('/').any(is_litter) {
        return "; hidden files and editors' backups are never read".into();
    }
    let known = || files.paths().filter_map(|path| path.strip_prefix(folder)?.strip_prefix('/'));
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
