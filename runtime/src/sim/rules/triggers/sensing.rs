//! Who can sense whom, and whether they meet.

use crate::base::{Shape, ThingId, Vec2};
use crate::content::PLAYER;
use crate::physics::{EDGE, Pair, TOUCH};
use crate::sim::world::{Collider, Key, extent};
use crate::sim::{Sim, World};

/// Its zone against a guest's body. A circle includes its edge. A box does not, so that one on
/// the next tile is outside; but with a solid, touching is as near as they get.
fn against(zone: &Collider, guest: &Collider) -> Pair {
    let stopped_by_guest = guest.solid && zone.def.traits.collides;
    let margin = match zone.def.sensor() {
        _ if zone.def.zone.is_none() && (zone.solid || stopped_by_guest) => TOUCH,
        Shape::Circle(_) => EDGE,
        Shape::Box(_) => -EDGE,
    };
    Pair::new(zone.def.sensor(), guest.def.body).grown(margin)
}

/// Whether the guest is in the zone, with the two at these places.
pub(super) fn is_inside(
    world: &World,
    (zone, at): (&Collider, Vec2),
    (guest, guest_at): (&Collider, Vec2),
) -> bool {
    if zone.def.traits.surface {
        return world.terrain().is_of_kind(world.terrain().locate(guest_at), &zone.def.name);
    }
    against(zone, guest).meets(guest_at - at)
}

/// When in this tick the guest was first in the zone, from 0 to 1.
pub(super) fn first_meeting(world: &World, zone: &Collider, guest: &Collider) -> Option<f64> {
    if zone.def.traits.surface {
        let mut crossed = world.terrain().tiles_crossed(&guest.trajectory);
        return crossed
            .find(|&(_, tile)| world.terrain().is_of_kind(tile, &zone.def.name))
            .map(|(time, _)| time);
    }
    guest.trajectory.first_meeting(&zone.trajectory, against(zone, guest))
}

/// Only movers are sensed, except that a projectile hits whatever is in its way.
fn can_sense(zone: &Collider, id: ThingId, guest: &Collider, visitor: ThingId) -> bool {
    let noticed = if zone.def.traits.flies {
        zone.shooter != Some(visitor) && !guest.def.traits.flies
    } else {
        guest.def.speed.is_some() && guest.shooter != Some(id)
    };
    noticed && guest.alive && id != visitor
}

/// The two, if the first can sense the second at all.
pub(super) fn colliders(sim: &mut Sim, (id, visitor): Key) -> Option<(Collider, Collider)> {
    let (zone, guest) = (sim.world.collider(id)?, sim.world.collider(visitor)?);
    // A contact with one who is no target is only there to say why nothing fired. A crowd of movers would
    // have one for each pair.
    let explains = || zone.def.speed.is_none() || sim.world.has_tag(visitor, PLAYER);
    let matters = || {
        (guest.def.traits.creature && explains()) || sim.world.why_not_target(&zone.def, visitor).is_none()
    };
    (zone.senses && can_sense(&zone, id, &guest, visitor) && matters()).then_some((zone, guest))
}

/// Whether `visitor` is in the zone of `id` where they stand now.
pub(super) fn is_in_zone(sim: &mut Sim, id: ThingId, visitor: ThingId) -> bool {
    let (Some(zone), Some(guest)) = (sim.world.collider(id), sim.world.collider(visitor)) else {
        return false;
    };
    let at = |id| sim.world.position(id).unwrap_or_default();
    is_inside(&sim.world, (&zone, at(id)), (&guest, at(visitor)))
}

/// Its occupants, and the targets that have come since the last contact step; also once it is dead. Oldest first.
pub(super) fn within_zone(sim: &mut Sim, id: ThingId) -> Vec<ThingId> {
    let Some((zone, at)) = sim.world.collider(id).zip(sim.world.position(id)) else { return Vec::new() };
    let mut inside = sim.world.tagged_near(extent(&zone.def).bounds(at), &zone.def.targets);
    inside.retain(|&other| {
        sim.world.collider(other).is_some_and(|guest| can_sense(&zone, id, &guest, other))
            && is_in_zone(sim, id, other)
    });
    inside.extend(
        sim.world.contacts.of_zone(id).filter(|(_, contact)| contact.passed).map(|(visitor, _)| visitor),
    );
    inside.sort_unstable();
    inside.dedup();
    inside
}
