//! Which things may have met or parted this tick, and whether they have.

use super::Sim;
use super::body::{Body, covered, extent};
use super::contact::Key;
use super::movement::Motion;
use super::projectile::Flight;
use super::things::{Def, Identity, Life};
use crate::base::{Shape, ThingId, Vec2};
use crate::content::Kind;
use crate::physics::{EDGE, Group, Pair, Path, TOUCH};

/// A thing, as the contact step sees it.
pub(super) struct Party {
    pub def: Def,
    pub path: Path,
    alive: bool,
    solid: bool,
    senses: bool,
    shooter: Option<ThingId>,
}

impl Party {
    /// Its zone against a guest's body. A circle includes its edge. A box does not, so that one on
    /// the next tile is outside; but with a solid, touching is as near as they get.
    pub fn against(&self, guest: &Party) -> Pair {
        let stopped_by_guest = guest.solid && matches!(self.def.kind, Kind::Actor | Kind::Projectile);
        let margin = match self.def.sensor() {
            _ if self.def.zone.is_none() && (self.solid || stopped_by_guest) => TOUCH,
            Shape::Circle(_) => EDGE,
            Shape::Box(_) => -EDGE,
        };
        Pair::new(self.def.sensor(), guest.def.body).grown(margin)
    }

    /// Only movers are sensed, except that a projectile hits whatever is in its way.
    fn can_sense(&self, id: ThingId, guest: &Party, visitor: ThingId) -> bool {
        let noticed = if self.def.kind == Kind::Projectile {
            self.shooter != Some(visitor) && guest.def.kind != Kind::Projectile
        } else {
            guest.def.speed.is_some() && guest.shooter != Some(id)
        };
        noticed && guest.alive && id != visitor
    }
}

impl Sim {
    /// Zones with the visitors that may have come or gone, in order.
    pub(super) fn pairs_to_examine(&mut self) -> Vec<Key> {
        let mut disturbed = std::mem::take(&mut self.index.disturbed);
        disturbed.sort_unstable();
        disturbed.dedup();
        let mut pairs = Vec::new();
        for id in disturbed.drain(..) {
            let Some((def, body, motion)) = self.things.parts::<(&Def, &Body, Option<&Motion>)>(id) else {
                continue;
            };
            let Some(listing) = body.listing else { continue };
            let (space, contacts) = (&self.index.space, &self.run.contacts);
            let zones = match listing.group {
                Group::Fixed => &[Group::Projectile],
                Group::Moving => Group::ALL,
                Group::Projectile => Group::GROUNDED,
            };
            let swept = covered(def, body, motion);
            pairs.extend(contacts.zones(id).map(|zone| (zone, id)));
            if motion.is_none_or(|motion| motion.near.sensors.meets(swept)) {
                space.sensors(zones, swept, |zone| pairs.extend((zone != id).then_some((zone, id))));
            }
            if listing.roles.sensor {
                let visitors =
                    if listing.group == Group::Projectile { Group::GROUNDED } else { Group::MOVERS };
                space.things(visitors, swept, |visitor| {
                    pairs.extend((visitor != id).then_some((id, visitor)))
                });
                pairs.extend(contacts.visitors(id).map(|visitor| (id, visitor)));
            }
        }
        // A level's first tick looks at every thing, and later ones at far fewer.
        disturbed.shrink_to(1024);
        self.index.disturbed = disturbed;
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    fn party(&mut self, id: ThingId) -> Option<Party> {
        let (def, identity, body, motion, flight) =
            self.things.parts::<(&Def, &Identity, &Body, Option<&Motion>, Option<&Flight>)>(id)?;
        let roles = body.listing?.roles;
        Some(Party {
            def: def.clone(),
            path: motion.map_or(Path::straight(body.at, body.at), |motion| motion.path.clone()),
            alive: identity.life == Life::Alive,
            solid: roles.solid,
            senses: roles.sensor,
            shooter: flight.and_then(|flight| flight.shooter),
        })
    }

    /// The two, if the first can sense the second at all.
    pub(super) fn parties(&mut self, (id, visitor): Key) -> Option<(Party, Party)> {
        let (zone, guest) = (self.party(id)?, self.party(visitor)?);
        let matters = || guest.def.kind == Kind::Actor || self.why_not_target(&zone.def, visitor).is_none();
        (zone.senses && zone.can_sense(id, &guest, visitor) && matters()).then_some((zone, guest))
    }

    /// Whether `visitor` is in the zone of `id` where they stand now.
    pub(super) fn is_in_zone(&mut self, id: ThingId, visitor: ThingId) -> bool {
        let (Some(zone), Some(guest)) = (self.party(id), self.party(visitor)) else { return false };
        let offset = self.position(visitor).zip(self.position(id)).map_or(Vec2::ZERO, |(a, b)| a - b);
        zone.against(&guest).meets(offset)
    }

    /// Its occupants, and whoever has come since the last contact step; also once it is dead. Oldest first.
    pub(super) fn within_zone(&mut self, id: ThingId) -> Vec<ThingId> {
        let Some((zone, at)) = self.party(id).zip(self.position(id)) else { return Vec::new() };
        let mut inside = self.ids_near(extent(&zone.def).bounds(at));
        inside.retain(|&other| {
            self.party(other).is_some_and(|guest| zone.can_sense(id, &guest, other))
                && self.is_in_zone(id, other)
        });
        inside.extend(self.run.contacts.passing_through(id));
        inside.sort_unstable();
        inside.dedup();
        inside
    }
}
