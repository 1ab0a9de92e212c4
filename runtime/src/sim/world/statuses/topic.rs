//! What a status can be looked up by.

use super::{Status, StatusKind};
use crate::base::Name;
use crate::content::Stacking;
use crate::vocabulary::Hook;

/// Under each, a status has some words. A dormant one has only the first two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::sim) enum Topic {
    Named,
    /// Its name, its key and its tags.
    Labelled,
    Modifies,
    Grants,
    Blocks,
    /// The names of those hooks of its script that have a say in what happens to its owner.
    Hooks,
}

impl Topic {
    pub const ALL: [Self; 6] =
        [Self::Named, Self::Labelled, Self::Modifies, Self::Grants, Self::Blocks, Self::Hooks];
}

impl Status {
    pub(super) fn each_word(&self, topic: Topic, mut visit: impl FnMut(&str)) {
        let def = self.def.as_deref();
        let mut all = |words: &mut dyn Iterator<Item = &Name>| words.for_each(|word| visit(word));
        match topic {
            Topic::Named => all(&mut self.name().into_iter()),
            Topic::Labelled => {
                all(&mut self.key().into_iter().chain(def.into_iter().flat_map(|def| &def.tags)))
            }
            _ if self.dormant => {}
            Topic::Modifies => {
                all(&mut self.own.keys().chain(def.into_iter().flat_map(|def| def.modifiers.keys())));
                if matches!(self.kind, StatusKind::Speed { .. }) {
                    visit("speed");
                }
            }
            Topic::Grants => all(&mut def.into_iter().flat_map(|def| &def.grants)),
            Topic::Blocks => all(&mut def.into_iter().flat_map(|def| &def.blocks)),
            Topic::Hooks => {
                let script = def.and_then(|def| def.script.as_ref());
                let hooks =
                    script.into_iter().flat_map(|it| Hook::ALL.iter().filter(|&&hook| it.hooks.has(hook)));
                hooks.filter(|hook| hook.concerns_owner()).for_each(|hook| visit(hook.name()));
            }
        }
    }

    pub(super) fn has_word(&self, topic: Topic, word: &str) -> bool {
        let mut found = false;
        self.each_word(topic, |own| found |= own == word);
        found
    }

    /// Its name, if only the strongest of that name acts.
    pub(super) fn rivalry(&self) -> Option<&Name> {
        self.def.as_ref().filter(|def| def.stacking == Stacking::Strongest).map(|def| &def.name)
    }
}
