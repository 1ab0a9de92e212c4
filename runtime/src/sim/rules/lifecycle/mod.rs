//! How things come and go.

use std::rc::Rc;

use crate::base::{Name, Origin, ThingId, Value, Vec2, limits};
use crate::sim::dispatch::Job;
use crate::sim::rules::{health, projectiles, statuses, triggers};
use crate::sim::world::{Def, Identity, Provenance};
use crate::sim::{Arguments, EventKind, Owner, Phase, Sim, Version};
use crate::vocabulary::Hook;

/// What a spawn counts as, in instructions.
const SPAWN_FUEL: usize = 1200;

/// Spawns without `on_spawn`, so that the caller can finish setting it up first.
pub(in crate::sim) fn spawn_named(
    sim: &mut Sim,
    name: &Name,
    at: Vec2,
    keys: Option<&Value>,
    origin: Option<&Origin>,
) -> Result<ThingId, String> {
    let (plain, version) = sim.definition("thing", name, |content| &content.things)?;
    let origin = origin.unwrap_or(&plain.origin);
    // A scenario may set up a world of any size.
    sim.world.charge_fuel(sim.acting().thing.map_or(0, |_| SPAWN_FUEL));
    let def = sim.world.contents()[&version].place(&plain, keys.unwrap_or(&Value::Nil), origin)?;
    sim.check_placement(&def, origin);
    // Each of these meets all the others, so a few thousand in one place would stop the game.
    if sim.world.contacts.len() > limits::CONTACTS && def.targets.iter().any(|tag| def.tags.contains(tag)) {
        return Err(format!(
            "`{name}` targets its own kind, and over {} things are in one another's zones; do they multiply without \
             end? Give them `charges`, a `lifetime` or a condition",
            limits::CONTACTS
        ));
    }
    let placed = (!def.overrides.is_nil()).then(|| Provenance::Spawned(origin.clone()));
    spawn(sim, def, version, at, placed)
}

pub(in crate::sim) fn spawn(
    sim: &mut Sim,
    def: Def,
    version: Version,
    at: Vec2,
    placed: Option<Provenance>,
) -> Result<ThingId, String> {
    let (name, flies, parents) =
        (def.name.clone(), def.traits.flies, (sim.acting().source, next_generation(sim)));
    let id = sim.world.spawn((def, version), at, placed, parents)?;
    if let Some(source) = parents.0 {
        let earner = health::earner(sim);
        sim.world.set_source(id, source, earner);
    }
    sim.record(EventKind::Spawned { thing: id, name, at });
    if flies {
        projectiles::launch(sim, id);
    }
    Ok(id)
}

fn next_generation(sim: &Sim) -> u32 {
    let parents = [sim.acting().thing, sim.acting().source].into_iter().flatten();
    parents
        .filter_map(|id| Some(sim.world.get::<Identity>(id)?.generation.saturating_add(1)))
        .max()
        .unwrap_or(0)
}

pub(in crate::sim) fn announce(sim: &mut Sim, id: ThingId) {
    if sim.world.exists(id) {
        sim.call(Owner::Thing(id), Hook::OnSpawn, Arguments::None);
    }
}

pub(in crate::sim) fn remove(sim: &mut Sim, id: ThingId, reason: &'static str) {
    // A kind of tile goes only with its level.
    if !sim.world.traits(id).surface
        && remove_quietly(sim, id, reason)
        && sim.world.get::<Def>(id).is_some_and(|def| def.has_hook(Hook::OnRemove))
    {
        sim.defer(Job::OnRemove(Owner::Thing(id), reason));
    }
}

/// Removes it without its `on_remove`, and says whether it was there.
pub(in crate::sim) fn remove_quietly(sim: &mut Sim, id: ThingId, reason: &'static str) -> bool {
    let was_there = sim.world.withdraw(id);
    if was_there {
        statuses::end_all(sim, id, "removed");
        triggers::end_contacts(sim, id);
        record_removal(sim, id, reason);
    }
    was_there
}

pub(in crate::sim) fn record_removal(sim: &mut Sim, thing: ThingId, reason: &'static str) {
    if let Some((name, at)) = sim.world.name(thing).zip(sim.world.position(thing))
        && !sim.world.traits(thing).surface
    {
        sim.record(EventKind::Removed { thing, name, at, reason });
    }
}

/// Removes the dead and the spent whose animations are over, and frees all that has gone.
pub(in crate::sim) fn clear_away(sim: &mut Sim) {
    if !sim.world.has_leavers() {
        return;
    }
    // Each removal is a chain of its own, whose end must not come back here.
    let phase = std::mem::replace(&mut sim.world.phase, Phase::RestOfTick);
    for _ in 0..limits::CHAIN_ROUNDS {
        let leavers = sim.world.take_leavers();
        if leavers.is_empty() {
            break;
        }
        for id in leavers {
            sim.world.departure(id).inspect(|reason| sim.scope(|sim| remove(sim, id, reason)));
        }
    }
    sim.world.phase = phase;
    free(sim);
}

pub(in crate::sim) fn free(sim: &mut Sim) {
    let scripts = Rc::clone(sim.scripts());
    sim.world.free(|owner| scripts.forget(owner));
    if !sim.keep_all_remains {
        sim.world.sweep_remains(|world| scripts.things_held(world));
    }
}
