//! Who can sense whom, and whether they meet.

use crate::base::{Shape, ThingId, Vec2};
use crate::content::{Geometry, PLAYER};
use crate::physics::{EDGE, Pair, Posed, TOUCH, first_closing};
use crate::sim::world::{Collider, ContactKey, extent};
use crate::sim::{Sim, World};

/// While a guest is in a zone but out of its sight, a sweep looks again after this many units.
const GLANCE: f64 = 0.05;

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
    if zone.def.figure().is_some() || zone.def.in_sight {
        return gap(world, (zone, at, zone.facing), (guest, guest_at)) <= 0.0;
    }
    against(zone, guest).meets(guest_at - at)
}

/// For a zone that turns or goes by sight: 0 or less if the guest is in it, and else how far it is safe to sweep.
fn gap(
    world: &World,
    (zone, at, facing): (&Collider, Vec2, f64),
    (guest, guest_at): (&Collider, Vec2),
) -> f64 {
    let posed = Posed { body: guest.def.body, offset: guest_at - at, facing };
    let (gap, beam) = match zone.def.figure() {
        Some(circle) if matches!(circle.geometry, Geometry::Plain(Shape::Circle(_))) => {
            (posed.gap(circle, 0.0) - EDGE, None)
        }
        Some(figure) => (posed.shrunk().gap(figure, f64::INFINITY), figure.beam().map(|_| figure)),
        None => (-against(zone, guest).depth(posed.offset), None),
    };
    let falls_short = |beam| {
        posed.shrunk().gap(beam, world.reach_from((zone.id, beam), (at, facing), Some(guest.id))) > 0.0
    };
    // A beam's sight is along itself.
    let is_unseen =
        || zone.def.in_sight && !world.is_clear(at, guest_at, |id| id == zone.id || id == guest.id);
    if gap <= 0.0 && beam.map_or_else(is_unseen, falls_short) { GLANCE } else { gap }
}

/// When in this tick the guest was first in the zone, from 0 to 1.
pub(super) fn first_meeting(world: &World, zone: &Collider, guest: &Collider) -> Option<f64> {
    if zone.def.traits.surface {
        let mut crossed = world.terrain().tiles_crossed(&guest.trajectory);
        return crossed
            .find(|&(_, tile)| world.terrain().is_of_kind(tile, &zone.def.name))
            .map(|(time, _)| time);
    }
    if zone.def.figure().is_none() && !zone.def.in_sight {
        return guest.trajectory.first_meeting(&zone.trajectory, against(zone, guest));
    }
    let (own, other) = (&zone.trajectory, &guest.trajectory);
    let travel = own.top_speed() + other.top_speed();
    let arm = (other.from - own.from).length() + travel + guest.def.body.size().length() / 2.0;
    let speed = travel + zone.turned.abs().to_radians() * arm;
    first_closing(speed, |time| {
        gap(world, (zone, own.at(time), zone.facing - zone.turned * (1.0 - time)), (guest, other.at(time)))
    })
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
pub(super) fn colliders(sim: &mut Sim, (id, visitor): ContactKey) -> Option<(Collider, Collider)> {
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
