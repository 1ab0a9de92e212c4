use std::path::PathBuf;

use crate::exit::Exit;
use crate::root::Root;
use crate::setting::Settings;
use crate::start::Start;

const EXAMPLES: &str = "\
Examples:
  trapline                         The same as `trapline play`
  trapline play forest --seed 7    Another level and seed
  trapline play --record bug.rec   Keep the session for `trapline replay`
  trapline play --replay bug.rec   Scrub a tester's recording, and redo it with each edit
  trapline play --test poison      Watch a scenario
  trapline play --game             As a player gets it

Outside any project it plays the stock content built into the binary.";

/// Play in a window, with hot reload (the default command)
#[derive(clap::Args, Default)]
#[command(after_help = EXAMPLES)]
pub struct Play {
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    settings: Settings,
    /// Keep a recording of the session in this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Let --record replace an earlier recording
    #[arg(long)]
    force: bool,
    /// Go on from a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Open a recording on the timeline, at the player's last death
    #[arg(long, value_name = "FILE", conflicts_with_all = ["level", "seed", "record", "load", "test"])]
    replay: Option<PathBuf>,
    /// Play without the workbench, as an export does
    #[arg(long, conflicts_with_all = ["replay", "test"])]
    game: bool,
    /// Show the scenario whose file or name contains FILTER
    #[arg(long, value_name = "FILTER", conflicts_with_all = ["level", "record", "load"])]
    test: Option<String>,
}

impl Play {
    #[cfg(feature = "window")]
    pub fn run(self, root: &Root) -> Exit {
        let (named, root) = (root, root.find_dir()?.map(|dir| self.settings.lay_on(dir)).transpose()?);
        let files = match &root {
            Some(dir) => dir.clone().with_tests().read(),
            None => self.settings.lay_on_files(crate::built_in::stock())?,
        };
        if self.start.level.is_some()
            && let Ok(project) = trapline::Project::load(files.clone())
        {
            // An unknown level is a wrong call, and needs no window to say so.
            self.start.game(&project)?;
        }
        let Self { start, record, force, load, replay, game, test, .. } = self;
        crate::output::prepare(named, &[(crate::output::Kind::Recording, record.as_deref())], force)?;
        let name = root.as_ref().map_or("Trapline".into(), |dir| crate::export::folder_name(dir.root()));
        let options = trapline_window::Options {
            root,
            files,
            level: start.level,
            seed: start.seed,
            record,
            load,
            replay,
            test,
        };
        if game { trapline_window::play_game(options, &name) } else { trapline_window::play(options) }?;
        Ok(crate::exit::Verdict::Fine)
    }

    #[cfg(not(feature = "window"))]
    pub fn run(self, _: &Root) -> Exit {
        Err(crate::exit::wrong_call(
            "this trapline was built without the window; install it with the `window` feature, \
             or use `trapline run --watch` or `trapline render`",
        ))
    }
}
