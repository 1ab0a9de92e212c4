//! Whom a firing acts on.

use super::sensing::within_zone;
use crate::base::ThingId;
use crate::content::{Area, ThingDef};
use crate::sim::Sim;
use crate::sim::rules::effects::Filter;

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

    let area = if let Some(Area::Within(region)) = &def.area { Some(region) } else { None };
    let filter = Filter { targets: &def.targets, ignores: &def.ignores, area, in_sight: def.in_sight };
    filter.apply(&sim.world, id, victims, sole)
}
