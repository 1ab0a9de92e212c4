use std::fmt;

use trapline::{Diagnostic, Event, EventKind, Problems, Severity};

/// The most that are kept of what goes wrong in play.
const KEPT: usize = 100;
const PACKS: &str = "packs/";

/// Why a game could not be started or reloaded.
#[derive(Debug)]
pub enum Refusal {
    Content(Problems),
    Other(String),
}

impl From<Problems> for Refusal {
    fn from(problems: Problems) -> Self {
        Self::Content(problems)
    }
}

impl From<trapline::Error> for Refusal {
    fn from(error: trapline::Error) -> Self {
        Self::Other(error.to_string())
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Content(problems) => problems.fmt(f),
            Self::Other(cause) => cause.fmt(f),
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Report {
    pub is_error: bool,
    pub text: String,
    pub is_in_pack: bool,
}

/// All that is wrong since the last good reload.
#[derive(Debug, Default)]
pub struct Trouble {
    /// Why the newest files are not in use.
    pub refused: Vec<Report>,
    /// The warnings of the content in use, and its scripts' errors.
    pub running: Vec<Report>,
    /// Counts the errors that have come, so that a panel that was put away knows to come back.
    pub alarms: u64,
    /// A player has no use for the problems of the game itself, but a modder has no other way to see a pack's.
    pub is_for_player: bool,
}

impl Trouble {
    pub fn refuse(&mut self, refusal: &Refusal) {
        self.refused = match refusal {
            Refusal::Content(problems) => {
                problems.iter().map(report).filter(|report| report.is_error).collect()
            }
            Refusal::Other(cause) => vec![Report { is_error: true, text: cause.clone(), is_in_pack: false }],
        };
        self.alarms += 1;
    }

    pub fn accept(&mut self, warnings: &[Diagnostic]) {
        self.refused.clear();
        self.running = warnings.iter().map(report).collect();
    }

    pub fn hear(&mut self, event: &Event) {
        let (is_error, origin, message) = match &event.kind {
            EventKind::ScriptError { origin, message, .. } => (true, origin, message),
            EventKind::Warning { origin, message, .. } => (false, origin, message),
            _ => return,
        };
        let severity = if is_error { "error" } else { "warning" };
        let text = trapline::printable(&format!("{severity}: {message}\n --> {origin}")).into_owned();
        let report = Report { is_error, text, is_in_pack: origin.file.starts_with(PACKS) };
        if self.running.len() < KEPT && !self.running.contains(&report) {
            self.alarms += u64::from(is_error && self.shows(&report));
            self.running.push(report);
        }
    }

    fn shows(&self, report: &Report) -> bool {
        report.is_in_pack || !self.is_for_player
    }

    /// Errors first.
    pub fn reports(&self) -> impl Iterator<Item = &Report> {
        let running = |is_error: bool| {
            self.running.iter().filter(move |report| report.is_error == is_error && self.shows(report))
        };
        self.refused.iter().chain(running(true)).chain(running(false))
    }
}

fn report(diagnostic: &Diagnostic) -> Report {
    Report {
        is_error: diagnostic.severity == Severity::Error,
        text: diagnostic.render(false).trim_end().into(),
        is_in_pack: diagnostic.file.starts_with(PACKS),
    }
}
