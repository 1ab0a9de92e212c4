//! Which folder is the project, and which packs it has.

use std::path::{Path, PathBuf};

use anyhow::Context;
use trapline::ProjectDir;

use crate::exit::wrong_call;

#[derive(clap::Args)]
pub struct Root {
    /// The project [default: the nearest folder at or above this one that has content/]
    #[arg(short = 'C', value_name = "DIR", global = true, value_hint = clap::ValueHint::DirPath, display_order = 100)]
    named: Option<PathBuf>,
    /// Add the pack in this folder
    #[arg(long = "pack", value_name = "DIR", global = true, value_hint = clap::ValueHint::DirPath, display_order = 101)]
    packs: Vec<PathBuf>,
    /// Leave out the pack of this name
    #[arg(long, value_name = "NAME", global = true, display_order = 102)]
    without: Vec<String>,
}

impl Root {
    /// What `-C` gave.
    pub fn named(&self) -> Option<&Path> {
        self.named.as_deref()
    }

    /// The project's folder, or `None` outside any project.
    pub fn find(&self) -> anyhow::Result<Option<PathBuf>> {
        match self.named() {
            Some(dir) if dir.is_dir() && is_pack(&std::path::absolute(dir)?) => {
                Ok(std::path::absolute(dir)?.ancestors().nth(2).map(PathBuf::from))
            }
            Some(dir) if is_project(dir) => Ok(Some(dir.into())),
            Some(dir) if dir.is_dir() => {
                Err(wrong_call(format!("`{}` is not a project: it has no content/ folder", dir.display())))
            }
            Some(dir) => Err(wrong_call(format!("there is no folder `{}`", dir.display()))),
            None => Ok(here()?.ancestors().find(|dir| is_project(dir) && !is_pack(dir)).map(PathBuf::from)),
        }
    }

    /// The name of the project's pack that the current folder, or that of `-C`, lies in.
    pub fn enclosing_pack(&self) -> anyhow::Result<Option<String>> {
        let here = self.named().map_or_else(here, |dir| Ok(std::path::absolute(dir)?))?;
        let pack = here.ancestors().find(|dir| is_project(dir) || is_pack(dir)).filter(|dir| is_pack(dir));
        Ok(pack.and_then(Path::file_name).map(|name| name.to_string_lossy().into()))
    }

    pub fn adds_packs(&self) -> bool {
        !self.packs.is_empty()
    }

    /// The arguments that choose the same project and packs again.
    pub fn arguments(&self) -> Vec<String> {
        let dirs =
            self.named.iter().map(|dir| ("-C", dir)).chain(self.packs.iter().map(|dir| ("--pack", dir)));
        let dirs = dirs.map(|(flag, dir)| [flag.into(), dir.to_string_lossy().into()]);
        dirs.chain(self.without.iter().map(|name| ["--without".into(), name.clone()])).flatten().collect()
    }

    /// The project with the chosen packs.
    pub fn dir(&self) -> anyhow::Result<ProjectDir> {
        let mut dir = ProjectDir::new(self.require()?);
        for pack in &self.packs {
            let shown = pack.display();
            if !pack.is_dir() {
                return Err(wrong_call(format!("--pack: there is no folder `{shown}`")));
            }
            if !["content", "scripts", "tests", "pack.toml"].iter().any(|part| pack.join(part).exists()) {
                return Err(wrong_call(format!(
                    "--pack: `{shown}` is not a pack; name the folder that holds its content/ or scripts/"
                )));
            }
            dir = dir.pack(pack);
        }
        let known = dir.packs();
        if let Some(name) = self.without.iter().find(|name| !known.contains(name)) {
            let hint = if known.is_empty() {
                "it has none".into()
            } else {
                format!("it has `{}`", known.join("`, `"))
            };
            return Err(wrong_call(format!("--without: the project has no pack `{name}`; {hint}")));
        }
        Ok(self.without.iter().fold(dir, |dir, name| dir.without(name)))
    }

    /// As [`dir`](Self::dir); or `None` outside any project, if no packs are chosen.
    pub fn find_dir(&self) -> anyhow::Result<Option<ProjectDir>> {
        let is_needed = !self.packs.is_empty() || !self.without.is_empty() || self.find()?.is_some();
        is_needed.then(|| self.dir()).transpose()
    }

    pub fn require(&self) -> anyhow::Result<PathBuf> {
        self.find()?.ok_or_else(|| {
            wrong_call(
                "no project here: neither this folder nor one above it has content/; \
                 name one with `-C DIR`, or start one with `trapline new DIR`",
            )
        })
    }
}

fn here() -> anyhow::Result<PathBuf> {
    std::env::current_dir().context("cannot tell the current folder")
}

fn is_project(dir: &Path) -> bool {
    dir.join("content").is_dir()
}

fn is_pack(dir: &Path) -> bool {
    dir.parent().filter(|packs| packs.ends_with("packs")).and_then(Path::parent).is_some_and(is_project)
}
