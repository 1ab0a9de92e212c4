//! Teleports, and what the traveller does not set off where it lands.

use crate::base::{Name, ThingId};
use crate::content::{Content, Entry};
use crate::sim::Sim;
use crate::sim::rules::triggers;
use crate::vocabulary::{Destination, Spot, Verb};

pub(in crate::sim) fn teleport(sim: &mut Sim, id: ThingId, to: &Destination) {
    let source = sim.acting().source;
    let spot = match to {
        Destination::At(spot) => Some(*spot),
        Destination::Tagged(tag) => sim.world.nearest(id, tag, source).map(Spot::Thing),
    };
    let Some(to) = spot.and_then(|spot| sim.world.locate(spot)) else { return };
    sim.world.put(id, to);
    sim.world.edit_motion(id, |motion| (motion.leap, motion.knock) = (None, None));
    let gate = match spot {
        Some(Spot::Thing(gate)) if gate != id && may_send_on(sim, gate) => Some(gate),
        _ => None,
    };
    let sender = source.and_then(|source| sim.world.name(source));
    triggers::after_teleport(sim, id, gate, sender);
}

fn may_send_on(sim: &Sim, gate: ThingId) -> bool {
    let teleports = |lines| may_teleport(sim.world.content(), lines);
    sim.world.def(gate).is_some_and(|def| def.script.is_some() || teleports(def.effects.clone()))
}

/// Whether the lines, or the named effects that they lead to, have a `teleport` or a script.
fn may_teleport(content: &Content, lines: std::sync::Arc<[Entry]>) -> bool {
    let (mut open, mut seen): (_, Vec<Name>) = (vec![lines], Vec::new());
    while let Some(lines) = open.pop() {
        for line in &*lines {
            match &line.verb {
                Verb::Teleport { .. } => return true,
                Verb::Effect { name, .. } if !seen.contains(name) => {
                    let Some(effect) = content.effects.get(name) else { continue };
                    if effect.script.is_some() {
                        return true;
                    }
                    seen.push(name.clone());
                    open.push(effect.effects.clone());
                }
                _ => {}
            }
        }
    }
    false
}
