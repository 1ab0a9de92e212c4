//! An export is this program under the game's name, the files that the game uses, and a list of them.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use trapline::{Files, Game, Project, ProjectDir, Setup, printable};

use crate::console::{Console, GOOD, WARY, aside, shell_word};
use crate::disk;
use crate::exit::{Exit, Verdict, wrong_call};
use crate::root::Root;

const EXAMPLES: &str = "\
Examples:
  trapline export ../for-sam   Then zip that folder and send it
  trapline play --game         See first what they will get

The folder plays on the kind of system that made it. DIR must be new, empty, or an earlier export.";

/// Beside a program, it makes that the game. In a folder, it says what `export` may replace.
const MANIFEST: &str = "trapline-export.json";
/// The folders that a project is read from.
const SOURCES: [&str; 4] = ["content", "scripts", "tests", "packs"];

/// Write a folder that plays the game with no workbench, on a machine with no Trapline
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Export {
    /// The folder to write
    #[arg(value_hint = clap::ValueHint::DirPath)]
    dir: PathBuf,
}

#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    /// The title, if the content gives none.
    name: String,
    program: String,
    /// Each with its checksum.
    files: BTreeMap<String, u32>,
}

impl Export {
    pub fn run(self, root: &Root) -> Exit {
        if !cfg!(feature = "window") {
            return Err(wrong_call("this trapline was built without the window, which an export needs"));
        }
        let from = root.dir()?;
        let (root, project) = (from.root(), Project::load(from.read())?);
        Game::new(&project, Setup::new()).context("the game has nowhere to start")?;
        let (name, files) = (folder_name(root), project.used_files());
        let new = Manifest {
            program: program_name(project.title().unwrap_or(&name)),
            name,
            files: files.iter().map(|(file, bytes)| (file.into(), crc32fast::hash(bytes))).collect(),
        };

        let dir = resolved(&self.dir)?;
        let refuse =
            |why: String| wrong_call(format!("`export` will not write `{}`: {why}", self.dir.display()));
        let root = resolved(root)?;
        let packs = project.packs().map(|name| from.path_of(&format!("packs/{name}/")));
        let sources =
            SOURCES.iter().map(|folder| root.join(folder)).chain(packs).filter_map(|it| resolved(&it).ok());
        if root.starts_with(&dir) || sources.into_iter().any(|source| dir.starts_with(source)) {
            return Err(refuse("the project is read from there; choose another folder".into()));
        }
        let old = earlier(&dir).map_err(refuse)?;
        check_replacing(&dir, old.as_ref().unwrap_or(&Manifest::default()), &new).map_err(refuse)?;
        write(&dir, old, &new, &files)?;

        let mut program = self.dir.join(&new.program);
        if matches!(program.components().next(), Some(Component::Normal(_))) {
            program = Path::new(".").join(program);
        }
        for pack in
            ProjectDir::new(&dir).packs().iter().filter(|&pack| project.packs().all(|own| own != pack))
        {
            let pack = printable(pack);
            aside(format_args!(
                "{WARY}note{WARY:#}: the folder also holds `packs/{pack}`, which this export did not write"
            ));
        }
        Console::new(false).say(format_args!(
            "{GOOD}Exported{GOOD:#} the game. Send the whole folder; it starts with\n\n  {}",
            printable(&shell_word(&program.to_string_lossy())),
        ))?;
        Ok(Verdict::Fine)
    }
}

/// Plays the game, if this program is an export's.
#[cfg(feature = "window")]
pub fn play_if_exported() -> Option<Exit> {
    let program = std::env::current_exe().and_then(fs::canonicalize).ok()?;
    let (dir, stem) = (program.parent()?, program.file_stem()?.to_string_lossy());
    if stem == "trapline" || !dir.join(MANIFEST).is_file() {
        return None;
    }
    let about = "A game made with Trapline. It takes no arguments.";
    clap::Command::new("game").about(about).version(env!("CARGO_PKG_VERSION")).get_matches();
    let name = Manifest::read(dir).map_or(stem.into(), |manifest| manifest.name);
    let options = trapline_window::Options {
        root: None,
        files: Files::read(dir),
        level: None,
        seed: None,
        record: None,
        load: None,
        replay: None,
        test: None,
    };
    Some(trapline_window::play_game(options, &name).map(|()| Verdict::Fine).map_err(Into::into))
}

pub fn folder_name(root: &Path) -> String {
    let real = root.canonicalize().unwrap_or_default();
    real.file_name().map_or("game".into(), |name| name.to_string_lossy().into())
}

/// A name that every shell and file system takes, and that is neither the command's nor a folder's.
fn program_name(title: &str) -> String {
    let title = title.replace(['\'', '’'], "");
    let words = Vec::from_iter(title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()));
    let name: String = words.join("-").to_lowercase().chars().take(40).collect();
    match name.as_str() {
        "" => format!("game{EXE_SUFFIX}"),
        taken if taken == "trapline" || SOURCES.contains(&taken) => format!("{name}-game{EXE_SUFFIX}"),
        _ => name + EXE_SUFFIX,
    }
}

/// With no link and no `..` in it, whether it exists or not.
fn resolved(path: &Path) -> anyhow::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path).context("name a folder")?.components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            _ => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    Ok(real)
}

impl Manifest {
    fn read(dir: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(dir.join(MANIFEST)).ok()?).ok()
    }

    fn write(&self, dir: &Path) -> anyhow::Result<()> {
        disk::write(&dir.join(MANIFEST), serde_json::to_string_pretty(self)? + "\n")
    }

    fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.keys().chain([&self.program]).filter(|file| !file.is_empty())
    }
}

/// The export that is in `dir`; none if that is new or empty.
fn earlier(dir: &Path) -> Result<Option<Manifest>, String> {
    if dir.symlink_metadata().is_err() || fs::read_dir(dir).is_ok_and(|mut all| all.next().is_none()) {
        return Ok(None);
    }
    let refusal = "it exists and is not an earlier export; name a new or an empty folder";
    Manifest::read(dir).map(Some).ok_or(refusal.into())
}

/// All that would be replaced or deleted must be in `dir`, and as an export wrote it.
fn check_replacing(dir: &Path, old: &Manifest, new: &Manifest) -> Result<(), String> {
    for file in old.paths().chain(new.paths()) {
        let path = dir.join(file);
        let is_inside = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
        if !is_inside || resolved(&path).ok().as_ref() != Some(&path) {
            return Err(format!("its `{file}` leads elsewhere; choose another folder"));
        }
        let is_known =
            |bytes: Vec<u8>| [old, new].iter().any(|it| it.files.get(file) == Some(&crc32fast::hash(&bytes)));
        // The program may have been signed or stripped since.
        if path.symlink_metadata().is_ok() && *file != old.program && !fs::read(&path).is_ok_and(is_known) {
            return Err(format!(
                "its `{file}` was changed or added by hand; move that away, or choose another folder"
            ));
        }
    }
    Ok(())
}

fn write(dir: &Path, old: Option<Manifest>, new: &Manifest, files: &Files) -> anyhow::Result<()> {
    // If the writing stops, what is there is still known for an export.
    if old.is_none() {
        new.write(dir)?;
    }
    for stale in old.iter().flat_map(Manifest::paths).filter(|&file| !new.files.contains_key(file)) {
        let path = dir.join(stale);
        if path.exists() && *stale != new.program {
            fs::remove_file(&path).with_context(|| format!("cannot delete `{}`", path.display()))?;
            // Only an empty folder can be removed.
            path.ancestors().skip(1).take_while(|folder| fs::remove_dir(folder).is_ok()).count();
        }
    }
    files.iter().try_for_each(|(file, bytes)| disk::write(&dir.join(file), bytes))?;
    new.write(dir)?;

    let program = dir.join(&new.program);
    let copy = || {
        // A rename also replaces a game that is running.
        let draft = tempfile::NamedTempFile::new_in(dir)?.into_temp_path();
        fs::copy(std::env::current_exe()?, &draft)?;
        Ok(draft.persist(&program)?)
    };
    copy().map_err(|cause| disk::cannot_write(&program, &cause))
}
