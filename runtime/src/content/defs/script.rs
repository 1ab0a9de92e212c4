use std::collections::{BTreeMap, BTreeSet};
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
    /// The tables of keys that it lays on what it makes.
    pub placements: Vec<Overrides>,
    /// Whether the inside of its functions was read. If not, it may do anything with any name.
    pub is_outlined: bool,
    /// How often it has each string literal, for checks that must stay silent about a name that Lua might use.
    pub strings: BTreeMap<Name, usize>,
    /// The fields that it reads of values that may be anything.
    pub fields: BTreeSet<Name>,
    /// The functions that it puts into tables, which may be named like a thing's.
    pub methods: BTreeSet<Name>,
}

impl ScriptFacts {
    /// Where it defines this global function.
    pub fn function(&self, name: &str) -> Option<&Range<usize>> {
        self.functions.iter().find(|(own, _)| own == name).map(|(_, span)| span)
    }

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
    /// The method that takes it, if that is called on a value that may be anything.
    pub method: Option<Name>,
}

/// Stands for a name that is made at run time.
pub(crate) const COMPUTED: &str = "\0";

/// An expression, as far as it is written out.
#[derive(Clone, Debug)]
pub(crate) struct Literal {
    pub span: Range<usize>,
    pub value: Spelt,
}

#[derive(Clone, Debug)]
pub(crate) enum Spelt {
    /// Nil, a boolean, a number or a function.
    Nameless,
    /// A string, or else [`COMPUTED`].
    Text(Name),
    List(Vec<Literal>),
    Table(Vec<(Name, Range<usize>, Literal)>),
}

/// A placement's keys in a call such as `world.spawn`. An effect's call has only `params`.
#[derive(Debug)]
pub(crate) struct Overrides {
    pub of: (Section, Name),
    pub keys: Literal,
    /// As a [`Mention`]'s.
    pub method: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mentioned {
    Definition(Section),
    Label(Use),
    /// One of two, as it is not known what the method is called on.
    EitherLabel(Use, Use),
    /// `self.params.NAME` in a hook.
    OwnParam,
}
