use std::path::{Path, PathBuf};

use serde_json::json;
use trapline::{Difference, Event, EventKind, Fidelity, Project, Recording, Timeline, printable};

use crate::console::{BAD, Console, GOOD, WARY, aside};
use crate::disk;
use crate::exit::{Exit, Verdict, wrong_call};
use crate::root::Root;

const EXAMPLES: &str = "\
Examples:
  trapline replay bug.rec                           Its events, from the content stored in it
  trapline replay bug.rec --diff                    Does today's content play out the same?
  trapline replay bug.rec --to-test tests/bug.lua   Keep it as a scenario

`play --record` and `run --record` write recordings.";

/// Play a recording, compare it with today's content, or turn it into a scenario
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Replay {
    /// The recording
    file: PathBuf,
    /// Print one JSON object for each event, or for the difference
    #[arg(long)]
    json: bool,
    /// Play it against today's content; print the first event that differs and exit with 1
    #[arg(long)]
    diff: bool,
    /// Write it as a Lua scenario; never overwrites
    #[arg(long, value_name = "FILE")]
    to_test: Option<PathBuf>,
}

impl Replay {
    pub fn run(self, root: &Root) -> Exit {
        let recording = disk::read_with(&self.file, Recording::from_bytes)?;
        let mut console = Console::new(self.json);
        if let Some(path) = &self.to_test {
            write_test(&recording, root, path)?;
            console.say(format_args!("Wrote {}", printable(&path.to_string_lossy())))?;
        }
        let mut timeline = recording.replay()?;
        let verdict = match (self.diff, &self.to_test) {
            (true, _) => compare(&recording, &Project::load(root.dir()?.read())?, &mut console)?,
            (false, None) => print_events(&mut timeline, &mut console)?,
            (false, Some(_)) => Verdict::Fine,
        };
        console.flush()?;
        if !console.is_closed() {
            timeline.seek(recording.last_tick());
        }
        Ok(if is_as_recorded(&timeline) { verdict } else { Verdict::Faulty })
    }
}

/// Says so if a replay has not gone as recorded, or if that cannot be known.
pub fn is_as_recorded(timeline: &Timeline) -> bool {
    match timeline.fidelity() {
        Fidelity::Same => true,
        Fidelity::DiffersAt(tick) => {
            aside(format_args!(
                "{BAD}error{BAD:#}: today's rules play this recording differently from tick {tick} on; \
                 to see the run as it was, use the release that recorded it"
            ));
            false
        }
        _ => {
            aside(format_args!(
                "{WARY}note{WARY:#}: this recording is of version 1, which holds no fingerprint of its events, \
                 so Trapline cannot know whether today's rules play it as it was recorded"
            ));
            true
        }
    }
}

fn print_events(timeline: &mut Timeline, console: &mut Console) -> Exit {
    let mut script_failed = false;
    loop {
        for event in timeline.drain_events() {
            script_failed |= matches!(event.kind, EventKind::ScriptError { .. });
            console.event(&event)?;
        }
        if timeline.game().tick() >= *timeline.span().end() || console.is_closed() {
            return Ok(Verdict::fine_if(!script_failed));
        }
        timeline.step();
    }
}

fn compare(recording: &Recording, today: &Project, console: &mut Console) -> Exit {
    let Some(difference) = recording.diff(today)? else {
        console.say(format_args!("{GOOD}No difference{GOOD:#} up to tick {}", recording.last_tick()))?;
        return Ok(Verdict::Fine);
    };
    if console.is_json() {
        let json = |event: &Option<Event>| {
            event
                .as_ref()
                .map(|event| serde_json::from_str::<serde_json::Value>(&event.to_json()))
                .transpose()
        };
        console.line(
            json!({ "tick": difference.tick, "old": json(&difference.old)?, "new": json(&difference.new)? }),
        )?;
    } else {
        console.line(format_args!("{BAD}First difference{BAD:#} at tick {}", difference.tick))?;
        for (label, event) in [("recorded", &difference.old), ("today   ", &difference.new)] {
            let event = event.as_ref().map_or("(no event)".into(), Event::to_string);
            console.line(format_args!("  {label}  {event}"))?;
        }
    }
    Ok(Verdict::Faulty)
}

/// The scenario is to pass where it will run: against the project, if there is one.
fn write_test(recording: &Recording, root: &Root, path: &Path) -> anyhow::Result<()> {
    if path.exists() {
        return Err(wrong_call(format!(
            "`{}` exists already; delete it or choose another name",
            path.display()
        )));
    }
    let project = match root.find_dir()? {
        Some(dir) => Project::load(dir.read())?,
        None => recording.project()?,
    };
    let name = path.file_stem().unwrap_or_default().to_string_lossy().replace('_', " ");
    disk::write_new(path, recording.to_test(&project, &name)?)?;
    if let Some(Difference { tick, .. }) = recording.diff(&project)? {
        let recorded = recording.project()?;
        let missing = Vec::from_iter(recorded.packs().filter(|&pack| project.packs().all(|own| own != pack)));
        let packs =
            (!missing.is_empty()).then(|| format!(", which lacks the packs `{}`,", missing.join("`, `")));
        aside(format_args!(
            "{WARY}note{WARY:#}: today's content{} plays this run differently from tick {tick} on. \
             The test expects what happens today, and leaves out any input that no longer applies",
            printable(&packs.unwrap_or_default())
        ));
    }
    Ok(())
}
