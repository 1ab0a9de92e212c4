//! The things that go along to the next level.

use std::collections::{BTreeMap, VecDeque};

use crate::base::{Name, Origin, ThingId};
use crate::content::LevelDef;
use crate::sim::rules::{movement, projectiles, statuses};
use crate::sim::world::{ContactKey, Def, PathRequest};
use crate::sim::{Arguments, Owner, Sim};
use crate::vocabulary::{Hook, Spot};

/// Those that have no placement in the new level, by name and oldest first.
pub(super) type Unplaced = BTreeMap<Name, VecDeque<ThingId>>;

pub(super) struct Travellers {
    /// Oldest first.
    pub ids: Vec<ThingId>,
    /// The targets that were in their zones.
    visits: Vec<ContactKey>,
    /// What `go_to` had asked of each that was on its way.
    routes: Vec<(ThingId, PathRequest)>,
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
        let routes = ids.iter().filter_map(|&id| Some((id, world.request(id)?))).collect();
        Self {
            ids,
            visits,
            routes,
            origin: world.level().map(|(level, _)| level.origin.clone()).unwrap_or_default(),
        }
    }

    /// Sets them down in the new level, and says whom each of its placements is left to.
    pub fn arrive(&self, sim: &mut Sim, level: &LevelDef) -> (BTreeMap<usize, ThingId>, Unplaced) {
        let mut waiting = Unplaced::new();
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
        let others = waiting.values().flatten().filter_map(|&id| {
            let (body, at) = sim.world.body_at(id)?;
            Some((id, start.filter(|_| !sim.world.terrain().admits(body, at)).unwrap_or(at)))
        });
        let placed = taken.iter().map(|(&index, &id)| (id, level.placements[index].at));
        let arrivals = Vec::from_iter(placed.chain(others));
        sim.world.arrive(&arrivals, &self.origin);
        (taken, waiting)
    }

    /// Ends what tied them to the old level. It runs hooks, so the new one must be complete.
    pub fn settle(self, sim: &mut Sim) {
        for &id in &self.ids {
            sim.scope(|sim| statuses::refresh_holds(sim, id));
            if sim.world.traits(id).flies {
                projectiles::launch(sim, id);
            }
        }
        for (id, request) in self.routes {
            // A point of the old level means nothing here.
            let goes_on = matches!(request.to, Spot::Thing(target) if sim.world.exists(target));
            if !goes_on || movement::go_to(sim, id, request, None).is_err() {
                sim.call(Owner::Thing(id), Hook::OnNoPath, Arguments::None);
            }
        }
        for (id, who) in self.visits {
            sim.call(Owner::Thing(id), Hook::OnExit, Arguments::Thing(Some(who)));
        }
    }
}
