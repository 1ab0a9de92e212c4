//! Swapping the content under a live world.

use std::sync::Arc;

use super::pairing::{pair, spots};
use super::{Floors, announce_since, put_placement, scatter};
use crate::base::{Name, Origin, ThingId, Vec2};
use crate::content::{Content, Scatter};
use crate::sim::rules::{ground, lifecycle, projectiles, statuses, triggers};
use crate::sim::world::{Flight, Provenance, Swap};
use crate::sim::{Arguments, EventKind, Owner, Sim, World};
use crate::vocabulary::Hook;

/// What an edit of the level asks for, by index of its placements and its `scatter`.
#[derive(Default)]
struct LevelEdit {
    deleted: Vec<ThingId>,
    added: Vec<usize>,
    scattered: Vec<usize>,
}

/// Warnings, each with its place and its topic.
type Losses = Vec<(Origin, Name, String)>;

/// `saved` is what the level's placements were, if a save says so.
pub(crate) fn reload(sim: &mut Sim, content: Arc<Content>, saved: Option<Vec<(Name, Vec2)>>) {
    let files = content.used.changed_since(&sim.world.content().used);
    let (ids, mut losses) = (sim.world.ids(), Losses::new());
    let was_unarmed: Vec<ThingId> = ids.iter().copied().filter(|&id| !sim.world.is_armed(id)).collect();
    let edit = sim.world.swap_content(content, |swap| {
        let edit = follow_level(swap.0, saved, &mut losses);
        losses.extend(
            swap.follow_tiles().iter().map(|old| deleted("tile", &old.surface.name, &old.surface.origin)),
        );
        for &id in ids.iter().filter(|id| edit.deleted.binary_search(id).is_err()) {
            losses.extend(follow_definition(swap, id));
            losses.extend(
                swap.redefine_statuses(id).iter().map(|old| deleted("status", &old.name, &old.origin)),
            );
        }
        edit
    });
    sim.is_fresh = false;
    sim.restart_scripts(&Default::default());
    sim.record(EventKind::Reloaded { files });
    sim.log_top_level_prints();
    losses.into_iter().for_each(|(origin, topic, message)| sim.warn(origin, &topic, message));

    apply_level_edit(sim, edit);
    for &id in &ids {
        if sim.world.exists(id) && sim.world.traits(id).flies && sim.world.get::<Flight>(id).is_none() {
            projectiles::launch(sim, id);
        }
        sim.scope(|sim| statuses::refresh_holds(sim, id));
    }
    was_unarmed.into_iter().for_each(|id| sim.scope(|sim| triggers::follow_readiness(sim, id, false)));
    for id in ids {
        let statuses = sim.world.statuses(id).into_iter().map(Owner::Status);
        for owner in statuses.chain(sim.world.exists(id).then_some(Owner::Thing(id))) {
            sim.call(owner, Hook::OnReload, Arguments::None);
        }
    }
    lifecycle::clear_away(sim);
    sim.world.drop_unused_contents();
}

/// Matches the level's new placements and `scatter` with its old ones.
fn follow_level(world: &mut World, saved: Option<Vec<(Name, Vec2)>>, losses: &mut Losses) -> LevelEdit {
    let mut edit = LevelEdit::default();
    let Some((old, mut state)) =
        world.level().map(|(level, _)| level.clone()).zip(world.level_state().cloned())
    else {
        return edit;
    };
    let Some(new) = world.content().levels.get(&old.name).cloned() else {
        losses.push(deleted("level", &old.name, &old.origin));
        return edit;
    };
    let mut was_placed = std::mem::take(&mut state.placed);
    let matched: Vec<_> = pair(&saved.unwrap_or_else(|| spots(&old).collect()), &new)
        .into_iter()
        .map(|index| Some(was_placed.get_mut(index?)?.take()))
        .collect();
    let mut unmatched: Vec<ThingId> = was_placed.into_iter().flatten().collect();
    unmatched.sort_unstable();

    for (index, (placement, matched)) in new.placements.iter().zip(matched).enumerate() {
        let mut id = matched.flatten();
        if matched.is_none() && placement.def.is_player() {
            // The player stays where it is, and takes the keys of its placement that has moved.
            let moved = unmatched.iter().position(|&id| world.name(id).as_ref() == Some(&placement.def.name));
            id = moved.map(|at| unmatched.remove(at));
        } else if matched.is_none() {
            edit.added.push(index);
        }
        id.into_iter().for_each(|id| world.insert(id, Provenance::Level(index)));
        state.placed.push(id);
    }

    let same = |a: &Scatter, b: &Scatter| {
        (&a.def.name, &a.def.overrides, a.count, a.water_margin)
            == (&b.def.name, &b.def.overrides, b.count, b.water_margin)
    };
    let mut known: Vec<_> = old.scatter.iter().zip(std::mem::take(&mut state.scattered)).collect();
    for (index, entry) in new.scatter.iter().enumerate() {
        let kept = known.iter().position(|(other, _)| same(entry, other)).map(|at| known.remove(at).1);
        edit.scattered.extend(kept.is_none().then_some(index));
        kept.iter().flatten().for_each(|&(id, _)| world.insert(id, Provenance::Scatter(index)));
        state.scattered.push(kept.unwrap_or_default());
    }
    unmatched.extend(known.into_iter().flat_map(|(_, put)| put).map(|(id, _)| id));

    for id in unmatched {
        world.insert(id, Provenance::Spawned(old.origin.clone()));
        edit.deleted.extend(world.def(id).filter(|def| !def.is_player()).map(|_| id));
    }
    edit.deleted.sort_unstable();
    state.version = world.version();
    world.set_level(state);
    edit
}

fn apply_level_edit(sim: &mut Sim, edit: LevelEdit) {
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
    edit.scattered
        .into_iter()
        .for_each(|index| state.scattered[index] = scatter(sim, &level, index, &mut floors));
    sim.world.set_level(state);
    ground::lay_surfaces(sim);
    announce_since(sim, first);
}

fn follow_definition(swap: &mut Swap, id: ThingId) -> Option<(Origin, Name, String)> {
    let (old, placed) = (swap.0.def(id)?, swap.0.get::<Provenance>(id).map(|placed| (*placed).clone()));
    match swap.0.resolve((&old.name, &old.overrides), placed.as_ref(), swap.0.version(), Content::place) {
        Some(Ok(new)) => swap.redefine(id, new),
        Some(Err(cause)) => {
            let message = format!("a live `{}` keeps its old definition: {cause}", old.name);
            return Some((old.origin.clone(), old.name.clone(), message));
        }
        // The map warns of a kind of tile, if it is still there.
        None if old.traits.surface => {}
        None => return Some(deleted(old.kind.as_str(), &old.name, &old.origin)),
    }
    None
}

fn deleted(table: &str, name: &Name, origin: &Origin) -> (Origin, Name, String) {
    let message = format!("[{table}.{name}] was deleted; what is in the world keeps the old definition");
    (origin.clone(), name.clone(), message)
}
