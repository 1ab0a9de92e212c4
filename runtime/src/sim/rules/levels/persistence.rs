//! The things that go along to the next level.

use std::collections::{BTreeMap, VecDeque};

use crate::base::{Name, Origin, ThingId};
use crate::content::LevelDef;
use crate::sim::rules::{projectiles, statuses};
use crate::sim::world::{Def, Key};
use crate::sim::{Arguments, Owner, Sim};
use crate::vocabulary::Hook;

pub(super) struct Travellers {
    /// Oldest first.
    pub ids: Vec<ThingId>,
    /// The targets that were in their zones.
    visits: Vec<Key>,
    /// The level that they leave.
    origin: Origin,
}

impl Travellers {
    /// The dead stay behind, so that loading a level again gives a fresh start.
    pub fn gather(sim: &Sim) -> Self {
        let (world, mut ids) = (&sim.world, sim.world.ids());
        ids.retain(|&id| world.is_alive(id) && world.get::<Def>(id).is_some_and(|def| def.persistent));
        let visits =
            ids.iter().flat_map(|&id| world.occupants(id).into_iter().map(move |who| (id, who))).collect();
        Self { ids, visits, origin: world.level().map(|(level, _)| level.origin.clone()).unwrap_or_default() }
    }

    /// Sets them down in the new level, and says whom each of its placements is left to.
    pub fn arrive(&self, sim: &mut Sim, level: &LevelDef) -> BTreeMap<usize, ThingId> {
        let mut waiting = BTreeMap::<Name, VecDeque<ThingId>>::new();
        for &id in &self.ids {
            waiting.entry(sim.world.name(id).unwrap_or_default()).or_default().push_back(id);
        }
        let placements = level.placements.iter().enumerate();
        let taken: BTreeMap<_, _> = placements
            .filter_map(|(index, it)| Some((index, waiting.get_mut(&it.def.name)?.pop_front()?)))
            .collect();
        // One without a placement stays where it was, or joins the player if it cannot stand there.
        let start =
            level.placements.iter().find(|placement| placement.def.is_player()).map(|player| player.at);
        let others = waiting.into_values().flatten().filter_map(|id| {
            let (body, at) = sim.world.outline(id)?;
            Some((id, start.filter(|_| !sim.world.terrain().admits(body, at)).unwrap_or(at)))
        });
        let placed = taken.iter().map(|(&index, &id)| (id, level.placements[index].at));
        let arrivals = Vec::from_iter(placed.chain(others));
        sim.world.arrive(&arrivals, &self.origin);
        taken
    }

    /// Ends what tied them to the old level. It runs hooks, so the new one must be complete.
    pub fn settle(self, sim: &mut Sim) {
        for &id in &self.ids {
            sim.scope(|sim| statuses::refresh_holds(sim, id));
            sim.world.traits(id).flies.then(|| projectiles::launch(sim, id));
        }
        for (id, who) in self.visits {
            sim.call(Owner::Thing(id), Hook::OnExit, Arguments::Thing(Some(who)));
        }
    }
}
