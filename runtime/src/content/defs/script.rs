use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::base::Name;
use crate::content::{Diagnostic, Severity};
use crate::vocabulary::{HookSet, Section, Use};

/// A Lua file that a definition names.
#[derive(Debug)]
pub(crate) struct Script {
    /// From the project's root: `scripts/traps/venom.lua`.
    pub path: Name,
    /// Its place among the content's scripts, from 0, for tables that are looked up on every call.
    pub index: usize,
    pub hooks: HookSet,
    pub facts: Arc<ScriptFacts>,
}

/// Looks into Lua files on behalf of this layer, which cannot read them.
pub(crate) trait ScriptReader {
    /// Reads one file under `scripts/`. With `run`, its top level is run to find its functions.
    fn read(&mut self, path: &Name, run: bool) -> Arc<ScriptFacts>;
}

/// What reading one Lua file showed. Spans are bytes of `Files::text`.
#[derive(Debug, Default)]
pub(crate) struct ScriptFacts {
    /// The functions that it defines as globals or returns in a table, with where each starts.
    pub functions: Vec<(Name, Range<usize>)>,
    /// Errors from compiling and running it (perhaps in a module), and warnings from reading it.
    pub problems: Vec<Diagnostic>,
    /// What its top level printed.
    pub prints: Vec<String>,
    /// The paths of the modules that it requires, at the top or by a literal name in a function.
    pub requires: Vec<Name>,
    pub mentions: Vec<Mention>,
    /// Every string literal, for checks that must stay silent about a name that Lua might use.
    pub strings: BTreeSet<Name>,
}

impl ScriptFacts {
    pub fn failed(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Error)
    }
}

/// A literal name in a call such as `target:apply_status("wet")`.
#[derive(Debug)]
pub(crate) struct Mention {
    pub of: Mentioned,
    pub name: Name,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mentioned {
    Definition(Section),
    Label(Use),
}
