use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::diagnostic::Excerpt;
use super::{Diagnostic, Severity};
use crate::base::{Name, Origin};

/// A file's text, with an index of its lines.
#[derive(Debug)]
pub(super) struct Source {
    pub file: Name,
    pub text: String,
    line_feeds: Vec<usize>,
    /// For [`Joined`] files, which have no text of their own: each with where it starts.
    parts: Vec<(usize, Arc<Source>)>,
}

impl Source {
    pub fn new(file: Name, text: String) -> Arc<Self> {
        let line_feeds = text.match_indices('\n').map(|(at, _)| at).collect();
        Arc::new(Self { file, text, line_feeds, parts: Vec::new() })
    }

    pub fn line(&self, offset: usize) -> u32 {
        self.line_feeds.partition_point(|&at| at < offset) as u32 + 1
    }

    pub fn site(self: &Arc<Self>, span: Range<usize>) -> Site {
        match self.parts[..self.parts.partition_point(|(start, _)| *start <= span.start)].last() {
            Some((start, part)) => part.site(span.start - start..span.end - start),
            None => Site { source: self.clone(), span },
        }
    }
}

/// Files laid end to end, so that one table can hold spans of several, as a patched definition's does.
pub(super) struct Joined {
    pub source: Arc<Source>,
    offsets: FxHashMap<Name, usize>,
}

impl Joined {
    pub fn new<'s>(sources: impl Iterator<Item = &'s Arc<Source>>) -> Self {
        let (mut parts, mut end) = (Vec::new(), 0);
        for source in sources {
            parts.push((end, source.clone()));
            end += source.text.len() + 1;
        }
        let offsets = parts.iter().map(|(start, part)| (part.file.clone(), *start)).collect();
        let source = Source { file: Name::default(), text: String::new(), line_feeds: Vec::new(), parts };
        Self { source: Arc::new(source), offsets }
    }

    /// Where one of the files starts; 0 for the whole.
    pub fn offset(&self, source: &Source) -> usize {
        self.offsets.get(&source.file).copied().unwrap_or(0)
    }

    /// Whether the table at `span` is written in braces, and not by dotted keys or a heading.
    pub fn is_inline(&self, span: &Range<usize>) -> bool {
        self.starts_with(span, "{")
    }

    pub fn starts_with(&self, span: &Range<usize>, text: &str) -> bool {
        let site = self.source.site(span.clone());
        site.source.text[site.span.start..].starts_with(text)
    }

    pub fn span(&self, source: &Source, span: &Range<usize>) -> Range<usize> {
        span.start + self.offset(source)..span.end + self.offset(source)
    }
}

/// Some bytes of a file.
#[derive(Clone, Debug)]
pub(super) struct Site {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Site {
    pub fn origin(&self) -> Origin {
        Origin { file: self.source.file.clone(), line: self.source.line(self.span.start) }
    }

    pub fn excerpt(&self) -> Excerpt {
        Excerpt::new(self.origin(), &self.source.text, self.span.clone())
    }

    pub fn diagnostic(&self, severity: Severity, message: String) -> Diagnostic {
        Diagnostic::showing(severity, self.excerpt(), message)
    }
}
