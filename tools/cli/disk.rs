//! Reading and writing files, with errors that name them.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::Context;

/// Reads a save or a recording.
pub fn read_with<T>(
    path: &Path,
    decode: impl FnOnce(&[u8]) -> Result<T, trapline::Error>,
) -> anyhow::Result<T> {
    let read = || anyhow::Ok(decode(&fs::read(path)?)?);
    read().with_context(|| format!("cannot read `{}`", path.display()))
}

/// Writes a file that the user asked for, and the folders above it.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    make_folders_for(path)?;
    fs::write(path, bytes).with_context(|| format!("cannot write `{}`", path.display()))
}

/// Like [`write`], but refuses to replace a file.
pub fn write_new(path: &Path, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    make_folders_for(path)?;
    fs::File::create_new(path)
        .and_then(|mut file| file.write_all(bytes.as_ref()))
        .with_context(|| format!("cannot write `{}`", path.display()))
}

/// Called before long work too, so that a path which cannot be written shows at the start.
pub fn make_folders_for(path: &Path) -> anyhow::Result<()> {
    anyhow::ensure!(!path.is_dir(), "cannot write `{}`: it is a folder", path.display());
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder `{}`", folder.display()))
}

/// A path's extension in lower case; empty if it has none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
