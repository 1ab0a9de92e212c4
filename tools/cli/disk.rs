//! Reading and writing files, with errors that name them.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::Context;

/// Reads a save or a recording.
pub fn read_with<T>(
    path: &Path,
    decode: impl FnOnce(&[u8]) -> Result<T, trapline::Error>,
) -> anyhow::Result<T> {
    let read = || anyhow::Ok(decode(&fs::read(path)?)?);
    read().with_context(|| format!("cannot read `{}`", path.display()))
}

/// Writes a file all or nothing, and makes the folders above it.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    make_folders_for(path)?;
    trapline::write_file(path, bytes).map_err(|cause| cannot_write(path, &cause))
}

/// Like [`write`], but refuses to replace a file.
pub fn write_new(path: &Path, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    make_folders_for(path)?;
    trapline::write_new_file(path, bytes).map_err(|cause| cannot_write(path, &cause))
}

/// Writes new files under `root`, in order. If one fails, those before it and their new folders are taken away.
pub fn write_all_new(root: &Path, files: &[(&str, &[u8])]) -> anyhow::Result<()> {
    let mut made: Vec<PathBuf> = Vec::new();
    let written = files.iter().try_for_each(|(file, bytes)| {
        let path = root.join(file);
        let missing: Vec<_> = path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
        made.extend(missing.into_iter().rev().map(PathBuf::from));
        write_new(&path, bytes).map(|()| made.push(path))
    });
    if written.is_err() {
        for path in made.iter().rev() {
            // The first failure is the one to report.
            fs::remove_file(path).or_else(|_| fs::remove_dir(path)).ok();
        }
    }
    written
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> anyhow::Error {
    let fix = match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "; free some space and try again",
        ErrorKind::PermissionDenied => "; the file and its folder must both be writable",
        _ => "",
    };
    anyhow::anyhow!("cannot write `{}`: {cause}{fix}", path.display())
}

pub fn make_folders_for(path: &Path) -> anyhow::Result<()> {
    anyhow::ensure!(!path.is_dir(), "cannot write `{}`: it is a folder", path.display());
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder `{}`", folder.display()))
}

/// A path's extension in lower case; empty if it has none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
