//! The statuses on one thing. A short list is looked through, and a long one has an index.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::Status;
use super::stats::Total;
use super::topic::Topic;
use crate::base::{Name, Ticks};

/// The most statuses that go without an index.
const FEW: usize = 8;

#[derive(Default)]
pub(in crate::sim::world) struct Statuses {
    /// Oldest first.
    list: VecDeque<Entry>,
    /// The place of the one that was last due, which is the likeliest to be asked for.
    cursor: usize,
    index: Option<Box<Index>>,
    pub(super) granted: Vec<Name>,
    /// The tick for which it is on the calendar.
    pub(super) due: Option<Ticks>,
}

/// Small, so that a long list is looked through quickly, and one leaves it quickly.
struct Entry {
    id: u64,
    /// It neither pulses nor expires before this tick.
    due: Ticks,
    status: Box<Status>,
}

impl Entry {
    fn new(status: Status) -> Self {
        Self { id: status.id, due: 0, status: Box::new(status) }
    }
}

#[derive(Default)]
struct Index {
    /// By topic, then word.
    ids: [FxHashMap<Name, BTreeSet<u64>>; Topic::ALL.len()],
    /// Those of each name of which only the strongest acts.
    rivals: FxHashMap<Name, BTreeSet<Rank>>,
    /// Of the stats that have been worked out since they last changed.
    totals: FxHashMap<Name, Total>,
}

/// The stronger first, and then the older.
type Rank = (Reverse<u64>, u64);

fn rank(status: &Status) -> Rank {
    // A power is never negative, so its bits are in its order.
    (Reverse(status.power.abs().to_bits()), status.id)
}

impl Index {
    fn file(&mut self, status: &Status) {
        for topic in Topic::ALL {
            let ids = &mut self.ids[topic as usize];
            status.each_word(topic, |word| match ids.get_mut(word) {
                Some(ids) => _ = ids.insert(status.id),
                None => _ = ids.insert(word.into(), [status.id].into()),
            });
        }
        if let Some(name) = status.rivalry() {
            self.rivals.entry(name.clone()).or_default().insert(rank(status));
        }
    }

    fn unfile(&mut self, status: &Status) {
        for topic in Topic::ALL {
            let all = &mut self.ids[topic as usize];
            status.each_word(topic, |word| {
                if all.get_mut(word).is_some_and(|ids| ids.remove(&status.id) && ids.is_empty()) {
                    all.remove(word);
                }
            });
        }
        if let Some(rivals) = status.rivalry().and_then(|name| self.rivals.get_mut(name)) {
            rivals.remove(&rank(status));
        }
        self.forget_totals(status);
    }

    fn forget_totals(&mut self, status: &Status) {
        status.each_word(Topic::Modifies, |stat| _ = self.totals.remove(stat));
    }
}

impl Statuses {
    pub fn of(list: Vec<Status>) -> Self {
        Self { list: list.into_iter().map(Entry::new).collect(), ..Self::default() }
    }

    /// Oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Status> + ExactSizeIterator {
        self.list.iter().map(|entry| &*entry.status)
    }

    /// The tags that they give their owner.
    pub fn granted(&self) -> &[Name] {
        &self.granted
    }

    fn place(&self, id: u64) -> Option<usize> {
        let guess = Some(self.cursor).filter(|&at| self.list.get(at).is_some_and(|entry| entry.id == id));
        guess.or_else(|| self.list.binary_search_by_key(&id, |entry| entry.id).ok())
    }

    pub(super) fn get(&self, id: u64) -> Option<&Status> {
        Some(&self.list[self.place(id)?].status)
    }

    /// `reindex` must follow.
    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Status> {
        self.list.iter_mut().map(|entry| &mut *entry.status)
    }

    /// The first newer than `id` whose clock `when` is due by `tick`. Only its clocks may be changed.
    pub(super) fn due_after(
        &mut self,
        id: u64,
        tick: Ticks,
        when: fn(&Status) -> Option<Ticks>,
    ) -> Option<&mut Status> {
        let first = match self.list.get(self.cursor) {
            _ if id == 0 => 0,
            Some(entry) if entry.id == id => self.cursor + 1,
            _ => self.list.partition_point(|entry| entry.id <= id),
        };
        let is_due = |entry: &Entry| entry.due <= tick && when(&entry.status).is_some_and(|due| due <= tick);
        self.cursor = first + self.list.range(first..).position(is_due)?;
        Some(&mut self.list[self.cursor].status)
    }

    /// The first tick on which one pulses or expires. It is `tick` now.
    pub(super) fn next_due(&mut self, tick: Ticks) -> Option<Ticks> {
        let dues = self.list.iter_mut().map(|entry| {
            if entry.due <= tick {
                entry.due = entry.status.next_due().unwrap_or(Ticks::MAX);
            }
            entry.due
        });
        dues.min().filter(|&due| due != Ticks::MAX)
    }

    /// Those that have this word under a topic, oldest first.
    pub(super) fn about(&self, topic: Topic, word: &str) -> impl Iterator<Item = &Status> {
        let filed = self.index.as_ref().and_then(|index| index.ids[topic as usize].get(word));
        let unfiled = self.iter().take(if self.index.is_some() { 0 } else { usize::MAX });
        let unfiled = unfiled.filter(move |status| status.has_word(topic, word));
        unfiled.chain(filed.into_iter().flatten().filter_map(|&id| self.get(id)))
    }

    /// How many have that name.
    pub(super) fn count(&self, name: &str) -> usize {
        match &self.index {
            Some(index) => index.ids[Topic::Named as usize].get(name).map_or(0, BTreeSet::len),
            None => self.about(Topic::Named, name).count(),
        }
    }

    /// Whether any of them may have a word under [`Topic::Hooks`].
    pub(super) fn may_have_hooks(&self) -> bool {
        let is_scripted = |status: &Status| status.def.as_ref().is_some_and(|def| def.script.is_some());
        self.index.is_some() || self.iter().any(is_scripted)
    }

    /// Works out all but `granted` from the list alone.
    pub(super) fn reindex(&mut self) {
        self.index = None;
        for Entry { due, status, .. } in &mut self.list {
            (*due, status.dormant) = (0, status.rivalry().is_some());
        }
        self.index_if_long();
        let names: BTreeSet<Name> = self.iter().filter_map(Status::rivalry).cloned().collect();
        names.iter().for_each(|name| self.set_dormant(self.strongest(name), false));
    }

    fn index_if_long(&mut self) {
        if self.index.is_none() && self.list.len() > FEW {
            let index = self.index.insert(Box::default());
            self.list.iter().for_each(|entry| index.file(&entry.status));
        }
    }

    /// Adds the newest.
    pub(super) fn push(&mut self, status: Status) {
        let status = Status { dormant: status.rivalry().is_some(), ..status };
        self.keeping_the_strongest(status.rivalry().cloned(), |all| {
            if let Some(index) = &mut all.index {
                index.file(&status);
                // It comes last in each sum, so those need not start again.
                for (stat, total) in &mut index.totals {
                    if let Some(modifier) = status.stacked_modifier(stat) {
                        total.add(modifier);
                    }
                }
            }
            all.list.push_back(Entry::new(status));
            all.index_if_long();
        });
    }

    /// `edit` may not change its name.
    pub(super) fn edit<T>(&mut self, id: u64, edit: impl FnOnce(&mut Status) -> T) -> Option<T> {
        let at = self.place(id)?;
        Some(self.keeping_the_strongest(self.list[at].status.rivalry().cloned(), |all| all.refile(at, edit)))
    }

    pub(super) fn remove(&mut self, id: u64) -> Option<Status> {
        let at = self.place(id)?;
        self.keeping_the_strongest(self.list[at].status.rivalry().cloned(), |all| {
            let Entry { status, .. } = all.list.remove(at)?;
            if let Some(index) = &mut all.index {
                index.unfile(&status);
            }
            all.index.take_if(|_| all.list.is_empty());
            Some(*status)
        })
    }

    fn refile<T>(&mut self, at: usize, edit: impl FnOnce(&mut Status) -> T) -> T {
        let Entry { due, status, .. } = &mut self.list[at];
        *due = 0;
        let Some(index) = &mut self.index else { return edit(status) };
        index.unfile(status);
        let result = edit(status);
        index.file(status);
        index.forget_totals(status);
        result
    }

    /// Makes a change after which another of these `rivals` may be the one that acts.
    fn keeping_the_strongest<T>(&mut self, rivals: Option<Name>, change: impl FnOnce(&mut Self) -> T) -> T {
        let Some(name) = rivals else { return change(self) };
        let (before, result) = (self.strongest(&name), change(self));
        let after = self.strongest(&name);
        if after != before {
            self.set_dormant(before, true);
            self.set_dormant(after, false);
        }
        result
    }

    fn strongest(&self, name: &Name) -> Option<u64> {
        let first = match &self.index {
            Some(index) => index.rivals.get(name)?.first().copied(),
            None => self.iter().filter(|status| status.rivalry() == Some(name)).map(rank).min(),
        };
        first.map(|(_, id)| id)
    }

    fn set_dormant(&mut self, id: Option<u64>, dormant: bool) {
        if let Some(at) = id.and_then(|id| self.place(id)) {
            self.refile(at, |status| status.dormant = dormant);
        }
    }

    /// What they make of a stat.
    pub(super) fn total(&self, stat: &str, base: f64) -> Total {
        let mut total = Total::of(base);
        let modifiers = |status: &Status| status.stacked_modifier(stat);
        match &self.index {
            None => self.iter().filter_map(modifiers).for_each(|own| total.add(own)),
            Some(index) if index.totals.contains_key(stat) => total = index.totals[stat],
            Some(_) => self.about(Topic::Modifies, stat).filter_map(modifiers).for_each(|own| total.add(own)),
        }
        total
    }

    /// The same, which a long list remembers.
    pub(super) fn settle(&mut self, stat: &str, base: f64) -> Total {
        let total = self.total(stat, base);
        if let Some(index) = self.index.as_mut().filter(|index| !index.totals.contains_key(stat)) {
            index.totals.insert(stat.into(), total);
        }
        total
    }

    /// Whether `total` would go through a long list.
    pub(super) fn is_unsettled(&self, stat: &str) -> bool {
        self.index.as_ref().is_some_and(|index| !index.totals.contains_key(stat))
    }
}
