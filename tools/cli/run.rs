use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::bail;
use trapline::{
    Event, EventKind, Files, Game, Problems, Project, TICKS_PER_SECOND, Timeline, Watcher, printable,
};

use crate::console::{self, Console};
use crate::disk;
use crate::exit::{self, Exit, Verdict};
use crate::output::{self, Kind};
use crate::root::Root;
use crate::setting::Settings;
use crate::start::Start;

const EXAMPLES: &str = "\
Examples:
  trapline run --ticks 600                        Ten seconds of the level `main`
  trapline run forest --ticks 600 --json          One JSON object for each event
  trapline run --watch                            Real time with hot reload, until Ctrl-C
  trapline run --ticks 600 --save half.save       Stop here...
  trapline run --ticks 600 --load half.save       ...and go on later

It ends early at a screen, which waits for a choice. Exits with 1 if a script failed.";

/// Run a level without a window and print its events
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    settings: Settings,
    /// How many ticks to run; there are 60 in a second
    #[arg(long, value_name = "N", required_unless_present = "watch", value_parser = crate::counts::ticks)]
    ticks: Option<u64>,
    /// Run in real time with hot reload, until --ticks or Ctrl-C
    #[arg(long)]
    watch: bool,
    /// Print one JSON object for each event
    #[arg(long)]
    json: bool,
    /// At the end, list the time that each script and hook took, on standard error
    #[arg(long)]
    profile: bool,
    /// Write a recording for `trapline replay` at the end
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Let --record replace an earlier recording
    #[arg(long)]
    force: bool,
    /// Save the game at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a saved game, which brings its own level and seed
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
}

static SIGNALLED: AtomicBool = AtomicBool::new(false);

impl Run {
    pub fn run(self, root: &Root) -> Exit {
        let dir = self.settings.lay_on(root.dir()?)?;
        let watcher = self.watch.then(|| Watcher::of(&dir)).transpose()?;
        let mut session = self.begin(dir.read())?;
        let outputs = [(Kind::Save, self.save.as_deref()), (Kind::Recording, self.record.as_deref())];
        output::prepare(root, &outputs, self.force)?;
        let has_files_to_write = self.record.is_some() || self.save.is_some();
        if self.watch || has_files_to_write {
            catch_signals()?;
        }
        // Its files must hold the tick that was asked for, whether or not anyone reads the events.
        let outlasts_reader = has_files_to_write && self.ticks.is_some();

        session.game().set_profiling(self.profile);
        let mut console = Console::new(self.json);
        let mut pace = Pace::new();
        let mut ticks = 0;
        let mut printed = session.print_events(&mut console);
        while Some(ticks) != self.ticks
            && printed.is_ok()
            && session.game().screen().is_none()
            && !SIGNALLED.load(Ordering::Relaxed)
            && (outlasts_reader || !console.is_closed())
        {
            if let Some(watcher) = &watcher {
                pace.wait_for_next_tick();
                if let Some(files) = watcher.poll() {
                    match session.reload(files) {
                        Ok(()) => console::warnings(session.game().project().warnings()),
                        Err(problems) => exit::report(&problems.into()),
                    }
                }
            }
            session.step();
            ticks += 1;
            printed = session.print_events(&mut console);
        }

        if let Some(path) = &self.save {
            disk::write(path, session.game().save())?;
        }
        if let (Some(path), World::Recorded(timeline)) = (&self.record, &session.world) {
            disk::write(path, timeline.recording().to_bytes())?;
        }
        printed.and_then(|()| console.flush())?;
        if let Some(screen) = session.game().screen() {
            let (tick, title) = (session.game().tick(), printable(&screen.title));
            console::aside(format_args!(
                "The run ends at tick {tick}, where the screen \"{title}\" waits for a choice"
            ));
        }
        if self.profile {
            console::profile(&session.game().profile());
        }
        if !self.watch && SIGNALLED.load(Ordering::Relaxed) {
            bail!("interrupted at tick {}", session.game().tick());
        }
        Ok(Verdict::fine_if(!session.script_failed))
    }

    fn begin(&self, files: Files) -> anyhow::Result<Session> {
        let project = Project::load(files)?;
        console::warnings(project.warnings());
        let game = match &self.load {
            Some(path) => disk::read_with(path, |bytes| Game::load(&project, bytes))?,
            None => self.start.game(&project)?,
        };
        let world = match self.record {
            Some(_) => World::Recorded(Box::new(Timeline::new(game))),
            None => World::Plain(Box::new(game)),
        };
        Ok(Session { world, flushes: self.watch, script_failed: false })
    }
}

/// Lets Ctrl-C and SIGTERM end the run between two ticks. A second signal ends the process at once.
fn catch_signals() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| {
        if SIGNALLED.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
    })
}

/// A game keeps its past only if a recording is wanted.
enum World {
    Plain(Box<Game>),
    Recorded(Box<Timeline>),
}

struct Session {
    world: World,
    flushes: bool,
    script_failed: bool,
}

impl Session {
    fn game(&self) -> &Game {
        match &self.world {
            World::Plain(game) => game,
            World::Recorded(timeline) => timeline.game(),
        }
    }

    fn step(&mut self) {
        match &mut self.world {
            World::Plain(game) => game.step(),
            World::Recorded(timeline) => timeline.step(),
        }
    }

    fn reload(&mut self, files: Files) -> Result<(), Problems> {
        match &mut self.world {
            World::Plain(game) => game.reload(files),
            World::Recorded(timeline) => timeline.reload(files),
        }
    }

    fn print_events(&mut self, console: &mut Console) -> anyhow::Result<()> {
        let print = |event: Event| {
            self.script_failed |= matches!(event.kind, EventKind::ScriptError { .. });
            console.event(&event)
        };
        match &mut self.world {
            World::Plain(game) => game.drain_events().try_for_each(print)?,
            World::Recorded(timeline) => timeline.drain_events().try_for_each(print)?,
        }
        if self.flushes { console.flush() } else { Ok(()) }
    }
}

/// Holds ticks to the wall clock.
struct Pace {
    due: Instant,
}

impl Pace {
    /// After a longer stall, such as a suspended laptop, the lost time is not made up.
    const CATCH_UP: Duration = Duration::from_millis(250);

    fn new() -> Self {
        Self { due: Instant::now() }
    }

    fn wait_for_next_tick(&mut self) {
        self.due += Duration::from_secs(1) / TICKS_PER_SECOND;
        std::thread::sleep(self.due.saturating_duration_since(Instant::now()));
        if self.due.elapsed() > Self::CATCH_UP {
            self.due = Instant::now();
        }
    }
}
