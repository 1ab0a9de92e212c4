use std::ops::Range;
use std::sync::Arc;

use super::diagnostic::Excerpt;
use super::{Diagnostic, Severity};
use crate::base::{Name, Origin};

/// A file's text, with an index of its lines.
#[derive(Debug)]
pub(super) struct Source {
    pub file: Name,
    pub text: String,
    line_feeds: Vec<usize>,
}

impl Source {
    pub fn new(file: Name, text: String) -> Arc<Self> {
        let line_feeds = text.match_indices('\n').map(|(at, _)| at).collect();
        Arc::new(Self { file, text, line_feeds })
    }

    pub fn line(&self, offset: usize) -> u32 {
        self.line_feeds.partition_point(|&at| at < offset) as u32 + 1
    }

    pub fn site(self: &Arc<Self>, span: Range<usize>) -> Site {
        Site { source: self.clone(), span }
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
