//! Whom a firing acts on.

use super::sensing::within_zone;
use crate::base::{ThingId, Vec2};
use crate::content::{Area, ThingDef};
use crate::sim::Sim;

/// Nearest first. `sole` is whoever set it off.
pub(super) fn victims(sim: &mut Sim, id: ThingId, def: &ThingDef, sole: Option<ThingId>) -> Vec<ThingId> {
    let here = sim.world.position(id).unwrap_or_default();
    let mut victims = match &def.area {
        None if def.traits.surface && sole.is_none() => return sim.world.occupants(id),
        None => return sole.into_iter().collect(),
        Some(Area::Within(region)) => sim.world.tagged_near(region.bounds.bounds(here), &def.targets),
        Some(Area::Zone) => within_zone(sim, id),
    };
    victims.extend(sole.filter(|sole| def.area != Some(Area::Zone) && !victims.contains(sole)));

    let world = &sim.world;
    let reaches = |victim: ThingId, from: Vec2, to: Vec2| {
        let covers = match &def.area {
            Some(Area::Within(region)) => world.covers((id, from), region, (victim, to)),
            _ => true,
        };
        covers && (!def.in_sight || world.is_clear(from, to, |other| other == id || other == victim))
    };
    let mut victims: Vec<(f64, ThingId)> = (victims.into_iter())
        .filter(|&victim| {
            victim != id && world.is_alive(victim) && world.why_not_target(def, victim).is_none()
        })
        .filter_map(|victim| {
            let at = world.position(victim)?;
            // One who is fast may be out of it again by the end of the tick.
            let as_they_met = || world.where_met(id).zip(world.where_met(victim));
            let caught = reaches(victim, here, at)
                || (sole == Some(victim)
                    && as_they_met().is_some_and(|(from, to)| reaches(victim, from, to)));
            caught.then(|| ((at - here).length(), victim))
        })
        .collect();
    victims.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    victims.into_iter().map(|(_, victim)| victim).collect()
}
