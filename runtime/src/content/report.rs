use std::collections::BTreeSet;

use super::source::Site;
use super::{Diagnostic, Files, Severity, paths};
use crate::base::{Name, unknown};

/// Errors, and apart from them warnings, that one load lists.
const MOST_LISTED: usize = 1000;
/// Looking for a hint costs as much as the project is large, so only so many problems get one.
const MOST_HINTED: usize = 200;

/// The problems found so far, and what it takes to keep one mistake from being told twice.
#[derive(Default)]
pub(super) struct Report {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Rises whenever something cannot be read, even if that has been told already.
    pub failures: usize,
    /// Whether some definitions could not be read at all, so that any name may be among them.
    pub lacks_definitions: bool,
    /// Whether a line has no verb that this project knows.
    pub lacks_verb: bool,
    /// The words of text that could not be understood, which may well define names.
    unparsed: BTreeSet<String>,
    /// The words of the errors and of the lines that they quote.
    implicated: BTreeSet<String>,
}

impl Report {
    pub fn add(&mut self, problem: Diagnostic) {
        let is_error = problem.severity == Severity::Error;
        self.failures += usize::from(is_error);
        let list = if is_error { &mut self.errors } else { &mut self.warnings };
        if list.len() < MOST_LISTED {
            if is_error {
                self.implicated
                    .extend(words(&problem.message).chain(words(problem.quoted())).map(str::to_owned));
            }
            list.push(problem);
        } else if list.len() == MOST_LISTED {
            let message = format!("there are more problems than the {MOST_LISTED} listed; mend those first");
            list.push(Diagnostic::of_file(problem.severity, &problem.file, message));
        }
    }

    pub fn error(&mut self, site: &Site, message: String) {
        if self.errors.len() > MOST_LISTED {
            self.failures += 1;
        } else {
            self.add(site.diagnostic(Severity::Error, message));
        }
    }

    pub fn warn(&mut self, site: &Site, message: String) {
        if !self.has_enough_warnings() {
            self.add(site.diagnostic(Severity::Warning, message));
        }
    }

    pub fn has_enough_warnings(&self) -> bool {
        self.warnings.len() > MOST_LISTED
    }

    pub fn gives_hints(&self) -> bool {
        self.errors.len() + self.warnings.len() < MOST_HINTED
    }

    pub fn unknown<'a>(&self, what: &str, typed: &str, known: impl Iterator<Item = &'a str>) -> String {
        unknown(what, typed, known.take(if self.gives_hints() { usize::MAX } else { 0 }))
    }

    /// A file's text, or else an error.
    pub fn text_of(&mut self, files: &Files, path: &Name) -> Option<String> {
        // A file that is too large has been reported with the other files as a whole.
        let bytes = files
            .checked(path)
            .inspect_err(|_| self.lacks_definitions |= paths::has_ending(path, "toml"))
            .ok()?;
        let cause = match files.text(path) {
            Ok(text) => return Some(text),
            Err(cause) => cause,
        };
        let text = String::from_utf8_lossy(bytes).replace('\0', "");
        let at = text.find('\u{fffd}').unwrap_or(0);
        self.add(Diagnostic::new(Severity::Error, path, &text, at..at + '\u{fffd}'.len_utf8(), cause));
        self.could_not_parse(&text);
        None
    }

    pub fn could_not_parse(&mut self, text: &str) {
        self.unparsed.extend(words(text).map(str::to_owned));
    }

    /// Whether text that could not be parsed may define `name`.
    pub fn may_define(&self, name: &str) -> bool {
        self.lacks_definitions
            || (!self.unparsed.is_empty() && words(name).all(|word| self.unparsed.contains(word)))
    }

    /// Whether an error may be the reason that nothing seems to use `name`.
    pub fn may_use(&self, name: &str) -> bool {
        self.may_define(name)
            || (!self.errors.is_empty() && words(name).all(|word| self.implicated.contains(word)))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word)
        .any(|(at, _)| !text[..at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word))
}
