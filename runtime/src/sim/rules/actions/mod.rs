//! What a thing does of its own will: a swing, a shot, a roll.

use crate::base::{Name, ThingId, Value, Vec2};
use crate::content::{ActionDef, Faces};
use crate::sim::dispatch::{Acting, ChainStep};
use crate::sim::rules::effects::{self, Filter, List};
use crate::sim::rules::{movement, resources};
use crate::sim::world::{ActionState, thousandths};
use crate::sim::{EventKind, Reply, Sim, World};

pub(in crate::sim) fn act(sim: &mut Sim, id: ThingId, name: &Name) -> Result<Reply, String> {
    let own = Acting { version: sim.world.version_of(id), ..sim.acting() };
    let (def, version) =
        sim.acting_as(own, |sim| sim.definition("action", name, |content| &content.actions))?;
    if let Some(reason) = refusal(sim, id, name, &def) {
        sim.record(EventKind::ActionRefused { thing: id, name: name.clone(), reason });
        return Ok(Reply::Refused(reason));
    }
    let acting = Acting { thing: Some(id), source: Some(id), version: Some(version), ..own };
    let done = sim.link(
        ChainStep::Effect,
        acting,
        |_| def.effect.origin.clone(),
        |sim| carry_out(sim, id, name, &def),
    );
    Ok(done.map_or(Reply::Refused("blocked"), |()| Reply::of(true)))
}

/// Why it cannot do that now, if it cannot.
pub(crate) fn refusal(sim: &Sim, id: ThingId, name: &str, def: &ActionDef) -> Option<&'static str> {
    let world = &sim.world;
    // Hooks finish their tick under a screen, but keys do nothing.
    let is_held = world.screen().is_some() && sim.acting().thing.is_none();
    let blocks = |label: &Name| world.has_tag(id, label) || world.status(id, label).is_some();
    let lacks =
        |(resource, &amount): (&Name, &f64)| thousandths(world.count(id, resource)) < thousandths(amount);
    if is_held || !world.is_alive(id) || def.blocked_by.iter().any(blocks) {
        Some("blocked")
    } else if world.cooldown_left(id, name) > 0 {
        Some("cooldown")
    } else {
        def.cost.iter().chain(&def.needs).any(lacks).then_some("cost")
    }
}

fn carry_out(sim: &mut Sim, id: ThingId, name: &Name, def: &ActionDef) {
    let now = sim.world.now();
    if let Some(doer) = sim.world.get_or_default::<ActionState>(id) {
        doer.ready.retain(|_, ready| *ready > now);
        doer.ready.extend((def.cooldown > 0).then(|| (name.clone(), now + def.cooldown)));
    }
    sim.record(EventKind::Acted { thing: id, name: name.clone() });
    def.cost.iter().for_each(|(resource, &amount)| _ = resources::take(sim, id, resource, amount));
    // Things of many looks share an action, and not all have its clip.
    if let Some(clip) = &def.clip {
        _ = sim.world.play(id, clip);
    }
    // It may have been teleported since the last movement.
    movement::keep_facing(sim, id, Faces::Aim);
    let list = List::Effect { name: name.clone(), params: Value::Nil, is_action: true };
    let victims = victims(&sim.world, id, def);
    effects::run_on_each(sim, &list, Some(id), &victims);
}

/// Nearest first.
fn victims(world: &World, id: ThingId, def: &ActionDef) -> Vec<ThingId> {
    let (Some(area), Some(here)) = (&def.area, world.position(id)) else { return vec![id] };
    let filter =
        Filter { targets: &def.targets, ignores: &def.ignores, area: Some(area), in_sight: def.in_sight };
    filter.apply(world, id, world.tagged_near(area.bounds.bounds(here), &def.targets), None)
}

pub(crate) fn set_aim(sim: &mut Sim, id: ThingId, aim: Option<Vec2>) {
    if let Some(doer) = sim.world.get_or_default::<ActionState>(id) {
        doer.aim = aim;
    }
    movement::keep_facing(sim, id, Faces::Aim);
}
