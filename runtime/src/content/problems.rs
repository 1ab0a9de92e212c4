use std::fmt;

use super::{Diagnostic, Severity};

/// Why a project does not load: its errors and warnings together, in order of file and line.
#[derive(Clone, PartialEq)]
pub struct Problems(Vec<Diagnostic>);

impl Problems {
    pub(crate) fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self(in_order(diagnostics))
    }

    /// Each error and warning.
    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.0.iter()
    }

    /// All of them as [`Diagnostic::render`] shows one, with an empty line between.
    pub fn render(&self, color: bool) -> String {
        self.iter().map(|problem| problem.render(color)).collect::<Vec<_>>().join("\n\n")
    }
}

/// Sorts by place, and drops repeats: a module's mistake is found once for each script that requires it.
pub(super) fn in_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    fn key(d: &Diagnostic) -> (&str, u32, u32, Severity, &str) {
        (&d.file, d.line, d.column, d.severity, &d.message)
    }
    diagnostics.sort_by(|a, b| key(a).cmp(&key(b)));
    diagnostics.dedup_by(|a, b| key(a) == key(b));
    diagnostics
}

impl<'a> IntoIterator for &'a Problems {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// As `Display`, so that `unwrap` and `?` in `main` show the source.
impl fmt::Debug for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Problems {}
