//! Where things are, and the index of that.

mod motion;
mod sensing;
mod stepping;

use std::collections::BTreeSet;

use hecs::Entity;

pub(in crate::sim) use motion::{Intent, Knock, Motion};
pub(in crate::sim) use sensing::Collider;
pub(in crate::sim) use stepping::{Step, Stop};

use super::{Def, Identity, Life, World};
use crate::base::{Rect, Shape, ThingId, Vec2};
use crate::content::ThingDef;
use crate::physics::{self, Blocker, Group, Roles, Slot, TOUCH, Trajectory};
use crate::save::current as stored;

#[derive(Default)]
pub(super) struct Space {
    index: physics::Space,
    /// The movers that the next movement looks at.
    awake: Vec<(ThingId, Entity)>,
    awake_solids: BTreeSet<ThingId>,
    /// Things whose contacts may have changed.
    disturbed: Vec<ThingId>,
}

impl Space {
    pub fn index(&self) -> &physics::Space {
        &self.index
    }

    /// Has the next contact step look at it.
    pub fn disturb(&mut self, id: ThingId) {
        self.disturbed.push(id);
    }
}

#[derive(Default)]
pub(super) struct Body {
    at: Vec2,
    /// What a script set, which outlasts a reload.
    facing: Option<f64>,
    solid: Option<bool>,
    /// How the index lists it; not at all once it is removed.
    listing: Option<Listing>,
}

stored_as!(Body => stored::Body { at, facing, solid; listing });

impl Body {
    pub fn new(at: Vec2) -> Self {
        Self { at, ..Self::default() }
    }

    pub fn at(&self) -> Vec2 {
        self.at
    }
}

/// A [`Slot`] without its bounds. Those of a fixed thing follow from where it stands, and a mover's are its `room`.
#[derive(Clone, Copy, Debug)]
struct Listing {
    group: Group,
    roles: Roles,
}

impl Listing {
    fn within(self, bounds: Rect) -> Slot {
        Slot { bounds, group: self.group, roles: self.roles }
    }
}

/// A box round a thing's body and zone, and whatever touches them.
pub(in crate::sim) fn extent(def: &ThingDef) -> Shape {
    let (body, zone) = (def.body.size(), def.sensor().size());
    Shape::Box(Vec2::new(body.x.max(zone.x), body.y.max(zone.y)) + Vec2::splat(2.0 * TOUCH))
}

/// All that its body and zone have covered in this tick.
fn covered(def: &ThingDef, body: &Body, motion: Option<&Motion>) -> Rect {
    motion.map_or_else(|| extent(def).bounds(body.at), |motion| motion.trajectory.bounds(extent(def)))
}

impl World {
    /// Degrees clockwise from right.
    pub fn facing(&self, id: ThingId) -> f64 {
        let set = self.get::<Body>(id).and_then(|body| body.facing);
        set.or_else(|| Some(self.get::<Def>(id)?.facing)).unwrap_or(0.0)
    }

    pub(in crate::sim) fn set_facing(&mut self, id: ThingId, degrees: f64) {
        self.things.get_mut::<Body>(id).into_iter().for_each(|body| body.facing = Some(degrees));
    }

    pub fn is_solid(&self, id: ThingId) -> bool {
        self.get::<Body>(id).and_then(|body| body.listing).is_some_and(|listing| listing.roles.solid)
    }

    pub fn set_solid(&mut self, id: ThingId, solid: bool) {
        if self.things.get_mut::<Body>(id).is_some_and(|body| body.solid.replace(solid) != Some(solid)) {
            self.relist(id);
        }
    }

    /// Brings its entry up to date after anything but movement, and has its surroundings look again.
    pub(super) fn relist(&mut self, id: ThingId) {
        let Some((def, identity, body, motion)) =
            self.things.parts::<(&Def, &Identity, &Body, Option<&Motion>)>(id)
        else {
            return;
        };
        let alive = identity.life == Life::Alive;
        let slot = (identity.life != Life::Removed && !def.traits.surface).then(|| Slot {
            bounds: covered(def, body, motion),
            group: match motion {
                None => Group::Fixed,
                Some(_) if def.traits.flies => Group::Projectile,
                Some(_) => Group::Moving,
            },
            roles: Roles { solid: alive && body.solid.unwrap_or(def.solid), sensor: alive && def.senses() },
        });
        self.fill_slot(id, slot);
        let Some(slot) = slot else { return };
        self.space.disturbed.push(id);
        self.wake(id);
        if slot.roles.solid {
            self.wake_within(slot.bounds);
        }
    }

    /// Swaps its entry for another, and tells the movers whose slots it reaches into.
    fn fill_slot(&mut self, id: ThingId, slot: Option<Slot>) {
        let Some((def, body, motion)) = self.things.parts::<(&Def, &mut Body, Option<&mut Motion>)>(id)
        else {
            return;
        };
        let listing = slot.map(|Slot { group, roles, .. }| Listing { group, roles });
        if let Some(old) = std::mem::replace(&mut body.listing, listing) {
            let room = motion.as_ref().filter(|_| old.group != Group::Fixed).map(|motion| motion.room);
            self.space.index.remove(id, old.within(room.unwrap_or_else(|| extent(def).bounds(body.at))));
        }
        let Some(slot) = slot else { return };
        if let Some(motion) = motion {
            (motion.room, motion.near) = (slot.bounds, self.space.index.survey(slot));
            motion.near.solids = motion.near.solids.union(self.terrain.survey(slot.bounds));
            motion.near.sensors = motion.near.sensors.union(self.terrain.survey_surfaces(slot.bounds));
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
            self.space.index.sensors(met, slot.bounds, tell);
        } else {
            self.space.index.things(met, slot.bounds, tell);
        }
        self.space.index.insert(id, slot);
    }

    /// Has the movers around a tile that has changed look at it.
    pub(super) fn notice_tile(&mut self, tile: [i64; 2]) {
        let (bounds, mut ids) = (self.terrain.shape().bounds(self.terrain.centre(tile)), Vec::new());
        self.space.index.things(Group::MOVERS, bounds, |id| ids.push(id));
        for id in ids {
            self.edit_motion(id, |motion| motion.near.add(Roles { solid: true, sensor: true }, bounds));
            self.space.disturb(id);
        }
    }

    /// A mover's movement in this tick.
    pub(super) fn trajectory(&self, id: ThingId) -> Option<Trajectory> {
        self.get::<Motion>(id).map(|motion| motion.trajectory.clone())
    }

    pub(super) fn index_body(&mut self, id: ThingId) {
        self.stand_still(id);
        self.relist(id);
    }

    pub(super) fn clear_space(&mut self) {
        self.space = Space::default();
        for (body, motion) in self.things.query::<(&mut Body, Option<&mut Motion>)>() {
            body.listing = None;
            motion.into_iter().for_each(|motion| motion.awake = false);
        }
    }

    fn stand_still(&mut self, id: ThingId) {
        if let Some((motion, body)) = self.things.parts::<(&mut Motion, &Body)>(id) {
            motion.trajectory = Trajectory::straight(body.at, body.at);
        }
    }

    /// Takes a mover to where it was at `time` in this tick, from 0 to 1. Its slot holds all of that.
    pub(in crate::sim) fn retrace(&mut self, id: ThingId, time: f64) -> Option<Vec2> {
        let (body, motion) = self.things.parts::<(&mut Body, &Motion)>(id)?;
        body.at = motion.trajectory.at(time);
        Some(body.at)
    }

    /// The solids that may meet `rect`, oldest first, with this tick's movement.
    pub(in crate::sim) fn solids_within(&self, rect: Rect, except: ThingId) -> Vec<Blocker> {
        let mut solids = Vec::new();
        self.space.index.solids(rect, |id| {
            let Some((shape, at)) = self.outline(id).filter(|_| id != except) else { return };
            let from = self.get::<Motion>(id).map_or(at, |motion| motion.trajectory.from);
            solids.push(Blocker { id: Some(id), shape, from, step: at - from });
        });
        solids.sort_unstable_by_key(|solid| solid.id);
        solids
    }

    /// Sets it down somewhere without a path.
    pub(in crate::sim) fn put(&mut self, id: ThingId, at: Vec2) {
        self.fill_slot(id, None);
        if let Some(body) = self.things.get_mut::<Body>(id) {
            body.at = at;
            self.index_body(id);
        }
    }

    /// The things in the world that may meet `rect`, oldest first.
    pub fn ids_near(&self, rect: Rect) -> Vec<ThingId> {
        let mut ids = Vec::new();
        self.space.index.things(Group::ALL, rect, |id| ids.push(id));
        ids.sort_unstable();
        ids
    }

    /// Where it is, unless it has been removed.
    pub fn whereabouts(&self, id: ThingId) -> Option<Vec2> {
        self.get::<Body>(id).and_then(|body| body.listing.map(|_| body.at))
    }

    /// Its body and where it is.
    pub fn outline(&self, id: ThingId) -> Option<(Shape, Vec2)> {
        Some((self.get::<Def>(id)?.body, self.get::<Body>(id)?.at))
    }
}
