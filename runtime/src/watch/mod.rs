//! Notices saves. Editors save in too many ways to tell from the events what happened, so any event
//! only means "look again": wait for quiet, read everything, and compare. Some mounts give no events,
//! so the files are polled as well.

mod polling;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, fs, io, thread};

use notify::event::ModifyKind;
use notify::{EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use self::polling::Poller;
use crate::content::scan::{self, Met};
use crate::content::{Files, ProjectDir, paths};

/// A save is over once nothing has happened for this long.
const QUIET: Duration = Duration::from_millis(20);
/// The files are read after this much of it, so that reading a large project adds nothing to the wait.
const LULL: Duration = Duration::from_millis(4);
/// A file that has just become empty or gone is likely about to be written.
const QUIET_AFTER_LOSS: Duration = Duration::from_millis(250);
/// How long a folder that never goes quiet can hold a change back.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
const MOST_LINKS: usize = 16;

/// Watches a project's folder, and hands over its files once after each change. Dropping it ends that.
///
/// Where the system reports no changes, as on a network share, it finds them within two seconds.
///
/// Make it before you read the files, so that no save falls in between.
///
/// ```no_run
/// let watcher = trapline::Watcher::new("my-game")?;
/// let mut files = trapline::Files::read("my-game");
/// // Then, once a frame:
/// if let Some(saved) = watcher.poll() {
///     files = saved;
/// }
/// # Ok::<(), trapline::WatchError>(())
/// ```
pub struct Watcher {
    mailbox: Arc<Mailbox>,
    signals: Sender<Signal>,
}

/// A folder cannot be watched.
#[derive(Debug, thiserror::Error)]
#[error("cannot watch {}: {cause}", dir.display())]
pub struct WatchError {
    dir: PathBuf,
    cause: io::Error,
}

impl Watcher {
    /// Watches `content/`, `scripts/` and `packs/` in `dir`.
    pub fn new(dir: impl AsRef<Path>) -> Result<Self, WatchError> {
        Self::of(&ProjectDir::new(dir))
    }

    /// Watches `tests/` as well, and hands over the scenarios too.
    pub fn with_tests(dir: impl AsRef<Path>) -> Result<Self, WatchError> {
        Self::of(&ProjectDir::new(dir).with_tests())
    }

    /// Watches all that `dir` reads, and hands over what it would.
    pub fn of(dir: &ProjectDir) -> Result<Self, WatchError> {
        Self::start(dir).map_err(|cause| WatchError { dir: dir.root().into(), cause })
    }

    /// The newest files, if they have changed since they were last handed over. It never blocks.
    pub fn poll(&self) -> Option<Files> {
        lock(&self.mailbox.files).take()
    }

    /// As [`Watcher::poll`], but waits up to `timeout` for a change.
    pub fn wait(&self, timeout: Duration) -> Option<Files> {
        let waited = self
            .mailbox
            .filled
            .wait_timeout_while(lock(&self.mailbox.files), timeout, |files| files.is_none());
        waited.unwrap_or_else(PoisonError::into_inner).0.take()
    }

    /// Has `wake` called, on another thread, whenever [`Watcher::poll`] has something new.
    pub fn on_change(&self, wake: impl Fn() + Send + 'static) {
        *lock(&self.mailbox.wake) = Some(Box::new(wake));
    }

    fn start(dir: &ProjectDir) -> io::Result<Self> {
        fs::read_dir(dir.root())?;
        let (signals, inbox) = mpsc::channel();
        let events = signals.clone();
        let forward = move |event| drop(events.send(Signal::Event(event)));
        // The default mask reports our own reads.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        // A system that is out of watchers leaves polling.
        let system = RecommendedWatcher::new(forward, config).ok();
        let watches = Watches { system, watched: BTreeSet::new(), wanted: Wanted::default() };
        let mut lookout = Lookout { dir: dir.absolute()?, watches, inbox };
        let (files, mailbox) = (lookout.look(), Arc::<Mailbox>::default());
        let theirs = mailbox.clone();
        thread::Builder::new().name("trapline-watcher".into()).spawn(move || lookout.run(files, &theirs))?;
        Ok(Self { mailbox, signals })
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // The thread has gone already if a callback panicked.
        self.signals.send(Signal::Stop).ok();
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").finish_non_exhaustive()
    }
}

#[derive(Default)]
struct Mailbox {
    files: Mutex<Option<Files>>,
    filled: Condvar,
    wake: Mutex<Option<Box<dyn Fn() + Send>>>,
}

impl Mailbox {
    fn deliver(&self, files: Files) {
        *lock(&self.files) = Some(files);
        self.filled.notify_all();
        lock(&self.wake).iter().for_each(|wake| wake());
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

enum Signal {
    Event(notify::Result<notify::Event>),
    Stop,
}

/// The watcher's thread. Its methods give `None` once the watcher has been dropped.
struct Lookout {
    dir: ProjectDir,
    watches: Watches,
    inbox: Receiver<Signal>,
}

impl Lookout {
    fn run(mut self, mut last: Files, mailbox: &Mailbox) -> Option<()> {
        let mut poller = Poller::default();
        loop {
            let polled = !self.stirs_within(polling::PERIOD)?;
            if polled && !poller.should_read(self.stamps()) {
                continue;
            }
            let mut files = self.settled(&last, polled)?;
            files.share_with(&last);
            if files != last {
                last = files.clone();
                mailbox.deliver(files);
            }
        }
    }

    fn stamps(&self) -> polling::Stamps {
        polling::stamps(&self.watches.wanted)
    }

    /// The files, once the save is over. For one that was `polled`, no event would say that it is not.
    fn settled(&mut self, last: &Files, polled: bool) -> Option<Files> {
        let deadline = Instant::now() + LONGEST_WAIT;
        loop {
            while Instant::now() < deadline && self.stirs_within(LULL)? {}
            let stamps = polled.then(|| self.stamps());
            let (lull_began, files) = (Instant::now() - LULL, self.look());
            let lost = last
                .iter()
                .any(|(path, old)| !old.is_empty() && files.get(path).is_none_or(<[u8]>::is_empty));
            let quiet = if lost { QUIET_AFTER_LOSS } else { QUIET };
            if Instant::now() >= deadline {
                return Some(files);
            }
            let stirred = self.stirs_within(quiet.saturating_sub(lull_began.elapsed()))?;
            if !stirred && stamps.is_none_or(|before| before == self.stamps()) {
                return Some(files);
            }
        }
    }

    /// Waits for something to happen to the project, and says whether it did.
    fn stirs_within(&mut self, time: Duration) -> Option<bool> {
        let deadline = Instant::now() + time;
        loop {
            match self.inbox.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Signal::Event(event)) => {
                    if self.watches.heed(event) {
                        return Some(true);
                    }
                }
                Err(RecvTimeoutError::Timeout) => return Some(false),
                Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return None,
            }
        }
    }

    /// Reads the project, and reads it again if that found a folder that was not yet watched.
    fn look(&mut self) -> Files {
        loop {
            let mut wanted = Wanted::default();
            wanted.anchor(self.dir.root());
            let files = scan::scan(&self.dir, &mut |met| match met {
                Met::Visited(path) => wanted.visit(path),
                Met::Sought(path) => wanted.anchor(path),
            });
            if !self.watches.renew(wanted) {
                return files;
            }
        }
    }
}

/// What to watch, by real paths.
#[derive(Default)]
struct Wanted {
    /// Folders in which every change counts.
    folders: BTreeSet<PathBuf>,
    /// Entries of other folders that may be replaced: the root, its folders, and the targets of links.
    anchors: BTreeSet<PathBuf>,
}

impl Wanted {
    fn visit(&mut self, path: &Path) {
        if path.is_symlink() {
            self.anchor(path);
        }
        self.folders.extend(fs::canonicalize(path).ok().filter(|real| real.is_dir()));
    }

    fn anchor(&mut self, path: &Path) {
        let mut next = path.to_owned();
        for _ in 0..MOST_LINKS {
            // For a path that is not there, the first missing folder stands in.
            let real =
                |path: &Path| Some((fs::canonicalize(path.parent()?).ok()?, path.file_name()?.to_owned()));
            let Some((folder, name)) = next.ancestors().find_map(real) else { return };
            self.anchors.insert(folder.join(&name));
            let Ok(target) = fs::read_link(folder.join(name)) else { return };
            next = folder.join(target);
        }
    }
}

/// One watch a folder, never recursive, so that `target/` and `.git/` cost nothing.
struct Watches {
    system: Option<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
    wanted: Wanted,
}

impl Watches {
    /// Whether an event may concern the project. A folder that it names may be a new one, and needs a new watch.
    fn heed(&mut self, event: notify::Result<notify::Event>) -> bool {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            self.forget(|_| true);
            return true;
        };
        let Wanted { folders, anchors } = &self.wanted;
        let is_write = matches!(event.kind, EventKind::Modify(ModifyKind::Data(_)));
        let is_ours = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            // A log or a sound that is being written must not hold a save back.
            let is_noise = paths::is_litter(&name) || (is_write && !scan::is_read(&name));
            let inside = path.parent().is_some_and(|folder| folders.contains(folder));
            (inside && !is_noise) || anchors.contains(path) || self.watched.contains(path)
        };
        let ours = event.paths.iter().any(is_ours);
        if event.paths.iter().any(|path| self.watched.contains(path)) {
            self.forget(|folder| event.paths.iter().any(|path| folder.starts_with(path)));
        }
        ours
    }

    fn forget(&mut self, stale: impl Fn(&PathBuf) -> bool) {
        for folder in self.watched.extract_if(.., stale) {
            // The system has dropped the watch itself if the folder is gone.
            self.system.as_mut().and_then(|system| system.unwatch(&folder).ok());
        }
    }

    /// Watches just what is `wanted`, and says whether any of it is new.
    fn renew(&mut self, wanted: Wanted) -> bool {
        let around = wanted.anchors.iter().filter_map(|anchor| anchor.parent());
        let folders: BTreeSet<PathBuf> =
            around.map(Path::to_owned).chain(wanted.folders.iter().cloned()).collect();
        self.forget(|folder| !folders.contains(folder));
        let before = self.watched.len();
        for folder in &folders - &self.watched {
            let watch =
                |system: &mut RecommendedWatcher| system.watch(&folder, RecursiveMode::NonRecursive).is_ok();
            if self.system.as_mut().is_some_and(watch) {
                self.watched.insert(folder);
            }
        }
        self.wanted = wanted;
        self.watched.len() > before
    }
}
