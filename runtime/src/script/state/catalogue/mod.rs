//! Names for the tables, functions and variables that the top level of a file made.
//!
//! A save holds none of them but as a [`Place`]: a file, and the way from a name in it. Loading runs the top
//! level again and follows that way, which still leads to the same thing after most edits.

mod naming;

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Lua, RegistryKey};
use rustc_hash::FxHashMap;

pub(super) use self::naming::first_mention;
use crate::base::Name;
use crate::save::current::{Place, Step};
use crate::script::fault::Result;
use crate::script::ffi::{Kind, Slot, Stack, Watch};
use crate::sim::Version;

/// Serial numbers below this are the library's and those of top levels.
pub(in crate::script) const FIRST_OF_HOOKS: u64 = 1 << 63;

/// Each file counts on its own, so that the order in which files load does not show.
pub(in crate::script) fn first_serial(file: &str) -> u64 {
    (u64::from(crc32fast::hash(file.as_bytes()) >> 2) + 1) << 32
}

/// What one version of the scripts made, or the library.
pub(in crate::script) struct Catalogue {
    pub version: Version,
    /// Whether its changes are. A scenario's own copy of a module only stands for the game's.
    is_saved: bool,
    /// By `index`: each entry's table or function. A variable has the value that the top level left in it.
    values: RegistryKey,
    /// By `index`: a copy of each table from before its first change.
    originals: RegistryKey,
    graph: RefCell<Graph>,
}

#[derive(Default)]
struct Graph {
    entries: Vec<Entry>,
    by_address: FxHashMap<usize, usize>,
    /// By file.
    roots: FxHashMap<(Name, Step), usize>,
    variables: Vec<usize>,
    changed: Vec<usize>,
}

#[derive(Default)]
struct Entry {
    /// For a variable, that of the first function to use it.
    serial: u64,
    /// A function that has it as an upvalue, and as which, if it is a variable.
    holder: Option<(usize, u8)>,
    /// What it leads to. `None` is a way that has no name, such as to a key.
    edges: Vec<(Option<Step>, usize)>,
    name: Option<Way>,
}

#[derive(Clone)]
struct Way {
    file: Name,
    from: Option<usize>,
    step: Step,
    length: u8,
}

/// A file whose top level has run.
pub(in crate::script) struct File {
    pub path: Name,
    pub globals: Slot,
    pub returned: Slot,
}

fn index(entry: usize) -> i64 {
    entry as i64 + 1
}

fn step_of(stack: Stack, key: Slot) -> Option<Step> {
    let word = || Some(Step::Field(str::from_utf8(stack.bytes(key)?).ok()?.into()));
    stack.integer(key).map(Step::Index).or_else(word)
}

impl Catalogue {
    /// Takes in all that these files lead to, but for what `is_known`.
    pub fn add(
        &self,
        stack: Stack,
        files: &[File],
        text: &dyn Fn(&Name) -> String,
        is_known: &dyn Fn(Slot) -> bool,
    ) {
        let graph = &mut *self.graph.borrow_mut();
        let first = graph.entries.len();
        let mut starts = Vec::new();
        stack.scoped(|| {
            let mut search = Search { stack, graph, values: stack.push_kept(&self.values), is_known };
            starts.extend(files.iter().map(|file| (search.entry(file.globals), search.entry(file.returned))));
            let mut next = first;
            while next < search.graph.entries.len() {
                stack.scoped(|| search.expand(next));
                next += 1;
            }
        });
        graph.name_all(stack, self, files, text, first, starts);
    }

    pub fn find(&self, stack: Stack, value: Slot) -> Option<usize> {
        self.graph.borrow().by_address.get(&stack.address(value)).copied()
    }

    pub fn place(&self, entry: usize) -> Option<Place> {
        let graph = self.graph.borrow();
        let ways = std::iter::successors(graph.entries[entry].name.as_ref(), |way| {
            graph.entries[way.from?].name.as_ref()
        });
        let ways: Vec<&Way> = ways.collect();
        let steps = ways.iter().rev().map(|way| way.step.clone()).collect();
        Some(Place { version: self.version, file: ways.last()?.file.clone(), steps })
    }

    /// What lay at `place` when the top levels had run, which may be a variable.
    pub fn follow(&self, place: &Place) -> Option<usize> {
        let graph = self.graph.borrow();
        let (first, rest) = place.steps.split_first()?;
        rest.iter().try_fold(*graph.roots.get(&(place.file.clone(), first.clone()))?, |at, step| {
            let edges = &graph.entries[graph.value_of(at)?].edges;
            Some(edges[edges.binary_search_by(|(own, _)| own.as_ref().cmp(&Some(step))).ok()?].1)
        })
    }

    pub fn push(&self, stack: Stack, entry: usize) -> Slot {
        stack.push_kept_at(&self.values, index(entry))
    }

    /// A function that has this variable as an upvalue, and as which.
    pub fn holder(&self, stack: Stack, entry: usize) -> Option<(Slot, u8)> {
        self.graph.borrow().entries[entry].holder.map(|(function, nth)| (self.push(stack, function), nth))
    }

    /// A copy of the table as the top level left it; nil unless it has changed.
    pub fn original(&self, stack: Stack, entry: usize) -> Slot {
        stack.push_kept_at(&self.originals, index(entry))
    }

    /// The variables and the tables that hooks have changed.
    pub fn changes(&self, stack: Stack) -> Vec<usize> {
        let differs = |&entry: &usize| {
            stack.scoped(|| {
                let now = self.holder(stack, entry).and_then(|(function, nth)| stack.upvalue(function, nth));
                now.is_some_and(|(.., now)| !stack.same(now, self.push(stack, entry)))
            })
        };
        let graph = self.graph.borrow();
        graph.variables.iter().copied().filter(differs).chain(graph.changed.iter().copied()).collect()
    }
}

struct Search<'a> {
    stack: Stack<'a>,
    graph: &'a mut Graph,
    values: Slot,
    is_known: &'a dyn Fn(Slot) -> bool,
}

impl Search<'_> {
    fn entry(&mut self, value: Slot) -> Option<usize> {
        let stack = self.stack;
        if !matches!(stack.kind(value), Kind::Table | Kind::Function) {
            return None;
        }
        let known = self.graph.by_address.get(&stack.address(value)).copied();
        if known.is_some() || stack.serial(value) >= FIRST_OF_HOOKS || (self.is_known)(value) {
            return known;
        }
        stack
            .extra(value)
            .filter(|extra| extra.watch() == Watch::Free)
            .inspect(|extra| extra.set_watch(Watch::Pristine));
        Some(self.push(
            stack.address(value),
            value,
            Entry { serial: stack.serial(value), ..Entry::default() },
        ))
    }

    fn push(&mut self, address: usize, value: Slot, entry: Entry) -> usize {
        let at = self.graph.entries.len();
        self.stack.put_at(self.values, index(at), value);
        self.graph.by_address.insert(address, at);
        self.graph.entries.push(entry);
        at
    }

    fn expand(&mut self, at: usize) {
        let (stack, mut edges) = (self.stack, Vec::new());
        let (value, serial) = (stack.get_at(self.values, index(at)), self.graph.entries[at].serial);
        if self.graph.entries[at].holder.is_some() {
            edges.extend(self.entry(value).map(|held| (None, held)));
        } else if stack.kind(value) == Kind::Table {
            edges.extend(
                stack
                    .metatable(value)
                    .and_then(|metatable| Some((Some(Step::Metatable), self.entry(metatable)?))),
            );
            _ = stack.each::<()>(value, |key, value| {
                edges.extend(self.entry(key).map(|key| (None, key)));
                edges.extend(self.entry(value).map(|value| (step_of(stack, key), value)));
                Ok(())
            });
        } else if stack.source(value).is_some() {
            for (nth, (name, address, value)) in
                (1..=u8::MAX).map_while(|nth| Some((nth, stack.upvalue(value, nth)?)))
            {
                let variable = self.graph.by_address.get(&address).copied().unwrap_or_else(|| {
                    self.graph.variables.push(self.graph.entries.len());
                    self.push(address, value, Entry { serial, holder: Some((at, nth)), ..Entry::default() })
                });
                let entry = &mut self.graph.entries[variable];
                if serial < entry.serial {
                    (entry.serial, entry.holder) = (serial, Some((at, nth)));
                }
                edges.push((Some(Step::Variable(name.into())), variable));
            }
        }
        edges.sort_by(|a, b| a.0.cmp(&b.0));
        self.graph.entries[at].edges = edges;
    }
}

impl Graph {
    /// The entry itself, or what it held if it is a variable.
    fn value_of(&self, entry: usize) -> Option<usize> {
        match &self.entries[entry] {
            Entry { holder: Some(_), edges, .. } => Some(edges.first()?.1),
            _ => Some(entry),
        }
    }
}

/// The catalogues in use. The first is the library's.
#[derive(Default)]
pub(in crate::script) struct Catalogues(RefCell<Vec<Rc<Catalogue>>>);

impl Catalogues {
    pub fn open(&self, lua: &Lua, version: Version, is_saved: bool) -> Result<Rc<Catalogue>> {
        let table = || lua.create_registry_value(lua.create_table()?);
        let catalogue = Rc::new(Catalogue {
            version,
            is_saved,
            values: table()?,
            originals: table()?,
            graph: RefCell::default(),
        });
        self.0.borrow_mut().push(catalogue.clone());
        Ok(catalogue)
    }

    pub fn close(&self, closed: &[Rc<Catalogue>]) {
        self.0.borrow_mut().retain(|open| !closed.iter().any(|closed| Rc::ptr_eq(open, closed)));
    }

    pub fn library(&self) -> Rc<Catalogue> {
        self.0.borrow()[0].clone()
    }

    pub fn saved(&self) -> Vec<Rc<Catalogue>> {
        self.0.borrow().iter().filter(|catalogue| catalogue.is_saved).cloned().collect()
    }

    pub fn find(&self, stack: Stack, value: Slot) -> Option<(Rc<Catalogue>, usize)> {
        if stack.serial(value) >= FIRST_OF_HOOKS {
            return None;
        }
        // The one that is being added to cannot be borrowed, and knows what it has.
        let all = self.0.borrow();
        let mut idle = all.iter().filter(|catalogue| catalogue.graph.try_borrow().is_ok());
        idle.find_map(|catalogue| catalogue.find(stack, value).map(|entry| (catalogue.clone(), entry)))
    }

    pub fn has(&self, stack: Stack, value: Slot) -> bool {
        self.find(stack, value).is_some()
    }

    /// Comes before the first change to a table that a top level made.
    pub fn note_change(&self, stack: Stack, table: Slot) {
        stack.extra(table).inspect(|extra| extra.set_watch(Watch::Changed));
        let Some((catalogue, entry)) = self.find(stack, table) else { return };
        catalogue.graph.borrow_mut().changed.push(entry);
        stack.scoped(|| {
            stack.put_at(stack.push_kept(&catalogue.originals), index(entry), stack.push_duplicate(table))
        });
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let shown = self.steps.iter().map(|step| match step {
            Step::Returned => "module".into(),
            Step::Field(name) => format!(".{name}"),
            Step::Index(index) => format!("[{index}]"),
            Step::Metatable => "[its metatable]".into(),
            Step::Variable(name) => format!("[its {name}]"),
            Step::Made { .. } => "(unnamed)".into(),
        });
        f.write_str(shown.collect::<String>().trim_start_matches('.'))
    }
}
