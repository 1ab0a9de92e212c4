use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::base::{Name, Origin, printable};

/// Whether a problem stops the project from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The project does not load.
    Error,
    /// The project loads, but likely not as meant.
    Warning,
}

/// One problem in a project's files. It displays as [`Diagnostic::render`] does without colour.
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
    /// The problem's own place, then any other that bears on it.
    excerpts: Vec<Excerpt>,
}

impl Diagnostic {
    pub(super) fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// A problem at the bytes `span` of `text`, which is what `Files::text` gives for `file`.
    pub(crate) fn new(
        severity: Severity,
        file: &Name,
        text: &str,
        span: Range<usize>,
        message: String,
    ) -> Self {
        let line = text[..text.floor_char_boundary(span.start)].matches('\n').count() as u32 + 1;
        Self::showing(severity, Excerpt::new(Origin { file: file.clone(), line }, text, span), message)
    }

    /// A problem with a file as a whole.
    pub(crate) fn of_file(severity: Severity, file: &Name, message: String) -> Self {
        Self::new(severity, file, "", 0..0, message)
    }

    pub(super) fn showing(severity: Severity, excerpt: Excerpt, message: String) -> Self {
        let Origin { file, line } = excerpt.origin.clone();
        let message = shortened(message);
        Self { severity, file, line, column: excerpt.column, message, excerpts: vec![excerpt] }
    }

    pub(super) fn also(mut self, excerpt: Excerpt, label: &'static str) -> Self {
        self.excerpts.push(Excerpt { label: Some(label), ..excerpt });
        self
    }

    /// The source that it points at.
    pub(super) fn quoted(&self) -> &str {
        &self.excerpts[0].text
    }

    /// The message, the source and a caret, for a terminal; with `color`, in ANSI colours.
    pub fn render(&self, color: bool) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(printable(&self.message)));
        for excerpt in &self.excerpts {
            let Excerpt { origin, text, marked, label, column } = excerpt;
            let (path, line) = (printable(&origin.file), origin.line as usize);
            let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
            group = if text.is_empty() {
                group.element(annotate_snippets::Origin::path(path).line(line).char_column(*column as usize))
            } else {
                let mark = kind.span(marked.clone()).label(*label);
                group.element(Snippet::source(text).path(path).line_start(line).annotation(mark))
            };
        }
        if color { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }

    /// One line of JSON: `severity`, `file`, `line`, `column` and `message`.
    pub fn to_json(&self) -> String {
        serde_json::json!({
            "severity": if self.severity == Severity::Error { "error" } else { "warning" },
            "file": self.file,
            "line": self.line,
            "column": self.column,
            "message": self.message,
        })
        .to_string()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// Messages quote what was typed, which may be a megabyte long. The cause and the hint are at the ends.
fn shortened(message: String) -> String {
    const KEPT: usize = 600;
    if message.len() <= 2 * KEPT {
        return message;
    }
    let (head, tail) = (message.floor_char_boundary(KEPT), message.floor_char_boundary(message.len() - KEPT));
    format!("{}...{}", &message[..head], &message[tail..])
}

/// One line of source with part of it marked.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Excerpt {
    origin: Origin,
    column: u32,
    /// Empty if there is nothing to show.
    text: String,
    marked: Range<usize>,
    label: Option<&'static str>,
}

impl Excerpt {
    /// Bytes on either side of where the mark starts. A line with more before it is not shown.
    const REACH: usize = 4000;

    pub fn new(origin: Origin, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let (from, reach) =
            if start - line_start <= Self::REACH { (line_start, Self::REACH) } else { (start, 0) };
        let to = text.floor_char_boundary(start + reach);
        let to = text[start..to].find('\n').map_or(to, |at| start + at);
        let end = text.floor_char_boundary(span.end).clamp(start, to);
        // The renderer makes C0 controls visible, but not these.
        let shown = |part: &str| part.replace(|c| matches!(c, '\u{80}'..='\u{9f}'), "\u{fffd}");
        let [before, marked, after] = [from..start, start..end, end..to].map(|part| shown(&text[part]));
        Self {
            origin,
            column: text[line_start..start].chars().count() as u32 + 1,

            marked: before.len()..before.len() + marked.len(),
            text: before + &marked + &after,
            label: None,
        }
    }
}
