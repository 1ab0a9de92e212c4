//! From the write of a script to the first event that shows the new code.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use trapline::{EventKind, Files, Game, Project, Setup, Watcher};

use crate::measure::{Rounds, print_figure, print_ratio, stock_root};

const SAVES: usize = 21;
const EDITED: &str = "scripts/bench.lua";

/// A copy of the stock project on disk, being played and watched.
struct Desk {
    folder: TempDir,
    watcher: Watcher,
    game: Game,
}

pub fn write(root: &Path, path: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
    let path = root.join(path);
    fs::create_dir_all(path.parent().context("a file has a folder")?)?;
    Ok(fs::write(path, bytes)?)
}

pub fn stock_copy() -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    Files::read(stock_root()).iter().try_for_each(|(path, bytes)| write(folder.path(), path, bytes))?;
    Ok(folder)
}

pub fn next_save(watcher: &Watcher) -> Result<Files> {
    watcher.wait(Duration::from_secs(5)).context("the save was not noticed")
}

fn script(version: usize) -> String {
    format!("function on_tick(self)\n  world.emit(\"version\", {version})\nend\n")
}

impl Desk {
    /// With this many more scripts, and twice as many more definitions.
    fn new(scripts: usize) -> Result<Self> {
        let folder = stock_copy()?;
        let root = folder.path();
        write(root, "content/bench.toml", "[trap.bench]\nscript = \"bench.lua\"")?;
        write(root, EDITED, script(0))?;
        let numbers: Vec<usize> = (0..scripts).collect();
        for (file, group) in numbers.chunks(25).enumerate() {
            let pair = |nth| {
                format!(
                    "[trap.t{nth}]\nscript = \"more/{nth}.lua\"\n[status.s{nth}]\nduration = \"2s\"\nmodifiers = {{ speed = 0.5 }}\n"
                )
            };
            write(root, &format!("content/more/{file}.toml"), group.iter().map(pair).collect::<String>())?;
        }
        for nth in numbers {
            let lua = format!(
                "function apply_effect(self, target)\n  target:damage({nth})\n  target:apply_status(\"s{nth}\")\nend\n"
            );
            write(root, &format!("scripts/more/{nth}.lua"), lua)?;
        }
        let watcher = Watcher::new(root)?;
        let mut game = Game::new(&Project::open(root)?, Setup::new())?;
        game.spawn("bench", [1.0, 1.0])?;
        Ok(Self { folder, watcher, game })
    }

    /// Milliseconds on the wall clock.
    fn save(&mut self, version: usize) -> Result<f64> {
        let start = Instant::now();
        write(self.folder.path(), EDITED, script(version))?;
        self.game.reload(next_save(&self.watcher)?)?;
        self.game.step();
        let is_new = |kind: EventKind| matches!(kind, EventKind::Emit { data, .. } if data.as_f64() == Some(version as f64));
        ensure!(self.game.drain_events().any(|event| is_new(event.kind)), "the new code did not run");
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }
}

pub fn save_to_effect() -> Result<()> {
    let (mut large, mut stock) = (Desk::new(500)?, Desk::new(0)?);
    let rounds =
        (1..=SAVES).map(|nth| Ok([large.save(nth)?, stock.save(nth)?])).collect::<Result<Rounds>>()?;
    let slowest = rounds.iter().map(|&[_, stock]| stock).fold(0.0, f64::max);
    print_figure("Save to effect on the stock project, the slowest of 21", slowest, "ms", 100.0);
    let work = "Save to effect with 1000 more definitions and 500 more scripts, against the stock project";
    print_ratio(work, &rounds, "ms", [3.0, 1.5]);
    Ok(())
}
