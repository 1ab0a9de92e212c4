//! Which things may have met or parted this tick.

use super::{Body, Motion, Spin, covered};
use crate::base::ThingId;
use crate::physics::{Roles, Trajectory};
use crate::sim::world::{Def, Flight, Identity, Key, Life, World};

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
    pub(in crate::sim) fn pairs_to_examine(&mut self) -> Vec<Key> {
        self.notice_moving_screens();
        let mut disturbed = std::mem::take(&mut self.space.disturbed);
        disturbed.sort_unstable();
        disturbed.dedup();
        let mut pairs = Vec::new();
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
        for id in Vec::from_iter(self.space.screens.iter().copied()) {
            let Some((motion, def)) = self.things.parts::<(&Motion, &Def)>(id) else { continue };
            if motion.trajectory.from != motion.trajectory.to {
                self.space.notice_view(motion.trajectory.bounds(def.body));
            }
        }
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
