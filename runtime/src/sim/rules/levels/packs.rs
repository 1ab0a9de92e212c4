//! What a reload or a load does about a pack that is no longer there, or is there again.

use crate::base::{Name, Origin, ThingId};
use crate::content::{Content, LevelDef, Written, paths};
use crate::sim::Loss;
use crate::sim::world::{Provenance, World};

/// The packs that only one of two versions has.
pub(super) struct PackChanges {
    missing: Vec<Name>,
    new: Vec<Name>,
}

impl PackChanges {
    pub fn between(old: &Content, new: &Content) -> Self {
        let only = |one: &Content, other: &Content| {
            one.packs.names().filter(|name| !other.packs.has(name)).cloned().collect()
        };
        Self { missing: only(old, new), new: only(new, old) }
    }

    pub fn warnings(&self) -> impl Iterator<Item = Loss> {
        self.missing.iter().map(|name| {
            let message = format!(
                "the pack `{name}` is missing, so its patches no longer hold; what it defined keeps the old definition"
            );
            Loss { origin: Origin { file: format!("packs/{name}").into(), line: 1 }, topic: name.clone(), message }
        })
    }

    /// The line by which a missing pack put `id` into `level`, if it did.
    pub fn missing_entry(&self, world: &World, level: &LevelDef, id: ThingId) -> Option<Origin> {
        let origin = match *world.get::<Provenance>(id)? {
            Provenance::Level(index) => level.entry(level.placements.get(index)?.written)?,
            Provenance::Scatter(index) => level.entry(Written::Scatter(index))?,
            _ => return None,
        };
        is_among(&self.missing, origin).then(|| origin.clone())
    }

    /// What a save kept of packs that are now back, oldest first.
    pub fn strays(&self, world: &World) -> Strays {
        let stray = |id| match &*world.get::<Provenance>(id)? {
            Provenance::Spawned(origin) if origin.line == KEPT && is_among(&self.new, origin) => {
                Some((id, world.name(id)?, origin.file.clone()))
            }
            _ => None,
        };
        Strays(if self.new.is_empty() {
            Vec::new()
        } else {
            world.ids().into_iter().filter_map(stray).collect()
        })
    }
}

/// In place of a line, it tells what a pack's entry placed from what its effects spawned.
const KEPT: u32 = 0;

/// Where a thing is said to come from while the pack that placed it is missing.
pub(super) fn kept(entry: Origin) -> Provenance {
    Provenance::Spawned(Origin { line: KEPT, ..entry })
}

fn is_among(packs: &[Name], origin: &Origin) -> bool {
    paths::pack_of(&origin.file).is_some_and(|own| packs.iter().any(|name| *name == own))
}

/// Things, each with its name and the file that placed it.
pub(super) struct Strays(Vec<(ThingId, Name, Name)>);

impl Strays {
    /// One that an entry of the level placed before, so that it does not place another.
    pub fn take(&mut self, name: &Name, entry: Option<&Origin>) -> Option<ThingId> {
        let pack = paths::pack_of(&entry?.file);
        let at = self.0.iter().position(|(_, own, file)| own == name && paths::pack_of(file) == pack)?;
        Some(self.0.remove(at).0)
    }
}
