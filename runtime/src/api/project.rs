use std::path::Path;
use std::sync::Arc;

use ref_cast::{RefCastCustom, ref_cast_custom};

use crate::base::unknown;
use crate::content::{Content, Refusal};
use crate::script::{Host, Reader, Readings};
use crate::{Diagnostic, Error, Extensions, Files, KeyInfo, Kind, Name, Origin, Problems, Scene, Tile};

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

/// What a version of the content carries for the script layer, which it does not know.
struct Scripting {
    host: Host,
    readings: Readings,
}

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
    /// Reads and checks the `content/`, `scripts/` and `packs/` in a folder.
    pub fn open(root: impl AsRef<Path>) -> Result<Self, Problems> {
        Self::load(Files::read(root))
    }

    /// Checks files that are already in memory.
    pub fn load(files: Files) -> Result<Self, Problems> {
        Self::load_with(files, Extensions::new())
    }

    /// As [`load`](Self::load), for content that uses a host game's own Lua functions and verbs.
    pub fn load_with(files: Files, extensions: Extensions) -> Result<Self, Problems> {
        accepted(Self::build(files, extensions.0, None))
    }

    /// The next version of this project. It keeps the extensions, and spares the work on unchanged files.
    pub fn reloaded(&self, files: Files) -> Result<Self, Problems> {
        accepted(Self::build(files, self.host().clone(), Some(self)))
    }

    /// All that can be read, with the extensions of `like`, and why it is refused if it is. Stored content
    /// is played all the same: it did load once, and a stricter check must not make a file unreadable.
    pub(crate) fn draft(files: &Files, like: Option<&Self>) -> (Content, Option<Refusal>) {
        Self::build(files.clone(), like.map(|project| project.host().clone()).unwrap_or_default(), like)
    }

    fn build(files: Files, host: Host, previous: Option<&Self>) -> (Content, Option<Refusal>) {
        let mut reader = Reader::new(
            &files,
            &host,
            previous.map(|project| (project.files(), &project.scripting().readings)),
        );
        let verbs = host.verbs.keys().cloned().collect();
        let (mut content, refusal) =
            Content::build(files, verbs, &mut reader, previous.map(|project| &*project.0));
        let readings = reader.finish();
        content.host = Some(Arc::new(Scripting { host, readings }));
        (content, refusal)
    }

    fn scripting(&self) -> &Scripting {
        self.0.host.as_ref().and_then(|host| host.downcast_ref()).expect("`build` makes every project")
    }

    pub(crate) fn host(&self) -> &Host {
        &self.scripting().host
    }

    #[ref_cast_custom]
    pub(crate) fn over(content: &Arc<Content>) -> &Self;

    /// What it was loaded from: all under `content/` and `scripts/`, with its packs and settings.
    pub fn files(&self) -> &Files {
        &self.0.files
    }

    /// Those of its [`files`](Self::files) that it needs to play: all TOML and Lua, and what they name.
    pub fn used_files(&self) -> Files {
        self.0.used.clone()
    }

    /// The problems that did not stop it from loading.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The `title` of its `[game]`.
    pub fn title(&self) -> Option<&str> {
        self.0.game.title.as_deref()
    }

    /// The names of its packs, in the order in which they load.
    pub fn packs(&self) -> impl Iterator<Item = &str> {
        self.0.packs.names().map(Name::as_str)
    }

    /// The keys in force of a definition such as `trap.spikes`, in order, each with who last changed it.
    /// It costs about as much as a reload, so keep the answer until the next.
    ///
    /// ```
    /// # use trapline::*;
    /// let patch = "[patch.actor.player]\nspeed = { times = 2 }";
    /// let files = Files::from_iter([("content/a.toml", "[actor.player]"), ("packs/fast/content/a.toml", patch)]);
    /// let speed = Project::load(files)?.explain("actor.player")?.into_iter().find(|it| it.key == "speed").unwrap();
    /// assert_eq!(speed.value, Value::Int(8));
    /// assert_eq!(speed.origin.unwrap().to_string(), "packs/fast/content/a.toml:2");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn explain(&self, definition: &str) -> Result<Vec<KeyInfo>, Error> {
        self.0.explain(definition).map_err(Error::Definition)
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

    /// The names of the kinds of tile: `floor`, `wall` and `water`, and then its own in order.
    pub fn tiles(&self) -> impl Iterator<Item = &str> {
        Tile::ALL.into_iter().map(|tile| tile.as_str()).chain(self.0.tiles.keys().map(Name::as_str))
    }

    /// How a kind of tile looks at the origin, a unit across. It is empty for an unknown name.
    pub fn preview_tile(&self, name: &str) -> Scene {
        Scene::preview_tile(&self.0, name)
    }

    /// How a thing looks at rest at the origin, for a palette. It is empty for an unknown name.
    pub fn preview(&self, name: &str) -> Scene {
        Scene::preview(&self.0, name)
    }

    /// The level of that name; or else the `start` of `[game]`, `main`, or the only one.
    pub(crate) fn pick_level(&self, name: Option<&str>) -> Result<Name, Error> {
        let levels = &self.0.levels;
        let name = name.or(self.0.game.start.as_deref());
        let only = levels.keys().next().filter(|_| name.is_none() && levels.len() == 1);
        let found = levels.get(name.unwrap_or("main")).map(|level| &level.name).or(only);
        found.cloned().ok_or_else(|| {
            Error::Level(match name {
                _ if levels.is_empty() => {
                    "the project has no level; add a [level.main] to a file under content/".into()
                }
                Some(name) => unknown("level", name, self.levels()),
                None => format!(
                    "there is no level `main`; name one of `{}`, or set `start` in a [game]",
                    self.levels().collect::<Vec<_>>().join("`, `")
                ),
            })
        })
    }
}

fn accepted((content, refusal): (Content, Option<Refusal>)) -> Result<Project, Problems> {
    refusal.map_or_else(|| Ok(Project(Arc::new(content))), |refusal| Err(refusal.problems))
}

impl std::fmt::Debug for Project {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Project")
            .field("things", &self.0.things.keys())
            .field("levels", &self.0.levels.keys())
            .finish_non_exhaustive()
    }
}
