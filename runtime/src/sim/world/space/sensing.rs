//! Which things may have met or parted this tick.

use super::{Body, Motion, Spin, covered};
use crate::base::ThingId;
use crate::physics::{Pair, Roles, Trajectory};
use crate::sim::world::{ContactKey, Def, Flight, Identity, Life, World};

/// A thing, as the contact step sees it.
pub(in crate::sim) struct Collider {
    pub id: ThingId,
    pub def: Def,
    /// Where it faces now, and the degrees that it swept to get there.
    pub facing: f64,
    pub turned: f64,
    pub trajectory: Trajectory,
    pub alive: bool,
    pub solid: bool,
    pub senses: bool,
    pub shooter: Option<ThingId>,
}

impl World {
    /// Zones with the visitors that may have come or gone, in order.
    pub(in crate::sim) fn pairs_to_examine(&mut self) -> Vec<ContactKey> {
        self.notice_moving_screens();
        let mut disturbed = std::mem::take(&mut self.space.disturbed);
        disturbed.sort_unstable();
        disturbed.dedup();
        let mut pairs = self.pairs_that_moved();
        for id in disturbed.drain(..) {
            let Some((def, body, motion)) = self.things.parts::<(&Def, &Body, Option<&Motion>)>(id) else {
                continue;
            };
            let Some(listing) = body.listing else { continue };
            let (space, contacts) = (&self.space.index, &self.contacts);
            let swept = covered(def, body, motion);
            pairs.extend(contacts.zones(id).map(|zone| (zone, id)));
            if motion.is_none_or(|motion| motion.near.sensors.meets(swept)) {
                space.sensors(listing.layer, swept, |zone| pairs.extend((zone != id).then_some((zone, id))));
            }
            if listing.roles.sensor {
                space.visitors(listing.layer, swept, |visitor| {
                    pairs.extend((visitor != id).then_some((id, visitor)))
                });
                pairs.extend(contacts.of_zone(id).map(|(visitor, _)| (id, visitor)));
            }
            self.surfaces_crossed(id, &mut pairs);
        }
        // A level's first tick looks at every thing, and later ones at far fewer.
        disturbed.shrink_to(1024);
        self.space.disturbed = disturbed;
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    fn notice_moving_screens(&mut self) {
        if !self.space.index.has_any(|profile| profile.roles.looks) {
            return;
        }
        for id in Vec::from_iter(self.space.occluders.iter().copied()) {
            let Some((motion, def)) = self.things.parts::<(&Motion, &Def)>(id) else { continue };
            if motion.trajectory.from != motion.trajectory.to {
                self.space.notice_view(motion.trajectory.bounds(def.body));
            }
        }
    }

    /// The zones and visitors that movement may have brought together or parted. Those that have parted were
    /// together as the tick began, so the index finds them too.
    fn pairs_that_moved(&mut self) -> Vec<ContactKey> {
        let (mut moved, mut pairs) = (std::mem::take(&mut self.space.moved), Vec::new());
        if moved.is_empty() {
            return pairs;
        }
        moved.iter().for_each(|&id| self.surfaces_crossed(id, &mut pairs));
        let (view, records) = self.things.view_by_id::<(&Def, &Body, Option<&Motion>)>();
        let (parts, space) = (|id| view.get(records.get(id)?.entity), &self.space.index);
        for id in moved.drain(..) {
            let Some((def, body, Some(motion))) = parts(id) else { continue };
            let (Some(listing), swept) = (body.listing, covered(def, body, Some(motion))) else { continue };
            if motion.near.sensors.meets(swept) {
                space.sensors(listing.layer, swept, |zone| pairs.extend((zone != id).then_some((zone, id))));
            }
            if motion.near.visitors.meets(swept) {
                space.visitors(listing.layer, swept, |other| {
                    pairs.extend((other != id).then_some((id, other)))
                });
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        // Most contacts just go on, which for a plain zone that holds nothing is quickly seen.
        pairs.retain(|&key| {
            let Some(((zone, own, _), (guest, other, _))) = parts(key.0).zip(parts(key.1)) else {
                return true;
            };
            let is_plain = zone.figure().is_none()
                && !zone.in_sight
                && !zone.traits.surface
                && zone.while_inside.is_empty();
            let goes_on = || self.contacts.get(key).is_some_and(|contact| !contact.passed);
            !(is_plain && Pair::new(zone.sensor(), guest.body).overlaps(other.at - own.at) && goes_on())
        });
        self.space.moved = moved;
        pairs
    }

    pub(in crate::sim) fn collider(&mut self, id: ThingId) -> Option<Collider> {
        let (def, identity, body, motion, flight, spin) =
            self.things
                .parts::<(&Def, &Identity, &Body, Option<&Motion>, Option<&Flight>, Option<&Spin>)>(id)?;
        let lies_there = def.traits.surface && identity.life == Life::Alive;
        let roles =
            if lies_there { Roles { sensor: def.senses(), ..Roles::default() } } else { body.listing?.roles };
        Some(Collider {
            id,
            def: def.clone(),
            facing: body.facing.unwrap_or(def.facing),
            turned: spin.map_or(0.0, |spin| spin.turned),
            trajectory: motion
                .map_or(Trajectory::straight(body.at, body.at), |motion| motion.trajectory.clone()),
            alive: identity.life == Life::Alive,
            solid: roles.solid,
            senses: roles.sensor,
            shooter: flight.and_then(|flight| flight.shooter),
        })
    }
}
