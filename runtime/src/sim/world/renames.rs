//! Follows `was` wherever the world holds a definition by its name.

use std::collections::BTreeMap;

use super::{ActionState, Holds, Look, Swap};
use crate::base::Name;
use crate::vocabulary::{Hold, Section};

/// Changes a name to what its definition is called now.
pub(super) type Rename<'a> = &'a dyn Fn(Section, &mut Name);

pub(super) fn rename_keys<T>(map: &mut BTreeMap<Name, T>, section: Section, rename: Rename) {
    let renamed = |(mut name, value)| {
        rename(section, &mut name);
        (name, value)
    };
    *map = std::mem::take(map).into_iter().map(renamed).collect();
}

impl Swap<'_> {
    /// Things, statuses and the level follow theirs as they are redefined.
    pub fn follow_renames(&mut self) {
        let (content, world) = (self.0.content().clone(), &mut *self.0);
        if content.renames.is_empty() {
            return;
        }
        let rename = |section, name: &mut Name| *name = content.renames.follow(section, name).clone();
        if let Some(name) = &mut world.next_level {
            rename(Section::Level, name);
        }
        world.popups.iter_mut().for_each(|popup| rename(Section::Popup, &mut popup.name));
        world.ground.rename(&rename);
        world.removed.rename(&rename);
        world.timers.rename(&rename);
        world.things.query::<&mut Look>().into_iter().for_each(|look| look.rename(&rename));
        for doer in world.things.query::<&mut ActionState>() {
            rename_keys(&mut doer.ready, Section::Action, &rename);
        }
        for active in world.things.query::<&mut Holds>().into_iter().flat_map(|holds| &mut holds.0) {
            // A zone is a thing or a kind of tile.
            let is_tile = !content.things.contains_key(content.renames.follow(Section::Thing, &active.zone));
            rename(if is_tile { Section::Tile } else { Section::Thing }, &mut active.zone);
            if let Hold::Status { name, .. } = &mut active.hold {
                rename(Section::Status, name);
            }
        }
    }
}
