//! From a folder on disk to `Files`.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use super::files::check_size;
use super::{Files, MANIFEST, ProjectDir, paths};

/// Art sources and notes may lie beside the content; only these are read.
const ENDINGS: [&str; 10] = ["toml", "lua", "png", "wav", "ogg", "tmx", "tsx", "tx", "xml", "tiled-project"];

/// What a scan meets, for a watcher.
pub(crate) enum Met<'p> {
    /// A folder, before any file in it is read; or a link.
    Visited(&'p Path),
    /// What counts if it is there.
    Sought(&'p Path),
}

impl Files {
    /// Reads `content/`, `scripts/` and `packs/` of the project in `dir`, following links and skipping hidden
    /// files. A [`ProjectDir`] chooses among the packs.
    ///
    /// A file that cannot be read, or is too large, becomes a problem when the project loads.
    pub fn read(dir: impl AsRef<Path>) -> Self {
        ProjectDir::new(dir).read()
    }

    /// As [`Files::read`], with the scenarios under `tests/`.
    pub fn read_with_tests(dir: impl AsRef<Path>) -> Self {
        ProjectDir::new(dir).with_tests().read()
    }
}

pub(crate) fn scan(dir: &ProjectDir, meet: &mut dyn FnMut(Met)) -> Files {
    let root = &dir.root;
    let mut scan = Scan { files: Files::new(), with_tests: dir.with_tests, project: root, meet };
    if !root.join("content").is_dir() {
        let root = std::path::absolute(root).unwrap_or_else(|_| root.into());
        let cause = format!("there is no `content/` folder in {}; a project needs one", root.display());
        scan.files.insert_unread("content", cause);
    }
    scan.folders(&Tree { root, prefix: "", fence: None });
    let mut known: BTreeMap<String, PathBuf> = BTreeMap::new();
    for (name, folder) in scan.own_packs().into_iter().chain(dir.added.iter().cloned()) {
        if dir.left_out.contains(&name) {
            continue;
        }
        (scan.meet)(Met::Sought(&folder));
        let cause = match (fs::canonicalize(&folder), known.get(&name)) {
            (Ok(real), None) => {
                scan.pack(&Tree { root: &folder, prefix: &paths::root_of(&name), fence: Some(&real) });
                known.insert(name, real);
                continue;
            }
            (Ok(real), Some(first)) if real == *first => continue,
            (Ok(real), Some(first)) => {
                format!(
                    "two packs are called `{name}`, {} and {}; rename one folder",
                    first.display(),
                    real.display()
                )
            }
            (Err(cause), _) => format!("the pack in {} cannot be read: {cause}", folder.display()),
        };
        scan.files.insert_unread(&format!("packs/{name}"), cause);
    }
    dir.settings.iter().for_each(|setting| scan.files.set(setting));
    scan.files
}

pub(super) fn own_packs(project: &Path) -> Vec<(String, PathBuf)> {
    Scan { files: Files::new(), with_tests: false, project, meet: &mut |_| {} }.own_packs()
}

struct Scan<'a> {
    files: Files,
    with_tests: bool,
    project: &'a Path,
    meet: &'a mut dyn FnMut(Met),
}

/// The folder of the project or of a pack.
struct Tree<'a> {
    root: &'a Path,
    /// What its files' paths start with.
    prefix: &'a str,
    /// The real folder that no link may leave. A pack comes from strangers, and what is read goes into saves.
    fence: Option<&'a Path>,
}

impl Tree<'_> {
    fn name(&self, path: &Path) -> String {
        format!("{}{}", self.prefix, path.strip_prefix(self.root).unwrap_or(path).to_string_lossy())
    }

    fn is_left_by(&self, link: &Path) -> bool {
        let leaves = |fence| fs::canonicalize(link).is_ok_and(|real| !real.starts_with(fence));
        self.fence.is_some_and(|fence| link.is_symlink() && leaves(fence))
    }
}

const LEAVES_THE_PACK: &str = "this link leads outside the pack's folder; put a copy in its place";

impl Scan<'_> {
    /// The folders under `packs/`, each with its name.
    fn own_packs(&mut self) -> Vec<(String, PathBuf)> {
        let tree = Tree { root: self.project, prefix: "", fence: None };
        let folders = self.list(&tree, &self.project.join("packs"));
        let name =
            |folder: &Path| paths::tidy(&folder.file_name().unwrap_or_default().to_string_lossy()).into();
        folders.into_iter().map(|folder| (name(&folder), folder)).collect()
    }

    fn pack(&mut self, tree: &Tree) {
        self.list(tree, tree.root);
        self.folders(tree);
        // Only its files tell that a pack is there.
        let manifest = format!("{}{MANIFEST}", tree.prefix);
        if !self.files.has(&paths::tidy(&manifest)) && !self.files.has_content_in(tree.prefix) {
            // A blank one is how the loader knows a pack that holds nothing at all.
            self.files.insert(&manifest, if tree.root.join("tests").is_dir() { "needs = []" } else { "" });
        }
    }

    /// Reads the TOML and Lua directly in `folder`, and gives its folders.
    fn list(&mut self, tree: &Tree, folder: &Path) -> Vec<PathBuf> {
        (self.meet)(Met::Sought(folder));
        (self.meet)(Met::Visited(folder));
        let entries = fs::read_dir(folder).inspect_err(|cause| {
            if !matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
                self.files.insert_unread(tree.name(folder).trim_end_matches('/'), unreadable(cause));
            }
        });
        let entries = entries.into_iter().flatten().flatten();
        let shown = entries.filter(|entry| !paths::is_litter(&entry.file_name().to_string_lossy()));
        let (folders, files): (Vec<_>, Vec<_>) =
            shown.map(|entry| entry.path()).partition(|path| path.is_dir());
        for file in files.iter().filter(|file| file.is_file()) {
            let path = tree.name(file);
            if paths::has_ending(&path, "toml")
                || paths::has_ending(&path, "lua")
                || without_txt(&path).is_some()
            {
                self.file(tree, file, &path);
            }
        }
        folders
    }

    fn file(&mut self, tree: &Tree, at: &Path, path: &str) {
        if tree.is_left_by(at) {
            return self.files.insert_unread(path, LEAVES_THE_PACK.into());
        }
        if at.is_symlink() {
            (self.meet)(Met::Visited(at));
        }
        read_file(&mut self.files, at, path);
    }

    fn folders(&mut self, tree: &Tree) {
        for folder in ["content", "scripts", "tests"].into_iter().take(2 + usize::from(self.with_tests)) {
            (self.meet)(Met::Sought(&tree.root.join(folder)));
            self.walk(tree, folder);
        }
    }

    fn walk(&mut self, tree: &Tree, folder: &str) {
        let wanted =
            |path: &str| if folder == "tests" { paths::has_ending(path, "lua") } else { is_read(path) };
        let mut walk = WalkDir::new(tree.root.join(folder)).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    if is_skipped(&entry, folder) || leads_back(&entry, tree.root) {
                        walk.skip_current_dir();
                    } else if tree.is_left_by(entry.path()) {
                        self.files.insert_unread(&tree.name(entry.path()), LEAVES_THE_PACK.into());
                        walk.skip_current_dir();
                    } else {
                        (self.meet)(Met::Visited(entry.path()));
                    }
                }
                Ok(entry) => {
                    let path = tree.name(entry.path());
                    if entry.file_type().is_file() && wanted(&path) && !is_skipped(&entry, folder) {
                        self.file(tree, entry.path(), &path);
                    }
                }
                Err(error) => {
                    // A link back to a folder above it has no `io_error`, and holds nothing new.
                    let (Some(at), Some(cause)) = (error.path(), error.io_error()) else { continue };
                    let path = tree.name(at);
                    if paths::tidy(&path).split('/').any(paths::is_litter) {
                        continue;
                    }
                    if at.is_symlink() {
                        (self.meet)(Met::Visited(at));
                        if wanted(&path) {
                            self.files.insert_unread(&path, format!("this link leads to no file: {cause}"));
                        }
                    } else if cause.kind() != ErrorKind::NotFound {
                        self.files.insert_unread(&path, unreadable(cause));
                    }
                }
            }
        }
    }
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
