use std::ops::Range;

use crate::base::Name;

/// Whether a problem stops the project from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The project does not load.
    Error,
    /// The project loads, but likely not as meant.
    Warning,
}

/// One problem in a project's files.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the project from loading.
    pub severity: Severity,
    /// The path from the project's root.
    pub file: Name,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in characters.
    pub column: u32,
    /// The cause and the likely fix.
    pub message: String,
}

impl Diagnostic {
    /// A problem at the bytes `span` of `text`, which is what `Files::text` gives for `file`.
    pub(crate) fn new(
        severity: Severity,
        file: &Name,
        text: &str,
        span: Range<usize>,
        message: String,
    ) -> Self {
        let before = &text[..text.floor_char_boundary(span.start)];
        let line = before.matches('\n').count() as u32 + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() as u32 + 1;
        Self { severity, file: file.clone(), line, column, message }
    }
}
