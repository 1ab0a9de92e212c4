use std::path::PathBuf;
use std::{fs, io};

use trapline::ProjectDir;

/// A kind of file that the window numbers and keeps in a folder of its own.
#[derive(Clone, Copy)]
pub struct Shelf {
    folder: &'static str,
    extension: &'static str,
}

pub const SAVES: Shelf = Shelf { folder: "saves", extension: "save" };
pub const RECORDINGS: Shelf = Shelf { folder: "recordings", extension: "rec" };

/// The project on disk, or a game's own folder for saves. Paths are from its root.
pub struct Folder(pub ProjectDir);

impl Folder {
    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path_of(file)
    }

    /// Writes a file on `shelf` under a name that is free, such as `saves/main-3.save`, and returns that.
    pub fn shelve(&self, shelf: Shelf, name: &str, bytes: &[u8]) -> Result<String, String> {
        let mut files = (1..).map(|n| format!("{}/{}-{n}.{}", shelf.folder, stem(name), shelf.extension));
        let file = files.find(|file| !self.path(file).exists()).expect("the numbers have no end");
        self.create(&file, bytes).map(|()| file)
    }

    /// The files on `shelf`, newest first.
    pub fn list(&self, shelf: Shelf) -> Vec<String> {
        let mut files: Vec<_> = (fs::read_dir(self.path(shelf.folder)).into_iter().flatten().flatten())
            .filter(|entry| entry.path().extension().is_some_and(|extension| extension == shelf.extension))
            .filter_map(|entry| {
                Some((entry.metadata().ok()?.modified().ok()?, entry.file_name().into_string().ok()?))
            })
            .collect();
        files.sort();
        files.into_iter().rev().map(|(_, name)| format!("{}/{name}", shelf.folder)).collect()
    }

    /// Writes a file that is not there yet.
    pub fn create(&self, file: &str, bytes: impl AsRef<[u8]>) -> Result<(), String> {
        let path = self.path(file);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(self.0.root()))?;
            trapline::write_new_file(&path, bytes)
        };
        write().map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => format!("{file} is there already; choose another name"),
            _ => cannot_write(file, &error),
        })
    }

    pub fn replace(&self, file: &str, bytes: impl AsRef<[u8]>) -> Result<(), String> {
        let path = self.path(file);
        let written = fs::create_dir_all(path.parent().unwrap_or(&path));
        written.and_then(|()| trapline::write_file(&path, bytes)).map_err(|error| cannot_write(file, &error))
    }
}

/// The file that a test called `name` is written to.
pub fn test_file(name: &str) -> String {
    format!("tests/{}.lua", stem(name))
}

/// `name` as part of a file's name: its words in lower case, joined by underscores.
pub fn stem(name: &str) -> String {
    let name = name.replace(['\'', '’'], "");
    let words: Vec<&str> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "play".into() } else { words.join("_").to_lowercase().chars().take(60).collect() }
}

fn cannot_write(file: &str, error: &io::Error) -> String {
    format!("cannot write {file}: {error}")
}
