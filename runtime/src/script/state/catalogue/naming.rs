//! Choosing, of the ways that lead to something, the one that is likeliest to lead to it after an edit.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Catalogue, Entry, File, Graph, Way, first_serial};
use crate::base::Name;
use crate::save::current::Step;
use crate::script::ffi::{Code, Stack};

const LONGEST_WAY: u8 = 32;

/// The entries of a file's globals, and of what it returned.
type Starts = (Option<usize>, Option<usize>);

impl Graph {
    /// Names the entries from number `first` on, which the top levels of `files` made.
    pub(super) fn name_all(
        &mut self,
        stack: Stack,
        catalogue: &Catalogue,
        files: &[File],
        text: &dyn Fn(&Name) -> String,
        first: usize,
        starts: Vec<Starts>,
    ) {
        let mut named = Vec::new();
        for (file, starts) in files.iter().zip(starts) {
            let is_own =
                |entry: &Entry| file.path.is_empty() || entry.serial >> 32 == first_serial(&file.path) >> 32;
            let text = text(&file.path);
            let (roots, aliases) =
                (self.roots_of(stack, catalogue, (file, &text), first, starts, &is_own), aliases(&text));
            let is_alias = |step: &Step| matches!(step, Step::Field(name) | Step::Variable(name) if aliases.contains(name.as_str()));
            // An alias may be pointed elsewhere, so it names only what nothing else leads to.
            let (last, roots): (Vec<_>, Vec<_>) = roots.into_iter().partition(|(_, way)| is_alias(&way.step));
            let roots = roots.into_iter().filter_map(|(at, way)| self.name(at, way, &is_own)).collect();
            let mut passed = self.spread(roots, &is_own, &is_alias);
            passed.extend(last.into_iter().filter_map(|(at, way)| self.name(at, way, &is_own)));
            named.extend(self.spread(passed, &is_own, &|_| false));
        }
        self.spread(named, &|_| true, &|_| false);
        self.name_the_rest(files, text, first);
    }

    /// What the file returned, its globals, and those of its variables that no other shares a name with.
    fn roots_of(
        &mut self,
        stack: Stack,
        catalogue: &Catalogue,
        (file, text): (&File, &str),
        first: usize,
        (globals, returned): Starts,
        is_own: &dyn Fn(&Entry) -> bool,
    ) -> Vec<(usize, Way)> {
        let mut by_name = BTreeMap::<Name, Vec<usize>>::new();
        for &variable in
            self.variables.iter().filter(|&&variable| variable >= first && is_own(&self.entries[variable]))
        {
            stack.scoped(|| {
                let (function, nth) = self.entries[variable].holder?;
                let function = catalogue.push(stack, function);
                let (name, ..) =
                    stack.upvalue(function, nth).filter(|_| stack.source(function) == Some(&file.path))?;
                by_name.entry(name.into()).or_default().push(variable);
                Some(())
            });
        }
        // Of several of one name, the file's own is that of the least indented function.
        let lines = std::cell::LazyCell::new(|| Vec::from_iter(text.lines()));
        let indentation = |function| {
            let end = stack.scoped(|| Code::of(stack, catalogue.push(stack, function)).last_line());
            lines.get(end as usize - 1).map(|line| line.len() - line.trim_start().len())
        };
        for variables in by_name.values_mut().filter(|variables| variables.len() > 1) {
            variables.sort_by_cached_key(|&at| {
                let Entry { serial, holder, .. } = self.entries[at];
                holder.map(|(function, nth)| (indentation(function), serial, nth))
            });
        }
        let mut roots: Vec<(Step, usize, bool)> =
            returned.map(|at| (Step::Returned, at, true)).into_iter().collect();
        for (step, at) in globals.iter().flat_map(|&globals| &self.entries[globals].edges) {
            if let Some(Step::Field(name)) = step {
                by_name.entry(name.clone()).or_default().insert(0, *at);
            }
        }
        let is_variable = |at: usize| self.entries[at].holder.is_some();
        roots.extend(
            by_name
                .into_iter()
                .map(|(name, all)| (Step::Field(name), all[0], all.len() == 1 || !is_variable(all[0]))),
        );

        // After `local mood = CALM`, the table is `CALM`: the name that stands first.
        let mut names = FxHashMap::<Option<usize>, u32>::default();
        roots.iter().for_each(|(_, at, _)| *names.entry(self.value_of(*at)).or_default() += 1);
        roots.sort_by_cached_key(|(step, at, _)| match (step, self.value_of(*at)) {
            (Step::Field(name), value @ Some(_)) if names[&value] > 1 => {
                first_mention(text, name).unwrap_or((u32::MAX, 0))
            }
            _ => (0, 0),
        });
        let mut named = Vec::new();
        for (step, at, is_only) in roots {
            self.roots.insert((file.path.clone(), step.clone()), at);
            if is_only {
                named.push((at, Way { file: file.path.clone(), from: None, step, length: 0 }));
            }
        }
        named
    }

    /// Names an entry that has no name, and for a variable its value too, which it then gives.
    fn name(&mut self, at: usize, way: Way, wanted: &dyn Fn(&Entry) -> bool) -> Option<usize> {
        let mut last = None;
        for at in [Some(at), self.value_of(at)].into_iter().flatten() {
            let entry = &mut self.entries[at];
            if entry.name.is_none() && wanted(entry) {
                entry.name = Some(way.clone());
                last = Some(at).filter(|_| entry.holder.is_none());
            }
        }
        last
    }

    /// Names what `from` leads to, each by its shortest way, and gives all that it went through.
    fn spread(
        &mut self,
        from: Vec<usize>,
        wanted: &dyn Fn(&Entry) -> bool,
        skipped: &dyn Fn(&Step) -> bool,
    ) -> Vec<usize> {
        let (mut waiting, mut passed) = (VecDeque::from(from), Vec::new());
        while let Some(at) = waiting.pop_front() {
            let Some(way) = self.entries[at].name.clone().filter(|way| way.length < LONGEST_WAY) else {
                continue;
            };
            for (step, to) in self.entries[at].edges.clone() {
                let way = step.filter(|step| !skipped(step)).map(|step| Way {
                    file: way.file.clone(),
                    from: Some(at),
                    step,
                    length: way.length + 1,
                });
                waiting.extend(way.and_then(|way| self.name(to, way, wanted)));
            }
            passed.push(at);
        }
        passed
    }

    /// What no named way leads to goes by when it was made, which holds only while its file stays the same.
    fn name_the_rest(&mut self, files: &[File], text: &dyn Fn(&Name) -> String, first: usize) {
        let mut rest: Vec<usize> =
            (first..self.entries.len()).filter(|&at| self.entries[at].holder.is_none()).collect();
        rest.retain(|&at| self.entries[at].name.is_none());
        rest.sort_by_key(|&at| self.entries[at].serial);
        let mut checksums = FxHashMap::default();
        for at in rest {
            let serial = self.entries[at].serial;
            let Some(file) = files.iter().find(|file| first_serial(&file.path) >> 32 == serial >> 32) else {
                continue;
            };
            let text =
                *checksums.entry(&file.path).or_insert_with(|| crc32fast::hash(text(&file.path).as_bytes()));
            let step = Step::Made { nth: serial as u32, text };
            self.roots.insert((file.path.clone(), step.clone()), at);
            let named =
                self.name(at, Way { file: file.path.clone(), from: None, step, length: 0 }, &|_| true);
            self.spread(named.into_iter().collect(), &|_| true, &|_| false);
        }
    }
}

/// The line in which `name` first stands outside a comment, and its place among the words there.
pub(in crate::script::state) fn first_mention(text: &str, name: &str) -> Option<(u32, usize)> {
    (1..).zip(text.lines()).find_map(|(number, line)| {
        let mut words =
            line.split("--").next()?.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        Some((number, words.position(|word| word == name)?))
    })
}

/// The names that are only ever given another name, as by `START = MOODS.calm`.
fn aliases(text: &str) -> FxHashSet<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut aliases, mut others) = (FxHashSet::default(), FxHashSet::default());
    for line in text.lines().filter_map(|line| line.split("--").next()) {
        for (at, _) in line.match_indices('=').filter(|&(at, _)| !line[at + 1..].starts_with('=')) {
            let name = line[..at].trim_end().rsplit(|letter| !is_word(letter)).next().unwrap_or_default();
            let value = line[at + 1..].trim_start();
            let after = value.trim_start_matches(|letter| is_word(letter) || letter == '.').trim_start();
            let is_name =
                value.starts_with(is_word) && (after.is_empty() || after.starts_with([',', ';', '}']));
            if is_name { &mut aliases } else { &mut others }.insert(name);
        }
    }
    &aliases - &others
}
