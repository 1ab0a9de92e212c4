//! What a scenario says.

use std::fmt::Write;

use crate::base::{Origin, printable, time};
use crate::content::{Diagnostic, Files};
use crate::script::scenario::Played;
use crate::sim::{Event, EventKind, Failure};

const LAST_EVENTS: usize = 10;
const LONGEST_LINE: usize = 200;

pub(super) fn output(played: &Played) -> Vec<Event> {
    let is_output = |event: &&Event| matches!(event.kind, EventKind::Log { .. } | EventKind::Warning { .. });
    played.events.iter().filter(is_output).cloned().collect()
}

pub(super) fn broken(problem: &Diagnostic) -> String {
    format!("{}:{}: {}\n{problem}", printable(&problem.file), problem.line, printable(&problem.message))
}

pub(super) fn failed(files: &Files, failure: &Failure, played: &Played, seed: u64, tick: u64) -> String {
    let source = |origin: &Origin| {
        let edited = played.edited.as_ref().and_then(|edited| edited.text(&origin.file).ok());
        let text = edited.or_else(|| files.text(&origin.file).ok()).unwrap_or_default();
        let line = text.lines().nth((origin.line as usize).wrapping_sub(1)).unwrap_or_default();
        format!("{:>5} | {}", origin.line, clipped(line.trim()))
    };
    let mut text = format!("{}: {}\n{}\n", failure.origin, failure.message, source(&failure.origin));
    for origin in played.trail.iter().filter(|origin| **origin != failure.origin) {
        _ = writeln!(text, "from {origin}\n{}", source(origin));
    }
    _ = write!(text, "seed {seed}, tick {tick} ({:.2} s)", time::seconds(tick));
    let last = &played.events[played.events.len().saturating_sub(LAST_EVENTS)..];
    text += if last.is_empty() { ", no events" } else { ", last events:" };
    for event in last {
        _ = write!(text, "\n  {}", clipped(&event.to_string()));
    }
    printable(&text).into()
}

/// How the run with a save and a load between ticks differs from the `plain` one, if it does.
pub(super) fn difference(origin: &Origin, plain: &Played, saved: &Played, seed: u64) -> Option<String> {
    // By their text, in which NaN is like itself.
    let same = |a: &Event, b: &Event| a == b || a.to_string() == b.to_string();
    let at = plain.events.iter().zip(&saved.events).take_while(|(a, b)| same(a, b)).count();
    let show =
        |event: Option<&Event>| event.map_or("no further event".into(), |event| clipped(&event.to_string()));
    let (what, detail) = match (plain.events.get(at), saved.events.get(at), &saved.failure) {
        (None, None, None) if plain.measures == saved.measures => return None,
        (None, None, None) => ("its measures differ".into(), String::new()),
        (_, None, Some(failure)) => {
            ("it fails".into(), format!("\n  {}: {}", failure.origin, failure.message))
        }
        (old, new, _) => {
            let tick = old.iter().chain(&new).map(|event| event.tick).min().unwrap_or(0);
            (
                format!("the events differ from tick {tick}"),
                format!("\n  without: {}\n  with:    {}", show(old), show(new)),
            )
        }
    };
    let text = format!(
        "{origin}: with a save and a load between ticks, {what}{detail}\n\
         The usual cause is a file-level variable that holds a function which a hook made, as no save can; \
         keep plain data there.\nseed {seed}"
    );
    Some(printable(&text).into())
}

fn clipped(line: &str) -> String {
    match line.char_indices().nth(LONGEST_LINE) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.into(),
    }
}
