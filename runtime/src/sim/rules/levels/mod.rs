//! Entering a level, placing its things, and following an edit of it.

mod packs;
mod pairing;
mod persistence;
mod reload;
mod room;
mod scatter;
mod shift;

pub(crate) use pairing::spots;
use persistence::Travellers;
pub(crate) use reload::reload;
pub(crate) use room::free_spot;
use scatter::{Floors, scatter};

use crate::base::{Origin, ThingId, Vec2};
use crate::sim::rules::{ground, lifecycle, triggers};
use crate::sim::world::{Def, Level, Provenance};
use crate::sim::{EventKind, Sim};

pub(in crate::sim) fn enter_next(sim: &mut Sim) {
    let Some(name) = sim.world.take_next_level() else { return };
    if let Err(message) = enter(sim, &name) {
        sim.report(sim.world.level().map(|(level, _)| level.origin.clone()).unwrap_or_default(), message);
    }
}

pub(in crate::sim) fn enter(sim: &mut Sim, name: &str) -> Result<(), String> {
    let (level, version) = sim.definition("level", name, |content| &content.levels)?;
    let travellers = Travellers::gather(sim);
    clear(sim, &travellers.ids);
    sim.world.set_level(Level {
        name: level.name.clone(),
        version,
        placed: Vec::new(),
        scattered: Vec::new(),
    });
    sim.record(EventKind::LevelLoaded { name: level.name.clone() });
    let first = sim.world.last_id();
    let (taken, mut unplaced) = travellers.arrive(sim, &level);
    let place = |index| taken.get(&index).copied().or_else(|| put_placement(sim, index));
    let placed = (0..level.placements.len()).map(place).collect();
    let mut floors = Floors::default();
    let scattered = (0..level.scatter.len())
        .map(|index| scatter(sim, &level, index, &mut floors, &mut unplaced))
        .collect();
    sim.world.set_level(Level { name: level.name.clone(), version, placed, scattered });
    ground::lay_surfaces(sim);
    let last = sim.world.last_id();
    travellers.settle(sim);
    (first + 1..=last).for_each(|id| lifecycle::announce(sim, ThingId(id)));
    Ok(())
}

fn put_placement(sim: &mut Sim, index: usize) -> Option<ThingId> {
    let (level, _) = sim.world.level()?;
    let (placement, origin) = (level.placements.get(index)?.clone(), level.origin.clone());
    put_for_level(sim, placement.def, placement.at, Provenance::Level(index), &origin)
}

fn put_for_level(sim: &mut Sim, def: Def, at: Vec2, placed: Provenance, origin: &Origin) -> Option<ThingId> {
    let version = sim.world.level()?.1;
    lifecycle::spawn(sim, def, version, at, Some(placed))
        .map_err(|message| sim.report(origin.clone(), message))
        .ok()
}

/// Runs `on_spawn` for the things that came after number `last`, now that all of them exist.
fn announce_since(sim: &mut Sim, last: u64) {
    (last + 1..=sim.world.last_id()).for_each(|id| lifecycle::announce(sim, ThingId(id)));
}

pub(in crate::sim) fn rearm_all(sim: &mut Sim) {
    sim.world.ids().into_iter().for_each(|id| triggers::arm(sim, id));
    let (Some((level, _)), Some(mut state)) = (sim.world.level(), sim.world.level_state().cloned()) else {
        return;
    };
    let (level, first) = (level.clone(), sim.world.last_id());
    for (index, (placed, placement)) in state.placed.iter_mut().zip(&level.placements).enumerate() {
        // A player that was left out on purpose stays out, as long as there is another.
        let doubles = placement.def.is_player() && sim.world.player().is_some();
        if !placed.is_some_and(|id| sim.world.exists(id)) && !doubles {
            *placed = put_placement(sim, index);
        }
    }
    for (index, (scatter, things)) in level.scatter.iter().zip(&mut state.scattered).enumerate() {
        for (id, at) in things.iter_mut() {
            if !sim.world.exists(*id) {
                *id =
                    put_for_level(sim, scatter.def.clone(), *at, Provenance::Scatter(index), &scatter.origin)
                        .unwrap_or(*id);
            }
        }
    }
    sim.world.set_level(state);
    announce_since(sim, first);
}

/// Everything else goes, with no hooks.
fn clear(sim: &mut Sim, kept: &[ThingId]) {
    for ((thing, target), _) in sim.world.contacts.all().into_iter().filter(|(_, contact)| contact.target) {
        sim.record(EventKind::Exited { thing, target });
    }
    for (id, statuses) in sim.world.withdraw_all(kept) {
        statuses.into_iter().for_each(|status| sim.scripts().forget(status));
        lifecycle::record_removal(sim, id, "removed");
    }
    lifecycle::free(sim);
}
