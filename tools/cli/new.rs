use std::path::PathBuf;

use crate::console::{Console, GOOD, shell_word};
use crate::exit::{Exit, Verdict, wrong_call};
use crate::root::Root;
use crate::{built_in, disk, editor};

const EXAMPLES: &str = "\
Examples:
  trapline new my-game   In a new folder
  trapline new .         In this one

It never overwrites.";

/// Start a project: a room to play, two scenarios, and editor support
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct New {
    /// The project's folder
    #[arg(value_hint = clap::ValueHint::DirPath)]
    dir: PathBuf,
}

impl New {
    pub fn run(self, root: &Root) -> Exit {
        let dir = root.named().map_or(self.dir.clone(), |base| base.join(&self.dir));
        if dir.exists() && !dir.is_dir() {
            return Err(wrong_call(format!("`{}` is a file; name a folder", dir.display())));
        }
        let starter = built_in::template("new");
        let mut needed =
            ["content"].into_iter().chain(starter.iter().map(|(path, _)| path)).map(|path| dir.join(path));
        if let Some(taken) = needed.find(|path| path.symlink_metadata().is_ok()) {
            return Err(wrong_call(format!(
                "`{}` exists already, and `new` never overwrites",
                taken.display()
            )));
        }
        editor::set_up(&dir)?;
        disk::write_all_new(&dir, &Vec::from_iter(starter.iter()))?;
        let dir = shell_word(&dir.to_string_lossy());
        Console::new(false).say(format_args!(
            "{GOOD}Started{GOOD:#} a project in {dir}. Next:\n\n  \
             cd {dir}\n  \
             trapline                # play; edit scripts/nettles.lua meanwhile\n  \
             trapline add trap pit   # a trap of your own\n  \
             trapline test"
        ))?;
        Ok(Verdict::Fine)
    }
}
