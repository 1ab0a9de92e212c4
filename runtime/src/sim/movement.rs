//! The movement step: solids first, then everything that they can stop.

use std::collections::BTreeSet;

use hecs::Entity;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::body::{Body, extent};
use super::projectile::Flight;
use super::steering::{Intent, Knock};
use super::things::{Def, Identity, Life};
use super::{Arguments, Owner, Sim};
use crate::base::{Rect, Shape, ThingId, Vec2, limits};
use crate::content::{Hook, Kind};
use crate::physics::{self, Barrier, Blocker, Group, Near, Pair, Path, Slot, Trip, Walls};

/// A mover's slot reaches this many steps ahead, so that most ticks never touch the index.
const STEPS_AHEAD: f64 = 32.0;
const MOST_AHEAD: f64 = 2.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Motion {
    pub intent: Intent,
    /// Where `move_to` or the host puts it next.
    pub leap: Option<Vec2>,
    pub knock: Option<Knock>,
    /// Units a second, in the last movement.
    pub velocity: Vec2,
    /// Whether it last walked left, once it has walked sideways.
    pub leftward: Option<bool>,
    /// What it was up against in the last movement; `None` is the map.
    pub against: SmallVec<[Option<ThingId>; 1]>,
    /// Its stats, kept here for the movement loop.
    #[serde(skip)]
    pub speed: f64,
    #[serde(skip)]
    pub drift: Vec2,
    /// This tick's movement; a point while it rests.
    #[serde(skip)]
    pub path: Path,
    /// The bounds of its slot, and what reaches into them.
    #[serde(skip)]
    pub room: Rect,
    #[serde(skip)]
    pub near: Near,
    /// It is among `Movers::awake`.
    #[serde(skip)]
    pub awake: bool,
    /// Something has happened to it since a movement last found it at rest.
    #[serde(skip)]
    pub restless: bool,
}

/// The movers that the next movement looks at.
#[derive(Default)]
pub(super) struct Movers {
    awake: Vec<(ThingId, Entity)>,
    solid: BTreeSet<ThingId>,
}

/// How one mover's movement ended, for its hooks.
pub(super) struct Stop {
    pub id: ThingId,
    arrived: bool,
    blocked_by: SmallVec<[Option<ThingId>; 1]>,
}

impl Sim {
    /// Has the next movement look at it.
    pub(super) fn wake(&mut self, id: ThingId) {
        let Some(entity) = self.things.entity(id) else { return };
        let Some((motion, body)) = self.things.parts::<(&mut Motion, &Body)>(id) else { return };
        motion.restless = true;
        if body.listing.is_some_and(|listing| listing.roles.solid) {
            self.index.movers.solid.insert(id);
        } else if !std::mem::replace(&mut motion.awake, true) {
            self.index.movers.awake.push((id, entity));
        }
    }

    pub(super) fn wake_within(&mut self, rect: Rect) {
        let mut ids = Vec::new();
        self.index.space.things(Group::MOVERS, rect, |id| ids.push(id));
        ids.into_iter().for_each(|id| self.wake(id));
    }

    pub(super) fn move_everything(&mut self) -> Vec<Stop> {
        let mut stops = Vec::new();
        self.move_solids(&mut stops);
        for id in self.move_in_the_open() {
            stops.extend(self.move_one(id));
        }
        stops.sort_unstable_by_key(|stop| stop.id);
        stops
    }

    /// Oldest first, and each meets the others where they stand at that moment.
    fn move_solids(&mut self, stops: &mut Vec<Stop>) {
        let mut solids = std::mem::take(&mut self.index.movers.solid);
        solids.retain(|&id| self.is_solid(id));
        solids.iter().for_each(|&id| self.stand_still(id));
        let mut paths = Vec::new();
        for id in solids {
            stops.extend(self.move_one(id));
            paths.extend(self.things.get_mut::<Motion>(id).map(|motion| (id, motion.path.clone())));
            self.stand_still(id);
        }
        for (id, path) in paths {
            let Some((motion, def)) = self.things.parts::<(&mut Motion, &Def)>(id) else { continue };
            let swept = (path.from != path.to).then(|| path.bounds(def.body));
            self.index.movers.solid.extend((!motion.is_idle()).then_some(id));
            motion.path = path;
            swept.into_iter().for_each(|swept| self.wake_within(swept));
        }
    }

    pub(super) fn stand_still(&mut self, id: ThingId) {
        if let Some((motion, body)) = self.things.parts::<(&mut Motion, &Body)>(id) {
            motion.path = Path::straight(body.at, body.at);
        }
    }

    /// Moves those that have no solid near and stay within their slot, and gives the others.
    /// None of either sort can stop another, so their order does not matter.
    fn move_in_the_open(&mut self) -> Vec<ThingId> {
        let mut others = Vec::new();
        let mut view = self.things.world.view_mut::<(&mut Motion, &mut Body, &Def, Option<&mut Flight>)>();
        self.index.movers.awake.retain(|&(id, entity)| {
            let Some((motion, body, def, flight)) = view.get_mut(entity) else { return false };
            let Some(listing) = body.listing.filter(|listing| !listing.roles.solid && !motion.is_idle())
            else {
                motion.awake = false;
                return false;
            };
            let (step, arrives) = motion.next_step(body.at);
            let path = Path::straight(body.at, body.at + step);
            let swept = path.bounds(extent(def));
            let simple = !arrives && motion.against.is_empty() && motion.leap.is_none();
            if !simple || motion.near.solids.meets(swept) || !motion.room.contains(swept) {
                others.push(id);
                return true;
            }
            flight
                .into_iter()
                .for_each(|flight| _ = flight.advance((path.to - path.from).length(), false, false));
            body.at = path.to;
            motion.finish(path);
            if motion.near.may_touch(listing.roles, swept) {
                self.index.disturbed.push(id);
            }
            true
        });
        others
    }

    fn move_one(&mut self, id: ThingId) -> Option<Stop> {
        let (def, identity, body, motion) = self.things.parts::<(&Def, &Identity, &Body, &Motion)>(id)?;
        let (from, slot, kind, shape, extent) =
            (body.at, body.listing?.within(motion.room), def.kind, def.body, extent(def));
        let (step, arrives) = motion.next_step(from);
        let step = back_within_world(from + step).map_or(step, |edge| edge - from);
        let stoppable = identity.life == Life::Alive
            && motion.intent != Intent::Carried
            && (slot.roles.solid || matches!(kind, Kind::Actor | Kind::Projectile));
        let exact_end = motion.exact_end(arrives);

        let (mut trip, mut stuck) = (Trip::unhindered(from, from + step), false);
        let swept = trip.path.bounds(extent);
        self.make_room(id, slot, swept, step);
        if stoppable && self.things.get_mut::<Motion>(id)?.near.solids.meets(swept) {
            (trip, stuck) = self.travel(id, kind, shape, from, step);
        }
        let (blocked, arrived) = (!trip.hits.is_empty(), arrives && trip.hits.is_empty());
        if let Some(end) = exact_end.filter(|&end| !blocked && (end - trip.path.to).length() < 1e-6) {
            trip.path.to = end;
        }

        let (body, motion, flight) =
            self.things.parts::<(&mut Body, &mut Motion, Option<&mut Flight>)>(id)?;
        let blocked_by: SmallVec<_> =
            trip.hits.iter().copied().filter(|hit| !motion.against.contains(hit)).collect();
        let (covered, slot, moved) =
            (trip.path.bounds(extent), body.listing?.within(motion.room), trip.path.to - from);
        body.at = trip.path.to;
        motion.finish(trip.path);
        motion.against = trip.hits;
        motion.restless |= stuck || blocked;
        if arrived {
            motion.intent = Intent::Still;
        }
        let ends = flight.is_some_and(|flight| flight.advance(moved.length(), arrived, blocked));
        if motion.near.may_touch(slot.roles, covered) || !slot.bounds.contains(covered) {
            self.index.disturbed.push(id);
        }
        self.make_room(id, slot, covered, Vec2::ZERO);
        (arrived || ends || !blocked_by.is_empty()).then_some(Stop { id, arrived, blocked_by })
    }

    /// Gives it a new slot, with room ahead, unless its slot holds `needed`.
    fn make_room(&mut self, id: ThingId, slot: Slot, needed: Rect, step: Vec2) {
        if !slot.bounds.contains(needed) {
            let ahead = step * STEPS_AHEAD.min(MOST_AHEAD / step.length());
            let bounds = needed.union(Rect { min: needed.min + ahead, max: needed.max + ahead }).grown(0.01);
            let world = Rect::centred(Vec2::ZERO, Vec2::splat(2.0 * limits::COORDINATE));
            // No room ahead at the world's edge, so that every step there is checked.
            self.fill_slot(
                id,
                Some(Slot { bounds: if world.contains(bounds) { bounds } else { needed }, ..slot }),
            );
        }
    }

    /// Its trip among solids and tiles, and whether it is left inside one.
    fn travel(&mut self, id: ThingId, kind: Kind, shape: Shape, from: Vec2, step: Vec2) -> (Trip, bool) {
        let around = match kind {
            Kind::Projectile => Path::straight(from, from + step).bounds(shape),
            // A slide can take it anywhere within the length of its step.
            _ => shape.bounds(from).grown(step.length()),
        };
        let mut solids = self.solids_within(around, id);
        let shove = solids.iter().map(|solid| solid.step.length()).fold(0.0, f64::max);
        if shove > 0.0 {
            solids = self.solids_within(around.grown(shove), id);
        }
        if kind == Kind::Projectile {
            solids.retain(|solid| solid.id.and_then(|id| self.kind(id)) != Some(Kind::Projectile));
        }
        let barrier = if kind == Kind::Actor { Barrier::WallsAndWater } else { Barrier::Walls };
        let terrain = &self.index.terrain;
        let mut walls = Walls { terrain, barrier, after: 0.0 };
        if let Some(flight) = self.things.get_mut::<Flight>(id) {
            solids.retain(|solid| !solid.id.is_some_and(|id| flight.passes.contains(&id)));
            walls.after = flight.wall_left_after(terrain, from, step);
        }
        let mut trip = physics::travel(shape, from, step, &solids, walls, kind != Kind::Projectile);
        let to = trip.path.to;
        if shove > 0.0 {
            // One shove after another can take it among solids that were out of its reach.
            solids = self.solids_within(shape.bounds(to), id);
        }
        let inside = |solid: &Blocker| Pair::new(shape, solid.shape).overlaps(to - solid.from - solid.step);
        if kind != Kind::Actor || (!solids.iter().any(inside) && terrain.admits(shape, to)) {
            return (trip, false);
        }
        let standing = |at: Vec2| {
            let solids = self.solids_within(shape.bounds(at), id).into_iter();
            solids.map(|solid| Blocker { from: solid.from + solid.step, ..solid }).collect()
        };
        let free = physics::nearest_free(shape, to, terrain, standing);
        trip.path.to = free.unwrap_or(to);
        (trip, free.is_none())
    }

    /// The solids that may meet `rect`, oldest first, with this tick's movement.
    pub(super) fn solids_within(&self, rect: Rect, except: ThingId) -> Vec<Blocker> {
        let mut solids = Vec::new();
        self.index.space.solids(rect, |id| {
            let Some((shape, at)) = self.outline(id).filter(|_| id != except) else { return };
            let from = self.things.get::<Motion>(id).map_or(at, |motion| motion.path.from);
            solids.push(Blocker { id: Some(id), shape, from, step: at - from });
        });
        solids.sort_unstable_by_key(|solid| solid.id);
        solids
    }

    pub(super) fn tell_movers(&mut self, stops: &[Stop]) {
        for stop in stops {
            for &by in &stop.blocked_by {
                if self.is_alive(stop.id) {
                    self.call(Owner::Thing(stop.id), Hook::OnBlocked, Arguments::Thing(by));
                }
            }
            if stop.arrived && self.is_alive(stop.id) {
                self.call(Owner::Thing(stop.id), Hook::OnArrive, Arguments::None);
            }
        }
    }
}

/// The nearest point within the limit on coordinates, for one beyond it.
fn back_within_world(point: Vec2) -> Option<Vec2> {
    let clamp = |n: f64| n.clamp(-limits::COORDINATE, limits::COORDINATE);
    Some(Vec2::new(clamp(point.x), clamp(point.y))).filter(|&inside| inside != point)
}
