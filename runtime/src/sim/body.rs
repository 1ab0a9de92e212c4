//! Where a thing is, and its entry in the index of space.

use serde::{Deserialize, Serialize};

use super::Sim;
use super::movement::Motion;
use super::things::{Def, Identity, Life};
use crate::base::{Rect, Shape, ThingId, Vec2};
use crate::content::{Kind, ThingDef};
use crate::physics::{Group, Roles, Slot, TOUCH};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Body {
    pub at: Vec2,
    /// What a script set, which outlasts a reload.
    pub facing: Option<f64>,
    pub solid: Option<bool>,
    /// How the index of space lists it; not at all once it is removed.
    #[serde(skip)]
    pub listing: Option<Listing>,
}

/// A [`Slot`] without its bounds. Those of a fixed thing follow from where it stands, and a mover's are its `room`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Listing {
    pub group: Group,
    pub roles: Roles,
}

impl Listing {
    pub fn within(self, bounds: Rect) -> Slot {
        Slot { bounds, group: self.group, roles: self.roles }
    }
}

/// A box round a thing's body and zone, and whatever touches them.
pub(super) fn extent(def: &ThingDef) -> Shape {
    let (body, zone) = (def.body.size(), def.sensor().size());
    Shape::Box(Vec2::new(body.x.max(zone.x), body.y.max(zone.y)) + Vec2::splat(2.0 * TOUCH))
}

/// All that its body and zone have covered in this tick.
pub(super) fn covered(def: &ThingDef, body: &Body, motion: Option<&Motion>) -> Rect {
    motion.map_or_else(|| extent(def).bounds(body.at), |motion| motion.path.bounds(extent(def)))
}

impl Sim {
    /// Degrees clockwise from right.
    pub fn facing(&self, id: ThingId) -> f64 {
        let set = self.things.get::<Body>(id).and_then(|body| body.facing);
        set.or_else(|| Some(self.things.get::<Def>(id)?.facing)).unwrap_or(0.0)
    }

    pub fn set_facing(&mut self, id: ThingId, degrees: f64) {
        if let Some((body, motion)) = self.things.parts::<(&mut Body, Option<&mut Motion>)>(id) {
            body.facing = Some(degrees.rem_euclid(360.0));
            motion.into_iter().for_each(|motion| motion.leftward = None);
            self.refresh_holds_of(id);
        }
    }

    pub fn is_solid(&self, id: ThingId) -> bool {
        self.things.get::<Body>(id).and_then(|body| body.listing).is_some_and(|listing| listing.roles.solid)
    }

    pub fn set_solid(&mut self, id: ThingId, solid: bool) {
        if self.things.get_mut::<Body>(id).is_some_and(|body| body.solid.replace(solid) != Some(solid)) {
            self.place_in_space(id);
        }
    }

    /// Brings its entry up to date after anything but movement, and has its surroundings look again.
    pub(super) fn place_in_space(&mut self, id: ThingId) {
        let Some((def, identity, body, motion)) =
            self.things.parts::<(&Def, &Identity, &Body, Option<&Motion>)>(id)
        else {
            return;
        };
        let alive = identity.life == Life::Alive;
        let slot = (identity.life != Life::Removed).then(|| Slot {
            bounds: covered(def, body, motion),
            group: match (def.kind, motion) {
                (_, None) => Group::Fixed,
                (Kind::Projectile, _) => Group::Projectile,
                _ => Group::Moving,
            },
            roles: Roles { solid: alive && body.solid.unwrap_or(def.solid), sensor: alive && def.senses() },
        });
        self.fill_slot(id, slot);
        let Some(slot) = slot else { return };
        self.index.disturbed.push(id);
        self.wake(id);
        if slot.roles.solid {
            self.wake_within(slot.bounds);
        }
    }

    /// Swaps its entry for another, and tells the movers whose slots it reaches into.
    pub(super) fn fill_slot(&mut self, id: ThingId, slot: Option<Slot>) {
        let Some((def, body, motion)) = self.things.parts::<(&Def, &mut Body, Option<&mut Motion>)>(id)
        else {
            return;
        };
        let listing = slot.map(|Slot { group, roles, .. }| Listing { group, roles });
        if let Some(old) = std::mem::replace(&mut body.listing, listing) {
            let room = motion.as_ref().filter(|_| old.group != Group::Fixed).map(|motion| motion.room);
            self.index.space.remove(id, old.within(room.unwrap_or_else(|| extent(def).bounds(body.at))));
        }
        let Some(slot) = slot else { return };
        if let Some(motion) = motion {
            (motion.room, motion.near) = (slot.bounds, self.index.space.survey(slot));
            motion.near.solids = motion.near.solids.union(self.index.terrain.survey(slot.bounds));
        }
        let passes_shots = slot.group == Group::Projectile && !slot.roles.solid;
        let met = if passes_shots { &[Group::Moving] } else { Group::MOVERS };
        let tell = |other| {
            if let Some(motion) = self.things.get_mut::<Motion>(other) {
                motion.near.add(slot.roles, slot.bounds);
            }
        };
        // One that neither blocks nor senses matters only to those that sense.
        if slot.roles == Roles::default() {
            self.index.space.sensors(met, slot.bounds, tell);
        } else {
            self.index.space.things(met, slot.bounds, tell);
        }
        self.index.space.insert(id, slot);
    }

    /// Sets it down somewhere without a path.
    pub(super) fn put(&mut self, id: ThingId, at: Vec2) {
        self.fill_slot(id, None);
        if let Some(body) = self.things.get_mut::<Body>(id) {
            body.at = at;
            self.stand_still(id);
            self.place_in_space(id);
        }
    }

    /// The things in the world that may meet `rect`, oldest first.
    pub fn ids_near(&self, rect: Rect) -> Vec<ThingId> {
        let mut ids = Vec::new();
        self.index.space.things(Group::ALL, rect, |id| ids.push(id));
        ids.sort_unstable();
        ids
    }

    /// Where it is, unless it has been removed.
    pub fn whereabouts(&self, id: ThingId) -> Option<Vec2> {
        self.things.get::<Body>(id).and_then(|body| body.listing.map(|_| body.at))
    }

    /// Its body and where it is.
    pub fn outline(&self, id: ThingId) -> Option<(Shape, Vec2)> {
        Some((self.things.get::<Def>(id)?.body, self.things.get::<Body>(id)?.at))
    }
}
