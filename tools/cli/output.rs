//! The files that flags name, and what each may replace.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use trapline::{ProjectDir, real_path};

use crate::disk;
use crate::exit::wrong_call;
use crate::root::Root;

/// Written into each picture, so that it can be told from a sprite or a photograph.
pub const RENDER_MARK: &str = "trapline render";
pub const PLOT_MARK: &str = "trapline sweep";

/// Enough for the headings of a CSV file with many `--set` paths.
const HEAD_BYTES: u64 = 64 << 10;
/// A mark comes straight after its format's header.
const MARK_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Save,
    Recording,
    Junit,
    Csv,
    Plot,
    Render,
}

impl Kind {
    const ALL: [Self; 6] = [Self::Save, Self::Recording, Self::Junit, Self::Csv, Self::Plot, Self::Render];

    fn flag(self) -> &'static str {
        match self {
            Self::Save => "--save",
            Self::Recording => "--record",
            Self::Junit => "--junit",
            Self::Csv => "--csv",
            Self::Plot => "--plot",
            Self::Render => "--out",
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Save => "a save",
            Self::Recording => "a recording",
            Self::Junit => "a report of `trapline test`",
            Self::Csv => "a table of `trapline sweep`",
            Self::Plot => "a plot of `trapline sweep`",
            Self::Render => "a picture of `trapline render`",
        }
    }

    /// Whether a file that starts with `head` is one.
    fn matches(self, head: &[u8]) -> bool {
        let start = String::from_utf8_lossy(&head[..head.len().min(MARK_BYTES)]);
        let is_png = |mark| head.starts_with(b"\x89PNG") && start.contains(&format!("tEXtSoftware\0{mark}"));
        match self {
            Self::Save => head.starts_with(b"trapline save\0\0\0"),
            Self::Recording => head.starts_with(b"trapline record\0"),
            Self::Junit => start.starts_with("<?xml") && start.contains("<testsuites name=\"trapline\""),
            Self::Csv => String::from_utf8_lossy(head).lines().next().is_some_and(|headings| {
                headings.starts_with("scenario,")
                    && headings.ends_with(",measure,runs,failed,mean,min,p5,p50,p95,max")
            }),
            Self::Plot => is_png(PLOT_MARK) || start.starts_with(&svg_mark()),
            Self::Render => is_png(RENDER_MARK) || (start.starts_with("GIF") && start.contains(RENDER_MARK)),
        }
    }
}

/// The first line of a plot in SVG.
pub fn svg_mark() -> String {
    format!("<!-- {PLOT_MARK} -->\n")
}

/// Checks a command's outputs before it starts its work, and makes their folders.
///
/// Each may replace an empty file or an earlier output of its kind, but a recording only with `force`.
pub fn prepare(root: &Root, outputs: &[(Kind, Option<&Path>)], force: bool) -> anyhow::Result<()> {
    let mut taken: Vec<(Kind, PathBuf)> = Vec::new();
    for (kind, path) in outputs.iter().filter_map(|&(kind, path)| Some((kind, path?))) {
        let cannot_write = |cause| disk::cannot_write(path, &cause);
        disk::make_folders_for(path)?;
        // Such as /dev/stdout, which holds nothing to lose.
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            continue;
        }
        let real = real_path(path).map_err(cannot_write)?;
        let refusal = match taken.iter().find(|(_, other)| *other == real) {
            Some((other, _)) => Some(format!("{} writes that file too; give each its own", other.flag())),
            None if is_source(root, path, &real) => {
                Some("an output never takes the place of a project's source; choose another name".into())
            }
            None => objection(kind, &real, force).map_err(cannot_write)?,
        };
        if let Some(refusal) = refusal {
            return Err(wrong_call(format!(
                "{} will not write `{}`: {refusal}",
                kind.flag(),
                path.display()
            )));
        }
        // A folder that cannot be written to is better found before the work than after it.
        tempfile::tempfile_in(real.parent().unwrap_or(&real)).map_err(cannot_write)?;
        taken.push((kind, real));
    }
    Ok(())
}

/// TOML and Lua count even before they exist, as a project would try to load them.
fn is_source(root: &Root, named: &Path, real: &Path) -> bool {
    let is_read_by = |dir: ProjectDir| {
        let files = dir.clone().with_tests().read();
        files.iter().any(|(file, _)| real_path(dir.path_of(file)).is_ok_and(|source| source == real))
    };
    [named, real].iter().any(|path| matches!(disk::extension(path).as_str(), "toml" | "lua"))
        || (real.exists() && root.find_dir().ok().flatten().is_some_and(is_read_by))
}

/// Why what is at `path` must stay, if it must.
fn objection(kind: Kind, path: &Path, force: bool) -> std::io::Result<Option<String>> {
    let mut head = Vec::new();
    if path.exists() {
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    }
    let wanted = kind.noun();
    Ok(match Kind::ALL.into_iter().find(|found| found.matches(&head)) {
        Some(Kind::Recording) if kind == Kind::Recording && !force => {
            Some("it is a recording already; choose another name, or replace it with --force".into())
        }
        Some(found) if found == kind => None,
        Some(found) => {
            Some(format!("it is {}, not {wanted}; choose another name, or delete it", found.noun()))
        }
        None if head.is_empty() => None,
        None => Some(format!("it exists and is not {wanted}; choose another name, or delete it")),
    })
}
