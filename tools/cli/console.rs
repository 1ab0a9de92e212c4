//! Standard output and standard error. Colour is dropped where the terminal or `NO_COLOR` says so.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anyhow::Context;
use clap::builder::styling::{AnsiColor, Style};
use trapline::{Diagnostic, Event, EventKind, Profile, printable};

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARY: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();

/// Buffered standard output that goes quiet once its reader has left, as `head` does.
pub struct Console {
    out: BufWriter<Box<dyn Write>>,
    json: bool,
    closed: bool,
}

impl Console {
    pub fn new(json: bool) -> Self {
        let out: Box<dyn Write> = if json { Box::new(io::stdout()) } else { Box::new(anstream::stdout()) };
        Self { out: BufWriter::new(out), json, closed: false }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn line(&mut self, line: impl Display) -> anyhow::Result<()> {
        self.attempt(|out| writeln!(out, "{line}"))
    }

    /// A line for people, shown at once. It goes to standard error when standard output is JSON.
    pub fn say(&mut self, line: impl Display) -> anyhow::Result<()> {
        if self.json {
            self.flush()?;
            aside(line);
            return Ok(());
        }
        self.line(line)?;
        self.flush()
    }

    pub fn event(&mut self, event: &Event) -> anyhow::Result<()> {
        if self.json {
            return self.line(event.to_json());
        }
        let style = match event.kind {
            EventKind::ScriptError { .. } | EventKind::ReloadFailed { .. } => BAD,
            EventKind::Warning { .. } => WARY,
            EventKind::Reloaded { .. } => GOOD,
            _ => Style::new(),
        };
        self.line(format_args!("{style}{event}{style:#}"))
    }

    pub fn flush(&mut self) -> anyhow::Result<()> {
        self.attempt(|out| out.flush())
    }

    fn attempt(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        if !self.closed {
            match write(&mut self.out) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.closed = true,
                other => other.context("cannot write to standard output")?,
            }
        }
        Ok(())
    }
}

/// A line on standard error.
pub fn aside(line: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub fn warnings(warnings: &[Diagnostic]) {
    for warning in warnings {
        aside(format_args!("{}\n", warning.render(true).trim_end()));
    }
}

pub fn profile(profile: &Profile) {
    let ticks = count(profile.ticks as usize, "tick");
    aside(format_args!(
        "{STRONG}{:>10} {:>10} {:>10}  script and function, over {ticks}{STRONG:#}",
        "ms a tick", "ms", "calls"
    ));
    for cost in &profile.functions {
        let (share, all) = (profile.ms_a_tick(cost), cost.time.as_secs_f64() * 1e3);
        aside(format_args!(
            "{share:>10.4} {all:>10.1} {:>10}  {} {}",
            cost.calls,
            printable(&cost.script),
            printable(&cost.function)
        ));
    }
}

/// "1 error", "2 errors".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// One word of a shell command.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(&printable(word)).expect("`printable` leaves no NUL").into_owned()
}
