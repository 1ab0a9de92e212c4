use roaring::RoaringTreemap;

use super::ThingId;

/// A set of things, which takes a bit for each where many of one age are in it.
#[derive(Default)]
pub(crate) struct IdSet(RoaringTreemap);

impl IdSet {
    /// Says whether it was new.
    pub fn insert(&mut self, id: ThingId) -> bool {
        self.0.insert(id.0)
    }

    /// Says whether it was there.
    pub fn remove(&mut self, id: ThingId) -> bool {
        self.0.remove(id.0)
    }

    pub fn contains(&self, id: ThingId) -> bool {
        self.0.contains(id.0)
    }

    pub fn len(&self) -> usize {
        self.0.len() as usize
    }

    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = ThingId> {
        self.0.iter().map(ThingId)
    }
}
