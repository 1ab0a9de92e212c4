use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Files, paths, scan};

/// A project's folder, with a choice of packs and settings.
///
/// ```no_run
/// use trapline::{Project, ProjectDir, Watcher};
///
/// let dir = ProjectDir::new("my-game").pack("downloads/hard").without("easy");
/// let watcher = Watcher::of(&dir)?;
/// let project = Project::load(dir.read())?;
/// # Ok::<(), trapline::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ProjectDir {
    pub(super) root: PathBuf,
    /// The packs from elsewhere, each with its name.
    pub(super) added: Vec<(String, PathBuf)>,
    pub(super) left_out: Vec<String>,
    pub(super) settings: Vec<String>,
    pub(super) with_tests: bool,
}

impl ProjectDir {
    /// The project in `root`, with every pack under its `packs/`.
    pub fn new(root: impl AsRef<Path>) -> Self {
        let (added, left_out, settings) = Default::default();
        Self { root: root.as_ref().into(), added, left_out, settings, with_tests: false }
    }

    /// With the pack in `dir` too, which is named after that folder. Two of one name are a problem when the
    /// project loads.
    #[must_use]
    pub fn pack(mut self, dir: impl AsRef<Path>) -> Self {
        let dir = dir.as_ref();
        // `.` and `..` have no name of their own.
        let name = dir
            .file_name()
            .map(Into::into)
            .or_else(|| Some(dir.canonicalize().ok()?.file_name()?.to_owned()));
        let name = paths::tidy(&name.unwrap_or_default().to_string_lossy())
            .trim_start_matches('.')
            .trim_end_matches('~')
            .to_owned();
        self.added.push((if name.is_empty() { "pack".into() } else { name }, dir.into()));
        self
    }

    /// Without the pack of this name. None of its files is read.
    #[must_use]
    pub fn without(mut self, name: &str) -> Self {
        self.left_out.push(paths::tidy(name).into());
        self
    }

    /// With one key changed, as [`Files::set`] does.
    #[must_use]
    pub fn set(mut self, setting: &str) -> Self {
        self.settings.push(setting.into());
        self
    }

    /// With the scenarios of the project and its packs.
    #[must_use]
    pub fn with_tests(self) -> Self {
        Self { with_tests: true, ..self }
    }

    /// The project's own folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The names of the packs that there are to choose from, those left out too, in order.
    pub fn packs(&self) -> Vec<String> {
        let all = scan::own_packs(&self.root).into_iter().chain(self.added.iter().cloned());
        all.map(|(name, _)| name).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Reads the files as they are now. One that cannot be read becomes a problem when the project loads.
    pub fn read(&self) -> Files {
        scan::scan(self, &mut |_| {})
    }

    /// Where one of the files that [`read`](Self::read) gives is on disk, or would be.
    pub fn path_of(&self, file: &str) -> PathBuf {
        match self.added.iter().find(|(name, _)| paths::pack_of(file) == Some(name)) {
            Some((_, dir)) => dir.join(paths::split(file).1),
            None => self.root.join(file),
        }
    }

    /// The same, whatever the current folder becomes.
    pub(crate) fn absolute(&self) -> std::io::Result<Self> {
        let mut dir = self.clone();
        for path in dir.added.iter_mut().map(|(_, path)| path).chain([&mut dir.root]) {
            *path = std::path::absolute(&path)?;
        }
        Ok(dir)
    }
}
