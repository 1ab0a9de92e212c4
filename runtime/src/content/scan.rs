//! From a folder on disk to `Files`.

use std::io::ErrorKind;
use std::path::Path;
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use super::files::check_size;
use super::{Files, paths};

/// Art sources and notes may lie beside the content; only these are read.
const ENDINGS: [&str; 10] = ["toml", "lua", "png", "wav", "ogg", "tmx", "tsx", "tx", "xml", "tiled-project"];

/// The folders of a project, without and with its scenarios.
pub(crate) fn folders(with_tests: bool) -> &'static [&'static str] {
    if with_tests { &["content", "scripts", "tests"] } else { &["content", "scripts"] }
}

impl Files {
    /// Reads `content/` and `scripts/` of the project in `dir`, following links and skipping hidden files.
    ///
    /// A file that cannot be read, or is too large, becomes a problem when the project loads.
    pub fn read(dir: impl AsRef<Path>) -> Self {
        scan(dir.as_ref(), false, &mut |_| {})
    }

    /// As [`Files::read`], with the scenarios under `tests/`.
    pub fn read_with_tests(dir: impl AsRef<Path>) -> Self {
        scan(dir.as_ref(), true, &mut |_| {})
    }
}

/// Reads a project. `visit` is shown each folder before any file in it is read, and each link.
pub(crate) fn scan(root: &Path, with_tests: bool, visit: &mut dyn FnMut(&Path)) -> Files {
    let mut files = Files::new();
    if !root.join("content").is_dir() {
        let root = std::path::absolute(root).unwrap_or_else(|_| root.into());
        let cause = format!("there is no `content/` folder in {}; a project needs one", root.display());
        files.insert_unread("content", cause);
    }
    for &folder in folders(with_tests) {
        let name = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned();
        let wanted =
            |path: &str| if folder == "tests" { paths::has_ending(path, "lua") } else { is_read(path) };
        let mut walk = WalkDir::new(root.join(folder)).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            match entry {
                Ok(entry) if is_skipped(&entry, folder) || leads_back(&entry, root) => {
                    if entry.file_type().is_dir() {
                        walk.skip_current_dir();
                    }
                }
                Ok(entry) if entry.file_type().is_dir() => visit(entry.path()),
                Ok(entry) => {
                    let path = name(entry.path());
                    if entry.file_type().is_file() && wanted(&path) {
                        if entry.path_is_symlink() {
                            visit(entry.path());
                        }
                        read_file(&mut files, entry.path(), &path);
                    }
                }
                Err(error) => {
                    // A link back to a folder above it has no `io_error`, and holds nothing new.
                    let (Some(at), Some(cause)) = (error.path(), error.io_error()) else { continue };
                    let path = name(at);
                    if paths::tidy(&path).split('/').any(paths::is_litter) {
                        continue;
                    }
                    if at.is_symlink() {
                        visit(at);
                        if wanted(&path) {
                            files.insert_unread(&path, format!("this link leads to no file: {cause}"));
                        }
                    } else if cause.kind() != ErrorKind::NotFound {
                        files.insert_unread(&path, unreadable(cause));
                    }
                }
            }
        }
    }
    files
}

/// Whether a file of this name counts.
pub(crate) fn is_read(path: &str) -> bool {
    ENDINGS.iter().any(|ending| paths::has_ending(path, ending)) || without_txt(path).is_some()
}

/// `traps.toml` for `traps.toml.txt`, which is how Notepad saves it.
pub(super) fn without_txt(path: &str) -> Option<&str> {
    let meant = paths::has_ending(path, "txt").then(|| &path[..path.len() - ".txt".len()])?;
    (paths::has_ending(meant, "toml") || paths::has_ending(meant, "lua")).then_some(meant)
}

fn is_skipped(entry: &DirEntry, folder: &str) -> bool {
    let another_project = || entry.file_type().is_dir() && entry.path().join("content").is_dir();
    entry.depth() > 0
        && (paths::is_litter(&entry.file_name().to_string_lossy())
            || (folder == "tests" && another_project()))
}

/// Whether it is a link to a folder that holds the link itself, or the whole project.
fn leads_back(entry: &DirEntry, root: &Path) -> bool {
    let holds =
        |inner: &Path| Some(fs::canonicalize(inner).ok()?.starts_with(fs::canonicalize(entry.path()).ok()?));
    entry.path_is_symlink()
        && entry.path().parent().into_iter().chain([root]).any(|inner| holds(inner) == Some(true))
}

fn read_file(files: &mut Files, at: &Path, path: &str) {
    let read = fs::metadata(at).and_then(|metadata| match check_size(path, metadata.len()) {
        Ok(()) => fs::read(at).map(Ok),
        Err(too_large) => Ok(Err(too_large)),
    });
    match read {
        Ok(Ok(bytes)) => files.insert(path, bytes),
        Ok(Err(too_large)) => files.insert_unread(path, too_large),
        // Deleted since its folder was listed.
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => files.insert_unread(path, unreadable(&error)),
    }
}

fn unreadable(error: &io::Error) -> String {
    format!("this cannot be read: {error}")
}
