//! Which folder is the project.

use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::exit::wrong_call;

#[derive(clap::Args)]
pub struct Root {
    /// The project [default: the nearest folder at or above this one that has content/]
    #[arg(short = 'C', value_name = "DIR", global = true, value_hint = clap::ValueHint::DirPath, display_order = 100)]
    named: Option<PathBuf>,
}

impl Root {
    /// What `-C` gave.
    pub fn named(&self) -> Option<&Path> {
        self.named.as_deref()
    }

    /// The project's folder, or `None` outside any project.
    pub fn find(&self) -> anyhow::Result<Option<PathBuf>> {
        let is_project = |dir: &Path| dir.join("content").is_dir();
        match self.named() {
            Some(dir) if is_project(dir) => Ok(Some(dir.into())),
            Some(dir) if dir.is_dir() => {
                Err(wrong_call(format!("`{}` is not a project: it has no content/ folder", dir.display())))
            }
            Some(dir) => Err(wrong_call(format!("there is no folder `{}`", dir.display()))),
            None => {
                let here = std::env::current_dir().context("cannot tell the current folder")?;
                Ok(here.ancestors().find(|dir| is_project(dir)).map(PathBuf::from))
            }
        }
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
