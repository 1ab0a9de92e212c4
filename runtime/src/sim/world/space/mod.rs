//! Where things are, and the index of that.

mod crowd;
mod listing;
mod motion;
mod routes;
mod sensing;
mod stepping;
mod turning;
mod walking;

use std::collections::BTreeSet;

use hecs::Entity;
use smallvec::SmallVec;

pub(super) use crowd::Spaced;
use listing::{Listing, Sought};
pub(in crate::sim) use motion::{Intent, Knock, Motion};
pub(crate) use routes::PathRequest;
pub(super) use routes::Route;
pub(in crate::sim) use sensing::Collider;
pub(in crate::sim) use stepping::{Step, Stop};
pub(super) use turning::{Spin, Turner};

use super::{ActionState, Def, Swap, World};
use crate::base::{Rect, Shape, ThingId, Ticks, Vec2};
use crate::content::ThingDef;
use crate::physics::{self, Blocker, Group, Paths, Profile, Relation, TOUCH, Trajectory};
use crate::save::current as stored;

#[derive(Default)]
pub(super) struct Space {
    index: physics::Space,
    sought: Sought,
    paths: Paths,
    /// The tick, whether it was over, and the revision of the ground, when `paths` began to count.
    counted_in: (Ticks, bool, u64),
    /// The movers that the next movement looks at.
    awake: Vec<(ThingId, Entity)>,
    awake_solids: BTreeSet<ThingId>,
    /// The movers that block sight.
    occluders: BTreeSet<ThingId>,
    /// Things whose contacts may have changed.
    disturbed: Vec<ThingId>,
    /// Those of which that is so only because they have moved.
    moved: Vec<ThingId>,
}

impl Space {
    pub fn index(&self) -> &physics::Space {
        &self.index
    }

    /// Has the next contact step look at it.
    pub fn disturb(&mut self, id: ThingId) {
        self.disturbed.push(id);
    }

    /// What can be seen through `rect` may have changed.
    fn notice_view(&mut self, rect: Rect) {
        self.index.having(|profile| profile.roles.looks, rect, |id| self.disturbed.push(id));
    }
}

#[derive(Default)]
pub(super) struct Body {
    /// The thing's `Record` has a copy.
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
    pub fn is_solid(&self, id: ThingId) -> bool {
        self.get::<Body>(id).and_then(|body| body.listing).is_some_and(|listing| listing.roles.solid)
    }

    pub fn set_solid(&mut self, id: ThingId, solid: bool) {
        if self.things.get_mut::<Body>(id).is_some_and(|body| body.solid.replace(solid) != Some(solid)) {
            self.relist(id);
        }
    }

    /// Has the movers around a tile that has changed look at it.
    pub(super) fn notice_tile(&mut self, tile: [i64; 2]) {
        let (bounds, mut ids) = (self.terrain.shape().bounds(self.terrain.centre(tile)), Vec::new());
        self.space.index.things(&[Group::Moving, Group::Projectile], bounds, |id| ids.push(id));
        self.space.paths.disturb(bounds);
        self.space.notice_view(bounds);
        self.ground.revision += 1;
        for id in ids {
            self.edit_motion(id, |motion| motion.near.add(Relation::TILE, bounds));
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
            if let Some(motion) = motion {
                motion.awake = false;
            }
        }
    }

    fn stand_still(&mut self, id: ThingId) {
        if let Some((motion, body)) = self.things.parts::<(&mut Motion, &Body)>(id) {
            motion.trajectory = Trajectory::straight(body.at, body.at);
        }
    }

    fn set_position(&mut self, id: ThingId, at: Vec2) {
        if let Some(body) = self.things.get_mut::<Body>(id) {
            body.at = at;
        }
        self.things.note_position(id, at);
    }

    /// Takes a mover to where it was at `time` in this tick, from 0 to 1. Its slot holds all of that.
    pub(in crate::sim) fn retrace(&mut self, id: ThingId, time: f64) -> Option<Vec2> {
        let motion = self.things.get_mut::<Motion>(id)?;
        let at = motion.trajectory.at(time);
        self.set_position(id, at);
        Some(at)
    }

    /// The solids that may meet `rect`, oldest first, with this tick's movement.
    pub(in crate::sim) fn solids_within(&self, rect: Rect, except: ThingId) -> Vec<Blocker> {
        self.blockers(|profile| profile.roles.solid, rect, Some(except))
    }

    /// Those that do meet it, where they stand now.
    pub(in crate::sim) fn standing_within(&mut self, rect: Rect, except: ThingId) -> Vec<Blocker> {
        let mut ids = SmallVec::<[ThingId; 32]>::new();
        self.space.index.having(|profile| profile.roles.solid, rect, |id| ids.push(id));
        let (view, records) = self.things.view_by_id::<&Def>();
        let blocker = |id| {
            let (def, from) = records.get(id).and_then(|it| Some((view.get(it.entity)?, it.at)))?;
            Some(Blocker { id: Some(id), shape: def.body, from, step: Vec2::ZERO, walks: def.traits.walks })
        };
        // Without a branch on each, which in a crowd would mostly be guessed wrong.
        let mut kept = 0;
        for nth in 0..ids.len() {
            let id = ids[nth];
            ids[kept] = id;
            kept += usize::from(
                blocker(id).is_some_and(|it| it.shape.bounds(it.from).meets(rect) & (id != except)),
            );
        }
        ids[..kept].sort_unstable();
        let mut solids = Vec::with_capacity(kept);
        solids.extend(ids[..kept].iter().copied().filter_map(blocker));
        solids
    }

    /// The solids other than actors that may meet it, where they stand now.
    pub(in crate::sim) fn fixtures_within(&self, rect: Rect) -> Vec<Blocker> {
        let solids = self.blockers(|profile| profile.roles.solid && !profile.roles.walks, rect, None);
        solids.into_iter().map(Blocker::at_rest).collect()
    }

    fn blockers(&self, has: impl Fn(&Profile) -> bool, rect: Rect, except: Option<ThingId>) -> Vec<Blocker> {
        let mut solids = Vec::new();
        self.space.index.having(has, rect, |id| {
            let Some(thing) = self.things.all_of(id).filter(|_| Some(id) != except) else { return };
            let Some((def, body)) = thing.get::<&Def>().zip(thing.get::<&Body>()) else { return };
            let from = thing.get::<&Motion>().map_or(body.at, |motion| motion.trajectory.from);
            let (shape, walks) = (def.body, def.traits.walks);
            solids.push(Blocker { id: Some(id), shape, from, step: body.at - from, walks });
        });
        solids.sort_unstable_by_key(|solid| solid.id);
        solids
    }

    /// Sets it down somewhere without a path.
    pub(in crate::sim) fn put(&mut self, id: ThingId, at: Vec2) {
        self.fill_slot(id, None);
        if self.things.entity(id).is_some() {
            self.set_position(id, at);
            self.index_body(id);
            self.reroute(id);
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
    pub fn live_position(&self, id: ThingId) -> Option<Vec2> {
        self.get::<Body>(id).and_then(|body| body.listing.map(|_| body.at))
    }

    /// Its body and where it is.
    pub fn body_at(&self, id: ThingId) -> Option<(Shape, Vec2)> {
        Some((self.get::<Def>(id)?.body, self.get::<Body>(id)?.at))
    }
}

impl Swap<'_> {
    /// Stands it somewhere else, with no more ado.
    pub fn relocate(&mut self, id: ThingId, at: Vec2) {
        self.0.set_position(id, at);
    }

    /// Moves all that lives on the map, and wherever it is going, along with the map.
    pub fn shift(&mut self, by: Vec2) {
        for id in self.0.things.ids() {
            if let Some(at) = self.0.position(id) {
                self.0.set_position(id, at + by);
            }
        }
        for motion in self.0.things.query::<&mut Motion>() {
            motion.leap = motion.leap.map(|to| to + by);
            if let Intent::To(to) = &mut motion.intent {
                *to += by;
            }
        }
        self.0.things.query::<&mut Route>().into_iter().for_each(|route| route.shift(by));
        self.0
            .things
            .query::<&mut ActionState>()
            .into_iter()
            .flat_map(|doer| &mut doer.aim)
            .for_each(|aim| *aim += by);
        self.0.removed.shift(by);
        self.0.timers.shift(by);
        self.0.popups.iter_mut().for_each(|popup| popup.from += by);
        self.0.ground.shift([by.x, by.y].map(|n| (n / self.0.terrain.tile_size).round() as i64));
    }
}
