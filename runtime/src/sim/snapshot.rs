//! A whole run as plain data: in memory for rewinding, and for a file.

use std::sync::Arc;

use super::rules::levels;
use super::world::Def;
use super::{Contents, Loss, Sim, World};
use crate::save::{Save, current as stored};

#[derive(Clone)]
pub(crate) struct Snapshot {
    world: Arc<stored::World>,
    /// Those of its things, which are slow to work out again.
    defs: Vec<Def>,
    contents: Contents,
}

impl Snapshot {
    pub fn tick(&self) -> u64 {
        self.world.tick
    }

    /// Roughly how much memory it takes, in things.
    pub fn weight(&self) -> u64 {
        let values: usize = self.world.states.tables().map(|table| table.entries.len()).sum();
        (self.defs.len() + self.world.remains.len() / 2 + values / 8) as u64
    }
}

impl Sim {
    /// Between ticks only.
    pub fn snapshot(&self) -> Snapshot {
        self.snapshot_and_losses().0
    }

    fn snapshot_and_losses(&self) -> (Snapshot, Vec<Loss>) {
        let (states, losses) = self.scripts().export(&self.world);
        let (world, defs) = self.world.store((!self.keep_all_remains).then(|| states.things()));
        let world = Arc::new(stored::World { states, faults: self.stored_faults(), ..world });
        (Snapshot { world, defs, contents: self.world.contents().clone() }, losses)
    }

    pub fn restore(&mut self, Snapshot { world, defs, contents }: &Snapshot) {
        let restored = World::restore(world, contents.clone(), Some(defs));
        self.take_up(restored.expect("a snapshot has all its definitions"), world);
    }

    pub fn save(&self) -> Save {
        let placements = self.world.level().map(|(level, _)| levels::spots(level).collect());
        let contents =
            self.world.contents().iter().map(|(&version, content)| (version, content.used.clone()));
        let (Snapshot { world, .. }, losses) = self.snapshot_and_losses();
        self.note_unsaved(losses);
        Save { contents: contents.collect(), placements, world }
    }

    /// Takes up a saved world, with the contents that it was saved with. It changes nothing if it fails.
    pub fn load(&mut self, save: &Save, contents: Contents) -> Result<(), String> {
        if contents.is_empty() {
            return Err("it has no content".into());
        }
        self.take_up(World::restore(&save.world, contents, None)?, &save.world);
        Ok(())
    }

    fn take_up(&mut self, world: World, stored: &stored::World) {
        (self.world, self.is_fresh) = (world, false);
        self.set_faults(&stored.faults);
        self.scripts().import(&self.world, &stored.states);
    }
}
