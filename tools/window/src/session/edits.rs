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
}

/// What the designer has placed, moved and deleted, and when, so that a rewind takes it back.
#[derive(Debug, Default)]
pub struct Edits(Vec<Edit>);

#[derive(Debug)]
struct Edit {
    tick: u64,
    level: Option<String>,
    change: Change,
}

impl Edits {
    pub fn push(&mut self, tick: u64, level: Option<&str>, change: Change) {
        self.0.push(Edit { tick, level: level.map(str::to_owned), change });
    }

    /// An id that no thing and no edit has, for a thing that was gone as soon as it was placed.
    pub fn spare_id(&self) -> ThingId {
        ThingId::new(u64::MAX - self.0.len() as u64)
    }

    pub fn forget_after(&mut self, tick: u64) {
        self.0.retain(|edit| edit.tick <= tick);
    }

    /// Drops the edits of the things that `saved` has written.
    pub fn forget(&mut self, saved: &[Change]) {
        self.0.retain(|edit| saved.iter().all(|change| change.thing != edit.change.thing));
    }

    /// Where the file places `thing`, or why an edit of it cannot be saved.
    pub fn home(&self, thing: &Thing<'_>) -> Result<Option<Vec2>, &'static str> {
        if let Some(edit) = self.0.iter().find(|edit| edit.change.thing == thing.id()) {
            return Ok(edit.change.from);
        }
        match thing.placement().map(|placed| (placed.written, placed.at)) {
            Some((Written::Tiled, _)) => Err("it is an object of the Tiled map; change it in Tiled"),
            Some((Written::Scatter(_), _)) => Err("`scatter` chose its place; change that entry"),
            Some((_, at)) => Ok(Some(at)),
            None => Err("the level does not place it"),
        }
    }

    /// One change for each thing that by `tick` is not as `level` has it.
    pub fn changes(&self, tick: u64, level: Option<&str>) -> Vec<Change> {
        let mut changes: Vec<Change> = Vec::new();
        for edit in self.0.iter().filter(|edit| edit.tick <= tick && edit.level.as_deref() == level) {
            match changes.iter_mut().find(|change| change.thing == edit.change.thing) {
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
