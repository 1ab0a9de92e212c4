//! Swapping the content under a live world.

use std::sync::Arc;

use super::packs::{self, PackChanges};
use super::pairing::{NEAR_TILES, pair, rounded, spots};
use super::persistence::Unplaced;
use super::{Floors, announce_since, put_placement, scatter, shift};
use crate::base::{Name, Origin, ThingId, Vec2};
use crate::content::{Content, LevelDef, Scatter, Written};
use crate::save::current::Placement;
use crate::sim::rules::{ground, lifecycle, projectiles, statuses, triggers};
use crate::sim::world::{Flight, Level, Provenance, Swap};
use crate::sim::{Arguments, EventKind, Loss, Owner, Sim, World};
use crate::vocabulary::{Hook, Section};

/// What an edit of the level asks for, by index of its placements and its `scatter`.
#[derive(Default)]
struct LevelEdit {
    deleted: Vec<ThingId>,
    added: Vec<usize>,
    scattered: Vec<usize>,
    /// Those from another level whose `scatter` entry has changed.
    travellers: Unplaced,
}

/// `saved` is what the level's placements were, if a save says so.
pub(crate) fn reload(sim: &mut Sim, content: Arc<Content>, saved: Option<Vec<Placement>>) {
    let files = content.used.changed_since(&sim.world.content().used);
    let packs = PackChanges::between(sim.world.content(), &content);
    let (from, ids, mut losses) = (sim.world.version(), sim.world.ids(), Vec::from_iter(packs.warnings()));
    let was_unarmed: Vec<ThingId> = ids.iter().copied().filter(|&id| !sim.world.is_armed(id)).collect();
    let running = sim.sequences_running();
    let edit = sim.world.swap_content(content, |swap| {
        let edit = follow_level(swap, saved, &packs, &mut losses);
        losses.extend(
            swap.follow_tiles().iter().map(|old| deleted("tile", &old.surface.name, &old.surface.origin)),
        );
        for &id in ids.iter().filter(|id| edit.deleted.binary_search(id).is_err()) {
            losses.extend(follow_definition(swap, id));
            losses.extend(
                swap.redefine_statuses(id).iter().map(|old| deleted("status", &old.name, &old.origin)),
            );
        }
        let effects = swap.follow_effects();
        losses.extend(effects.iter().map(|(table, name, origin)| deleted(table, name, origin)));
        edit
    });
    sim.is_fresh = false;
    sim.set_faults(&Default::default());
    sim.world.drop_unused_contents();
    let (in_lua, restarts) = sim.scripts().reload(&sim.world, Some(from));
    sim.record(EventKind::Reloaded { files });
    sim.log_top_level_prints();
    sim.tell(losses);
    sim.tell(in_lua);

    apply_level_edit(sim, edit);
    for &id in &ids {
        if sim.world.exists(id) && sim.world.traits(id).flies && sim.world.get::<Flight>(id).is_none() {
            projectiles::launch(sim, id);
        }
        sim.scope(|sim| statuses::retry_holds(sim, id));
    }
    was_unarmed.into_iter().for_each(|id| sim.scope(|sim| triggers::follow_readiness(sim, id, false)));
    sim.carry_sequences(running, restarts);
    for id in ids {
        let statuses = sim.world.statuses(id).into_iter().map(Owner::Status);
        for owner in statuses.chain(sim.world.exists(id).then_some(Owner::Thing(id))) {
            sim.call(owner, Hook::OnReload, Arguments::None);
        }
    }
    // By now an `on_reload` may have cancelled them.
    warn_of_lost_timers(sim);
    lifecycle::clear_away(sim);
    if sim.world.drop_unused_contents() {
        sim.tell(sim.scripts().reload(&sim.world, None).0);
    }
}

/// Matches the level's new placements and `scatter` with its old ones.
fn follow_level(
    swap: &mut Swap,
    saved: Option<Vec<Placement>>,
    packs: &PackChanges,
    losses: &mut Vec<Loss>,
) -> LevelEdit {
    let mut edit = LevelEdit::default();
    let Some((old, mut state)) =
        swap.0.level().map(|(level, _)| level.clone()).zip(swap.0.level_state().cloned())
    else {
        return edit;
    };
    let content = swap.0.content().clone();
    let renamed = |name: &Name| content.renames.follow(Section::Thing, name).clone();
    let Some(new) = content.levels.get(content.renames.follow(Section::Level, &old.name)).cloned() else {
        losses.push(deleted("level", &old.name, &old.origin));
        return edit;
    };
    let is_load = saved.is_some();
    let mut was = saved.unwrap_or_else(|| spots(&old).collect());
    was.iter_mut().for_each(|placement| placement.name = renamed(&placement.name));
    let partners = pair(&was, &Vec::from_iter(spots(&new)), new.tile_size);
    follow_moves(swap, [&old, &new], &was, &partners, &mut state);
    let world = &mut *swap.0;
    let mut was_placed = std::mem::take(&mut state.placed);
    let matched: Vec<_> =
        partners.into_iter().map(|index| Some(was_placed.get_mut(index?)?.take())).collect();
    let mut unmatched: Vec<ThingId> = was_placed.into_iter().flatten().collect();
    unmatched.sort_unstable();
    let mut strays = packs.strays(world);

    for (index, (placement, matched)) in new.placements.iter().zip(matched).enumerate() {
        let mut id = matched.flatten();
        if matched.is_none() && placement.def.is_player() {
            // The player stays where it is, and takes the keys of its placement that has moved.
            let moved = unmatched
                .iter()
                .position(|&id| world.name(id).is_some_and(|name| renamed(&name) == placement.def.name));
            id = moved.map(|at| unmatched.remove(at));
        } else if matched.is_none() {
            id = strays.take(&placement.def.name, new.entry(placement.written));
            match id {
                Some(id) => world.insert(id, Provenance::Level(index)),
                None => edit.added.push(index),
            }
        }
        if let Some(id) = id.filter(|&id| !has_travelled(world, id)) {
            world.insert(id, Provenance::Level(index));
        }
        state.placed.push(id);
    }

    let likeness = |entry: &Scatter, name, keys| (name, keys, entry.count, entry.water_margin);
    let today = |entry: &Scatter| {
        likeness(entry, renamed(&entry.def.name), content.renames.follow_in_keys(&entry.def.overrides))
    };
    let mut known: Vec<_> = old.scatter.iter().map(today).zip(std::mem::take(&mut state.scattered)).collect();
    for (index, entry) in new.scatter.iter().enumerate() {
        let own = likeness(entry, entry.def.name.clone(), entry.def.overrides.clone());
        let kept = known.iter().position(|(other, _)| own == *other).map(|at| known.remove(at).1);
        let kept = kept.or_else(|| {
            let back =
                std::iter::from_fn(|| strays.take(&entry.def.name, new.entry(Written::Scatter(index))));
            let back = back.take(entry.count[1] as usize).filter_map(|id| Some((id, world.position(id)?)));
            let back = Vec::from_iter(back);
            back.iter().for_each(|&(id, _)| world.insert(id, Provenance::Scatter(index)));
            Some(back).filter(|back| !back.is_empty())
        });
        edit.scattered.extend(kept.is_none().then_some(index));
        for &(id, _) in kept.iter().flatten() {
            if !has_travelled(world, id) {
                world.insert(id, Provenance::Scatter(index));
            }
        }
        state.scattered.push(kept.unwrap_or_default());
    }
    for (id, _) in known.into_iter().flat_map(|(_, put)| put) {
        match world.name(id).filter(|_| world.is_alive(id) && has_travelled(world, id)) {
            Some(name) => edit.travellers.entry(renamed(&name)).or_default().push_back(id),
            None => unmatched.push(id),
        }
    }

    unmatched.retain(|&id| !has_travelled(world, id));
    for id in unmatched {
        // To open a save without a pack is no wish to be rid of what that placed.
        if let Some(entry) = packs.missing_entry(world, &old, id).filter(|_| is_load) {
            world.insert(id, packs::kept(entry));
            continue;
        }
        world.insert(id, Provenance::Spawned(old.origin.clone()));
        edit.deleted.extend(world.def(id).filter(|def| !def.is_player()).map(|_| id));
    }
    edit.deleted.sort_unstable();
    (state.name, state.version) = (new.name.clone(), world.version());
    world.set_level(state);
    edit
}

/// Whether what stands in a placement has come from another level, with keys of its own.
fn has_travelled(world: &World, id: ThingId) -> bool {
    world.get::<Provenance>(id).is_some_and(|placed| matches!(*placed, Provenance::Spawned(_)))
}

/// Takes things along with the map, and with their placements.
fn follow_moves(
    swap: &mut Swap,
    [old, new]: [&LevelDef; 2],
    was: &[Placement],
    partners: &[Option<usize>],
    state: &mut Level,
) {
    let pairs = || partners.iter().zip(&new.placements).filter_map(|(&index, now)| Some((index?, now)));
    let moves: Vec<_> = pairs().map(|(index, now)| (now.written, now.at - was[index].at)).collect();
    let shift = shift::of_map(old, new, &moves);
    if let Some(by) = shift {
        swap.shift(by);
        state.scattered.iter_mut().flatten().for_each(|(_, at)| *at += by);
    }
    let shift = shift.unwrap_or_default();
    for (index, now) in pairs().filter(|(_, now)| !now.def.is_player()) {
        let id = state.placed.get(index).copied().flatten();
        let Some((id, at)) = id.and_then(|id| Some((id, swap.0.position(id)?))) else { continue };
        // One that has walked off stays where it is, unless it has been put in another part of the level.
        let (from, near) = (was[index].at, NEAR_TILES * new.tile_size + 1e-6);
        let is_far = [from, from + shift].iter().all(|&from| (now.at - from).length() > near);
        let has_moved = shift != Vec2::ZERO || now.at != from;
        if has_moved && (is_far || rounded(at) == rounded(from + shift)) {
            swap.relocate(id, now.at);
        }
    }
}

/// A timer goes by the name of its function, which the edit may have taken away.
fn warn_of_lost_timers(sim: &mut Sim) {
    for (owner, function) in sim.world.waiting_timers() {
        let def = match owner {
            Owner::Thing(id) => {
                sim.world.def(id).map(|def| (def.name.clone(), def.origin.clone(), def.script.clone()))
            }
            Owner::Status(which) => {
                let def = sim.world.with_status(which, |status| status.def.clone()).flatten();
                def.map(|def| (def.name.clone(), def.origin.clone(), def.script.clone()))
            }
            Owner::World => None,
        };
        let Some((name, origin, script)) = def else { continue };
        let lack = match script {
            Some(script) if script.facts.function(&function).is_some() => continue,
            Some(script) => format!("{} no longer has that function", script.path),
            None => "it no longer has a script".into(),
        };
        let message = format!(
            "a timer of `{name}` waits to call `{function}`, but {lack}; keep the old name until it has run"
        );
        sim.warn(origin, &format!("timer {function}"), message);
    }
}

fn apply_level_edit(sim: &mut Sim, mut edit: LevelEdit) {
    for id in edit.deleted {
        // An edit is no event of the game, so it runs no `on_remove`.
        sim.scope(|sim| lifecycle::remove_quietly(sim, id, "removed"));
    }
    let Some((level, mut state)) =
        sim.world.level().map(|(level, _)| level.clone()).zip(sim.world.level_state().cloned())
    else {
        return;
    };
    let (first, mut floors) = (sim.world.last_id(), Floors::default());
    edit.added.into_iter().for_each(|index| state.placed[index] = put_placement(sim, index));
    edit.scattered.into_iter().for_each(|index| {
        state.scattered[index] = scatter(sim, &level, index, &mut floors, &mut edit.travellers)
    });
    sim.world.set_level(state);
    ground::lay_surfaces(sim);
    announce_since(sim, first);
}

fn follow_definition(swap: &mut Swap, id: ThingId) -> Option<Loss> {
    let (old, placed) = (swap.0.def(id)?, swap.0.get::<Provenance>(id).map(|placed| (*placed).clone()));
    let section = if old.traits.surface { Section::Tile } else { Section::Thing };
    let name = swap.0.content().renames.follow(section, &old.name).clone();
    let keys = swap.0.content().renames.follow_in_keys(&old.overrides);
    match swap.0.resolve((&name, &keys), placed.as_ref(), swap.0.version(), Content::place) {
        Some(Ok(new)) => swap.redefine(id, new),
        Some(Err(cause)) => {
            let message = format!("a live `{}` keeps its old definition: {cause}", old.name);
            return Some(Loss { origin: old.origin.clone(), topic: old.name.clone(), message });
        }
        // The map warns of a kind of tile, if it is still there.
        None if old.traits.surface => {}
        None => return Some(deleted(old.kind.as_str(), &old.name, &old.origin)),
    }
    None
}

fn deleted(table: &str, name: &Name, origin: &Origin) -> Loss {
    let message = format!("[{table}.{name}] was deleted; what is in the world keeps the old definition");
    Loss { origin: origin.clone(), topic: name.clone(), message }
}
