//! Finds the saves that come with no event, as on network shares, from the files' sizes and times.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::Wanted;
use crate::content::{paths, scan};

pub(super) const PERIOD: Duration = Duration::from_secs(1);
/// How many polls read the files after a stamp has changed. Some mounts keep time in steps of two seconds,
/// so a second save can leave the same stamp.
const READS: u32 = 4;

/// What tells one version of a file from another without reading it.
#[derive(PartialEq)]
pub(super) struct Stamp {
    /// None for a folder, whose own time moves with files that do not count.
    written: Option<(u64, Option<SystemTime>)>,
    /// The inode, and when a file's last changed: a copy can keep its size and its time of writing.
    #[cfg(unix)]
    inode: (u64, Option<(i64, i64)>),
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let is_file = metadata.is_file();
        Self {
            written: is_file.then(|| (metadata.len(), metadata.modified().ok())),
            #[cfg(unix)]
            inode: (metadata.ino(), is_file.then(|| (metadata.ctime(), metadata.ctime_nsec()))),
        }
    }
}

pub(super) type Stamps = BTreeMap<PathBuf, Stamp>;

/// Those of the files that count, and of the folders.
pub(super) fn stamps(wanted: &Wanted) -> Stamps {
    let entries = wanted.folders.iter().flat_map(fs::read_dir).flatten().flatten().filter(|entry| {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        !paths::is_litter(&name)
            && (scan::is_read(&name) || !entry.file_type().is_ok_and(|kind| kind.is_file()))
    });
    (entries.map(|entry| entry.path()).chain(wanted.anchors.iter().cloned()))
        .filter_map(|path| fs::metadata(&path).ok().map(|metadata| (path, Stamp::of(&metadata))))
        .collect()
}

/// Decides at which polls the files are worth reading.
#[derive(Default)]
pub(super) struct Poller {
    last: Stamps,
    reads_left: u32,
}

impl Poller {
    pub fn should_read(&mut self, now: Stamps) -> bool {
        self.reads_left = if now == self.last { self.reads_left.saturating_sub(1) } else { READS };
        self.last = now;
        self.reads_left > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_read_for_a_while_after_a_change_and_never_at_rest() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        let wanted =
            Wanted { folders: [folder.path().into()].into(), anchors: [folder.path().into()].into() };
        let mut poller = Poller::default();
        let mut polls = || [(); 6].map(|()| poller.should_read(stamps(&wanted)));

        write("a.lua", "-- old");
        assert_eq!(polls(), [true, true, true, true, false, false]);
        write("notes.md", "not read");
        write(".a.lua", "hidden");
        assert_eq!(polls(), [false; 6]);
        write("a.lua", "-- newer");
        assert_eq!(polls(), [true, true, true, true, false, false]);
    }
}
