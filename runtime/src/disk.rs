//! All-or-nothing writing: the bytes go into a hidden file beside their place, which is then renamed.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// As [`std::fs::write`], but the file is whole or as it was, whenever the writing stops.
///
/// A symbolic link is followed, and a file that is there keeps its permissions. A device or a pipe is
/// written to directly.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("notes.txt");
/// trapline::write_file(&path, "all of it")?;
/// assert_eq!(std::fs::read_to_string(&path)?, "all of it");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_file(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> std::io::Result<()> {
    let (path, bytes) = (path.as_ref(), bytes.as_ref());
    // A rename alone would replace a read-only file.
    let old = match File::options().write(true).open(path) {
        Ok(mut file) => match file.metadata()? {
            old if old.is_file() => Some(old),
            _ => return file.write_all(bytes),
        },
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let path = real_path(path)?;
    draft(&path, bytes, old.as_ref())?.persist(&path)?;
    Ok(())
}

/// As [`write_file`], but fails with [`ErrorKind::AlreadyExists`] rather than replace a file.
pub fn write_new_file(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> std::io::Result<()> {
    let path = real_path(path)?;
    draft(&path, bytes.as_ref(), None)?.persist_noclobber(&path)?;
    Ok(())
}

/// Where [`write_file`] puts `path`: as [`std::fs::canonicalize`], but only the file's folder need exist.
pub fn real_path(path: impl AsRef<Path>) -> std::io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { break };
        let folder = fs::canonicalize(folder)?;
        match fs::read_link(folder.join(name)) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.join(name)),
        }
    }
    // The root, a path that ends in `..`, or links that go round.
    fs::canonicalize(path)
}

/// The bytes, safely on the disk beside `path`. Dropping it deletes them.
fn draft(path: &Path, bytes: &[u8], old: Option<&Metadata>) -> io::Result<NamedTempFile> {
    // `tempfile` would make a new file private to its owner.
    let folder = path.parent().unwrap_or(path);
    let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    let mut file = draft.as_file();
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, but any member may keep its group.
            fchown(file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(file, None, Some(old.gid())))
                .ok();
        }
        // Some mounts give every file the same permissions, and refuse to set any.
        if file.metadata()?.permissions() != old.permissions() {
            file.set_permissions(old.permissions())?;
        }
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(draft)
}
