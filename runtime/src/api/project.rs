use std::path::Path;
use std::sync::Arc;

use ref_cast::{RefCastCustom, ref_cast_custom};

use crate::base::unknown;
use crate::content::Content;
use crate::{Diagnostic, Error, Files, Kind, Name, Origin, Problems, Scene};

/// A project's content, checked and ready to play. Clones share it, also between threads.
///
/// ```
/// use trapline::{Files, Project};
///
/// let files = Files::from_iter([("content/traps.toml", "[trap.pit]\ncooldwn = \"1s\"")]);
/// let problems = Project::load(files).unwrap_err();
/// assert!(problems.to_string().contains("did you mean `cooldown`?"));
/// ```
#[derive(Clone, RefCastCustom)]
#[repr(transparent)]
pub struct Project(pub(crate) Arc<Content>);

/// A thing that a project defines.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Definition {
    /// The name that spawns it.
    pub name: Name,
    /// The table that it is defined in.
    pub kind: Kind,
    /// Where it is defined.
    pub origin: Origin,
}

impl Project {
    /// Reads and checks the `content/` and `scripts/` in a folder.
    pub fn open(root: impl AsRef<Path>) -> Result<Self, Problems> {
        Self::load(Files::read(root))
    }

    /// Checks files that are already in memory.
    pub fn load(files: Files) -> Result<Self, Problems> {
        Self::build(files, None)
    }

    /// The next version of this project. It keeps the extensions, and spares the work on unchanged files.
    pub fn reloaded(&self, files: Files) -> Result<Self, Problems> {
        Self::build(files, Some(self))
    }

    fn build(files: Files, previous: Option<&Self>) -> Result<Self, Problems> {
        // PLUG IN: script::Reader, and `content.host`.
        struct Blind;
        impl crate::content::ScriptReader for Blind {
            fn read(&mut self, _: &Name, _: bool) -> Arc<crate::content::ScriptFacts> {
                Arc::default()
            }
        }
        let content = Content::build(files, Vec::new(), &mut Blind, previous.map(|project| &*project.0))?;
        Ok(Self(Arc::new(content)))
    }

    #[ref_cast_custom]
    pub(crate) fn over(content: &Arc<Content>) -> &Self;

    /// What it was loaded from: all under `content/` and `scripts/`.
    pub fn files(&self) -> &Files {
        &self.0.files
    }

    /// The problems that did not stop it from loading.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The names of its levels, in order.
    pub fn levels(&self) -> impl Iterator<Item = &str> {
        self.0.levels.keys().map(Name::as_str)
    }

    /// Where a level is defined.
    pub fn level_origin(&self, name: &str) -> Option<&Origin> {
        self.0.levels.get(name).map(|level| &level.origin)
    }

    /// Its actors, traps, obstacles, pickups and projectiles, in order of name.
    pub fn things(&self) -> impl Iterator<Item = Definition> {
        self.0.things.values().map(|def| Definition {
            name: def.name.clone(),
            kind: def.kind,
            origin: def.origin.clone(),
        })
    }

    /// How a thing looks at rest at the origin, for a palette. It is empty for an unknown name.
    pub fn preview(&self, name: &str) -> Scene {
        Scene::preview(&self.0, name)
    }

    /// The level of that name; or else `main`, or the only one.
    pub(crate) fn pick_level(&self, name: Option<&str>) -> Result<Name, Error> {
        let levels = &self.0.levels;
        let only = levels.keys().next().filter(|_| name.is_none() && levels.len() == 1);
        let found = levels.get(name.unwrap_or("main")).map(|level| &level.name).or(only);
        found.cloned().ok_or_else(|| {
            Error::Level(match name {
                _ if levels.is_empty() => {
                    "the project has no level; add a [level.main] to a file under content/".into()
                }
                Some(name) => unknown("level", name, self.levels()),
                None => format!(
                    "there is no level `main`; name one of `{}`",
                    self.levels().collect::<Vec<_>>().join("`, `")
                ),
            })
        })
    }
}

impl std::fmt::Debug for Project {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Project")
            .field("things", &self.0.things.keys())
            .field("levels", &self.0.levels.keys())
            .finish_non_exhaustive()
    }
}
