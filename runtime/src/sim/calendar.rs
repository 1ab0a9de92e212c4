use std::collections::BTreeMap;

use crate::base::Ticks;

/// Reminders by tick. None is ever withdrawn: whoever gets one checks that it still holds.
pub(super) struct Calendar<T>(BTreeMap<Ticks, Vec<T>>);

impl<T> Default for Calendar<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Ord> Calendar<T> {
    pub fn add(&mut self, due: Ticks, reminder: T) {
        self.0.entry(due).or_default().push(reminder);
    }

    /// Takes those due by `tick`, in their own order and each once.
    pub fn take(&mut self, tick: Ticks) -> Vec<T> {
        let mut due = Vec::new();
        while let Some(day) = self.0.first_entry().filter(|day| *day.key() <= tick) {
            due.append(&mut day.remove());
        }
        due.sort_unstable();
        due.dedup();
        due
    }
}
