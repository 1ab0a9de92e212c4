use rustc_hash::FxHashMap;

use super::ThingId;

const PAGE: u64 = 32;

/// Values by thing. Ids count up, so they are kept in pages: things of one age then lie together in memory,
/// where a plain hash map would scatter them.
pub(crate) struct IdMap<T> {
    pages: FxHashMap<u64, Box<[Option<T>; PAGE as usize]>>,
    len: usize,
}

impl<T> Default for IdMap<T> {
    fn default() -> Self {
        Self { pages: FxHashMap::default(), len: 0 }
    }
}

fn locate(id: ThingId) -> (u64, usize) {
    (id.0 / PAGE, (id.0 % PAGE) as usize)
}

impl<T: Copy> IdMap<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, id: ThingId) -> Option<T> {
        let (page, line) = locate(id);
        self.pages.get(&page)?[line]
    }

    #[inline]
    pub fn get_mut(&mut self, id: ThingId) -> Option<&mut T> {
        let (page, line) = locate(id);
        self.pages.get_mut(&page)?[line].as_mut()
    }

    pub fn insert(&mut self, id: ThingId, value: T) {
        let (page, line) = locate(id);
        let lines = self.pages.entry(page).or_insert_with(|| Box::new([None; _]));
        self.len += usize::from(lines[line].replace(value).is_none());
    }

    pub fn remove(&mut self, id: ThingId) -> Option<T> {
        let (page, line) = locate(id);
        let lines = self.pages.get_mut(&page)?;
        let value = lines[line].take()?;
        if lines.iter().all(Option::is_none) {
            self.pages.remove(&page);
        }
        self.len -= 1;
        Some(value)
    }

    /// Oldest first.
    pub fn ids(&self) -> Vec<ThingId> {
        let mut pages: Vec<_> = self.pages.iter().collect();
        pages.sort_unstable_by_key(|&(page, _)| page);
        let mut ids = Vec::with_capacity(self.len);
        for (page, lines) in pages {
            let filled = (0..PAGE).filter(|&line| lines[line as usize].is_some());
            ids.extend(filled.map(|line| ThingId(page * PAGE + line)));
        }
        ids
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn agrees_with_an_ordered_map_and_keeps_no_empty_page() {
        let (mut map, mut model) = (IdMap::default(), BTreeMap::new());
        for turn in 0..5000 {
            let near = turn * turn % 211;
            let id = ThingId(if turn % 7 == 0 { u64::MAX - near } else { near });
            if turn % 5 < 3 {
                map.insert(id, turn);
                model.insert(id, turn);
            } else {
                assert_eq!(map.remove(id), model.remove(&id));
            }
            assert_eq!((map.get(id), map.len()), (model.get(&id).copied(), model.len()));
        }
        assert_eq!(map.ids(), Vec::from_iter(model.keys().copied()));
        model.keys().for_each(|&id| _ = map.remove(id));
        assert!(map.pages.is_empty());
    }
}
