//! Which placement of an edited level is which of the old one.

use std::collections::{BTreeMap, VecDeque};

use crate::base::{Name, Vec2};
use crate::content::LevelDef;

/// What each of a level's placements puts where.
pub(crate) fn spots(level: &LevelDef) -> impl Iterator<Item = (Name, Vec2)> {
    level.placements.iter().map(|placement| (placement.def.name.clone(), placement.at))
}

/// For each new placement, the index of the old one of its name and position.
pub(super) fn pair(old: &[(Name, Vec2)], new: &LevelDef) -> Vec<Option<usize>> {
    let key = |(name, at): (Name, Vec2)| (name, [at.x, at.y].map(f64::to_bits));
    let mut known: BTreeMap<_, VecDeque<usize>> = BTreeMap::new();
    old.iter()
        .cloned()
        .enumerate()
        .for_each(|(index, spot)| known.entry(key(spot)).or_default().push_back(index));
    spots(new).map(|spot| known.get_mut(&key(spot))?.pop_front()).collect()
}
