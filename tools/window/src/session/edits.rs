//! The changes that a designer has made to a level in the window, until they are saved.

use std::collections::{BTreeMap, BTreeSet};

use trapline::{Thing, ThingId, Vec2, Written};

use super::level_file::same;

/// A difference between the level as written and as the designer has arranged it.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub thing: ThingId,
    pub name: String,
    /// Where the file places it; nowhere if it is new.
    pub from: Option<Vec2>,
    /// Nowhere if it is deleted.
    pub to: Option<Vec2>,
    /// `name` is a kind of tile, and `to` the centre of one. `thing` is then a spare id.
    pub paints: bool,
}

impl Change {
    /// Whether both paint one tile.
    pub fn covers(&self, other: &Self) -> bool {
        self.paints && other.paints && self.to == other.to
    }
}

/// The changes of each level that has any.
pub type Unsaved = BTreeMap<String, Vec<Change>>;

/// What the designer has placed, moved, deleted and painted, and when.
#[derive(Debug, Default)]
pub struct Edits {
    list: Vec<Edit>,
    spare_ids: u64,
}

#[derive(Debug)]
struct Edit {
    tick: u64,
    level: Option<String>,
    change: Change,
    /// The thing that had this change before its level was entered again or rearmed.
    replaces: Option<ThingId>,
}

impl Edits {
    /// Takes over the changes of another run. No rewind takes them back, and they are no thing's yet.
    pub fn inherit(unsaved: Unsaved) -> Self {
        let mut edits = Self::default();
        for (level, changes) in unsaved {
            for change in changes {
                let thing = edits.spare_id();
                edits.push(0, Some(&level), Change { thing, ..change }, None);
            }
        }
        edits
    }

    pub fn push(&mut self, tick: u64, level: Option<&str>, change: Change, replaces: Option<ThingId>) {
        self.list.push(Edit { tick, level: level.map(str::to_owned), change, replaces });
    }

    /// An id that no thing and no edit has, for a change whose thing is not in the world.
    pub fn spare_id(&mut self) -> ThingId {
        self.spare_ids += 1;
        ThingId::new(u64::MAX - self.spare_ids)
    }

    /// `change`, and the same for each thing that had it earlier in the run.
    pub fn lineage(&self, change: &Change) -> Vec<Change> {
        let mut lineage = vec![change.clone()];
        let mut newest = change.thing;
        for edit in self.list.iter().rev() {
            if let Some(thing) = edit.replaces.filter(|_| edit.change.thing == newest) {
                lineage.push(Change { thing, ..change.clone() });
                newest = thing;
            }
        }
        lineage
    }

    /// What `tick` lacks of the newest arrangement, by level. A change that is there already has its thing of then.
    pub fn later(&mut self, tick: u64) -> Vec<(String, Change)> {
        let (mut then, mut newest, mut later) = (self.by_level(tick), self.by_level(u64::MAX), Vec::new());
        let levels: BTreeSet<String> = then.keys().chain(newest.keys()).cloned().collect();
        for level in levels {
            let mut old = then.remove(&level).unwrap_or_default();
            let mut new = Vec::new();
            for change in newest.remove(&level).unwrap_or_default() {
                let lineage = self.lineage(&change);
                let is_same =
                    |old: &Change| old.covers(&change) || lineage.iter().any(|it| it.thing == old.thing);
                match old.iter().position(is_same).map(|index| old.remove(index)) {
                    Some(old) if (&old.name, old.to) == (&change.name, change.to) => {}
                    Some(old) => new.push(Change { thing: old.thing, ..change }),
                    None => new.push(Change { thing: self.spare_id(), ..change }),
                }
            }
            let taken_back = old.into_iter().map(|change| Change { to: change.from, ..change });
            later.extend(taken_back.chain(new).map(|change| (level.clone(), change)));
        }
        later
    }

    pub fn has_later(&self, tick: u64) -> bool {
        self.list.last().is_some_and(|edit| edit.tick > tick)
    }

    /// The last that painted the same tile of a level.
    pub fn under(&self, level: Option<&str>, change: &Change) -> Option<ThingId> {
        let mut newest = self.list.iter().rev().filter(|edit| edit.level.as_deref() == level);
        newest.find(|edit| change.covers(&edit.change)).map(|edit| edit.change.thing)
    }

    pub fn forget_after(&mut self, tick: u64) {
        self.list.retain(|edit| edit.tick <= tick);
    }

    pub fn forget_level(&mut self, level: Option<&str>) {
        self.list.retain(|edit| edit.level.as_deref() != level);
    }

    /// Drops the edits of the things that `saved` has written.
    pub fn forget(&mut self, saved: &[Change]) {
        self.list.retain(|edit| saved.iter().all(|change| change.thing != edit.change.thing));
    }

    pub fn has(&self, thing: ThingId) -> bool {
        self.list.iter().any(|edit| edit.change.thing == thing)
    }

    /// Where the file places `thing`, or why an edit of it cannot be saved.
    pub fn home(&self, thing: &Thing<'_>) -> Result<Option<Vec2>, &'static str> {
        if let Some(edit) = self.list.iter().find(|edit| edit.change.thing == thing.id()) {
            return Ok(edit.change.from);
        }
        match thing.placement().map(|placed| (placed.written, placed.at)) {
            Some((Written::Tiled, _)) => Err("it is an object of the Tiled map; change it in Tiled"),
            Some((Written::Scatter(_), _)) => Err("`scatter` chose its place; change that entry"),
            Some((_, at)) => Ok(Some(at)),
            None => Err("the level does not place it"),
        }
    }

    pub fn by_level(&self, tick: u64) -> Unsaved {
        let levels: BTreeSet<&str> = self.list.iter().filter_map(|edit| edit.level.as_deref()).collect();
        let changes = levels.into_iter().map(|level| (level.to_owned(), self.changes(tick, Some(level))));
        changes.filter(|(_, changes)| !changes.is_empty()).collect()
    }

    /// One change for each thing that by `tick` is not as `level` has it.
    pub fn changes(&self, tick: u64, level: Option<&str>) -> Vec<Change> {
        let mut changes: Vec<Change> = Vec::new();
        for edit in self.list.iter().filter(|edit| edit.tick <= tick && edit.level.as_deref() == level) {
            match changes
                .iter_mut()
                .find(|change| change.thing == edit.change.thing || change.covers(&edit.change))
            {
                Some(change) if change.paints => *change = edit.change.clone(),
                Some(change) => change.to = edit.change.to,
                None => changes.push(edit.change.clone()),
            }
        }
        changes.retain(|change| match (change.from, change.to) {
            (Some(from), Some(to)) => !same(from, to),
            (from, to) => from != to,
        });
        changes
    }
}
