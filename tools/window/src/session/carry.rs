//! Playing on from a rewind keeps the level as it was last arranged, as it keeps the newest content.

use super::count;
use super::edits::Change;
use super::run::Run;

impl Run {
    /// Makes again the changes that the dropped future had.
    pub(super) fn carry(&mut self, later: Vec<(String, Change)>) {
        if !later.is_empty() {
            self.news.push(Ok(format!("Kept {} to the level", count(later.len(), "later change"))));
        }
        for (level, change) in later {
            if self.game().level() != Some(&level) {
                self.edits.push(self.game().tick(), Some(&level), change, None);
            } else if let Err(cause) = self.make_again(&level, change) {
                self.news.push(Err(cause));
            }
        }
    }

    fn make_again(&mut self, level: &str, change: Change) -> Result<(), String> {
        let own = self.game().thing(change.thing).map(|thing| thing.id());
        let thing = own.or_else(|| self.unchanged(&change.name, change.from?));
        let is_new = !self.edits.has(change.thing);
        let change = Change { thing: thing.unwrap_or(change.thing), ..change };
        self.edits.push(self.game().tick(), Some(level), change.clone(), None);
        match thing {
            // The rewind was for the sake of where the player stands. It is the start that has moved.
            Some(thing) if Some(thing) == self.game().player() && change.to.is_some() => Ok(()),
            Some(thing) => self.relocate(thing, change.to).map(drop),
            None if is_new || change.paints => self.repeat(vec![change]),
            None => Ok(()),
        }
    }
}
