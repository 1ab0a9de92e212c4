//! The movement step: solids first, then everything that they can stop.

use smallvec::SmallVec;

use super::{Body, Intent, Listing, Motion, extent};
use crate::base::{Rect, Shape, ThingId, Vec2, limits};
use crate::content::Traits;
use crate::physics::{Profile, Trajectory, Trip};
use crate::sim::world::{Def, Flight, Identity, Life, World};

/// A mover's slot reaches this many steps ahead, so that most ticks never touch the index.
const STEPS_AHEAD: f64 = 32.0;
const MOST_AHEAD: f64 = 2.5;
/// Solid actors crowd, and each searches the others' slots on every step. So theirs are short, with room to be jostled.
const STEPS_AHEAD_IN_A_CROWD: f64 = 4.0;
const ELBOW_ROOM: f64 = 0.04;

/// What one mover is about to do.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Step {
    pub id: ThingId,
    pub traits: Traits,
    pub shape: Shape,
    pub from: Vec2,
    pub by: Vec2,
    pub solid: bool,
    /// Whether any solid or tile may be in its way.
    pub is_near_solids: bool,
}

/// Gives a step's trip, and whether it ends inside a solid.
type Resolve = fn(&mut World, Step) -> (Trip, bool);

/// How one mover's movement ended, for its hooks.
pub(in crate::sim) struct Stop {
    pub id: ThingId,
    pub arrived: bool,
    pub blocked_by: SmallVec<[Option<ThingId>; 1]>,
}

impl World {
    /// `resolve` says how a step ends that may meet a solid or a wall.
    pub(in crate::sim) fn move_everything(&mut self, resolve: Resolve) -> Vec<Stop> {
        let mut stops = Vec::new();
        self.move_solids(resolve, &mut stops);
        for id in self.move_in_the_open() {
            stops.extend(self.move_one(id, resolve));
        }
        stops.sort_unstable_by_key(|stop| stop.id);
        stops
    }

    /// The actors there that a solid mover would shove, oldest first, each as standing still.
    pub(in crate::sim) fn shovable_within(&self, rect: Rect) -> Vec<Step> {
        let mut actors = Vec::new();
        let gives_way = |profile: &Profile| profile.roles.walks && !profile.roles.solid;
        self.space.index.having(gives_way, rect, |id| {
            let is_free = self.get::<Motion>(id).is_some_and(|motion| motion.intent != Intent::Carried);
            actors.extend(
                self.body_at(id).filter(|&(shape, at)| is_free && shape.bounds(at).meets(rect)).map(
                    |(shape, from)| Step {
                        id,
                        traits: self.traits(id),
                        shape,
                        from,
                        by: Vec2::ZERO,
                        solid: false,
                        is_near_solids: true,
                    },
                ),
            );
        });
        actors.sort_unstable_by_key(|actor| actor.id);
        actors
    }

    /// The steps that actors are about to take beside something pushable, oldest first.
    pub(in crate::sim) fn pushers(&mut self) -> Vec<Step> {
        let is_pushable = |profile: &Profile| profile.roles.pushable;
        if !self.space.index.has_any(is_pushable) {
            return Vec::new();
        }
        let mut steps = Vec::new();
        for &id in self.space.awake.iter().map(|(id, _)| id).chain(&self.space.awake_solids) {
            let Some((def, body, motion)) = self.things.parts::<(&Def, &Body, &Motion)>(id) else { continue };
            let walks = matches!(motion.intent, Intent::Along(_) | Intent::To(_));
            let Some(listing) = body.listing.filter(|listing| listing.roles.walks && walks) else { continue };
            let (shape, from, (by, _), solid) =
                (def.body, body.at, motion.next_step(body.at), listing.roles.solid);
            let (around, mut is_near) = (shape.bounds(from).grown(by.length()), false);
            if motion.near.solids.meets(around) || !motion.room.contains(around) {
                self.space.index.having(is_pushable, around, |_| is_near = true);
            }
            steps.extend(is_near.then_some(Step {
                id,
                traits: def.traits,
                shape,
                from,
                by,
                solid,
                is_near_solids: true,
            }));
        }
        steps.sort_unstable_by_key(|step| step.id);
        steps.dedup_by_key(|step| step.id);
        steps
    }

    /// One at a time, oldest first; but what is pushed goes ahead of whoever pushes it.
    fn move_solids(&mut self, resolve: Resolve, stops: &mut Vec<Stop>) {
        let mut due = std::mem::take(&mut self.space.awake_solids);
        due.retain(|&id| self.is_solid(id));
        due.iter().for_each(|&id| self.stand_still(id));
        let is_solid_actor = |profile: &Profile| profile.roles.solid && profile.roles.walks;
        let mut some_rest =
            due.iter().filter(|&&id| self.traits(id).walks).count() < self.space.index.count(is_solid_actor);
        let is_pushed = |&id: &ThingId| self.get::<Def>(id).is_some_and(|def| def.pushable);
        let mut pushed = Vec::from_iter(due.extract_if(.., is_pushed)).into_iter();
        while let Some(id) = pushed.next().or_else(|| due.pop_first()) {
            stops.extend(self.move_one(id, resolve));
            let Some((motion, def)) = self.things.parts::<(&Motion, &Def)>(id) else { continue };
            self.space.awake_solids.extend((!motion.is_idle()).then_some(id));
            some_rest |= motion.is_idle();
            if motion.trajectory.from == motion.trajectory.to {
                continue;
            }
            let swept = motion.trajectory.bounds(def.body);
            if !def.traits.collides {
                self.space.paths.disturb(swept);
                self.ground.stirred = true;
            }
            if some_rest && (motion.stuck || motion.intent == Intent::Carried) {
                // It may have moved into solids. Those whose turn is still to come answer in this tick.
                self.space.index.having(is_solid_actor, swept, |other| {
                    _ = if other > id { due.insert(other) } else { self.space.awake_solids.insert(other) }
                });
            }
            self.wake_within(swept, false);
        }
    }

    /// Moves those that have no solid near and stay within their slot, and gives the others.
    /// None of either sort can stop another, so their order does not matter.
    fn move_in_the_open(&mut self) -> Vec<ThingId> {
        let mut others = Vec::new();
        let (mut view, records) =
            self.things.view_by_id::<(&mut Motion, &mut Body, &Def, Option<&mut Flight>)>();
        self.space.awake.retain(|&(id, entity)| {
            let Some((motion, body, def, flight)) = view.get_mut(entity) else { return false };
            if body.listing.is_none_or(|listing| listing.roles.solid) || motion.is_idle() {
                motion.awake = false;
                return false;
            }
            let (step, arrives) = motion.next_step(body.at);
            let trajectory = Trajectory::straight(body.at, body.at + step);
            let swept = trajectory.bounds(extent(def));
            let simple = !arrives && motion.against.is_empty() && motion.leap.is_none();
            if !simple || motion.near.may_block(swept, &self.terrain) || !motion.room.contains(swept) {
                others.push(id);
                return true;
            }
            if let Some(flight) = flight {
                flight.advance((trajectory.to - trajectory.from).length(), false, false);
            }
            body.at = trajectory.to;
            if let Some(record) = records.get_mut(id) {
                record.at = trajectory.to;
            }
            motion.finish(trajectory);
            if motion.near.may_touch(swept) {
                self.space.moved.push(id);
            }
            true
        });
        others
    }

    fn move_one(&mut self, id: ThingId, resolve: Resolve) -> Option<Stop> {
        let (def, identity, body, motion) = self.things.parts::<(&Def, &Identity, &Body, &Motion)>(id)?;
        let (from, slot, traits, shape, extent) =
            (body.at, (body.listing?, motion.room), def.traits, def.body, extent(def));
        let (step, arrives) = motion.next_step(from);
        let step = back_within_world(from + step).map_or(step, |edge| edge - from);
        let stoppable = identity.life == Life::Alive
            && motion.intent != Intent::Carried
            && (slot.0.roles.solid || traits.collides);
        let exact_end = motion.exact_end(arrives);

        let (mut trip, mut stuck) = (Trip::unhindered(from, from + step), false);
        let swept = trip.trajectory.bounds(extent);
        self.make_room(id, slot, swept, step);
        let (solid, is_near_solids) =
            (slot.0.roles.solid, self.things.get_mut::<Motion>(id)?.near.may_block(swept, &self.terrain));
        if stoppable && (solid || is_near_solids) {
            (trip, stuck) = resolve(self, Step { id, traits, shape, from, by: step, solid, is_near_solids });
        }
        let (blocked, arrived) = (!trip.hits.is_empty(), arrives && trip.hits.is_empty());
        if let Some(end) = exact_end.filter(|&end| !blocked && (end - trip.trajectory.to).length() < 1e-6) {
            trip.trajectory.to = end;
        }

        let (body, motion, flight) =
            self.things.parts::<(&mut Body, &mut Motion, Option<&mut Flight>)>(id)?;
        let blocked_by: SmallVec<_> =
            trip.hits.iter().copied().filter(|hit| !motion.against.contains(hit)).collect();
        let (covered, slot, moved) =
            (trip.trajectory.bounds(extent), (body.listing?, motion.room), trip.trajectory.to - from);
        let end = trip.trajectory.to;
        body.at = end;
        motion.finish(trip.trajectory);
        motion.against = trip.hits;
        (motion.stuck, motion.restless) = (stuck, motion.restless || stuck || blocked);
        if arrived {
            motion.intent = Intent::Still;
        }
        let ends = flight.is_some_and(|flight| flight.advance(moved.length(), arrived, blocked));
        if motion.near.may_touch(covered) || !slot.1.contains(covered) {
            self.space.moved.push(id);
        }
        self.things.note_position(id, end);
        self.make_room(id, slot, covered, Vec2::ZERO);
        (arrived || ends || !blocked_by.is_empty()).then_some(Stop { id, arrived, blocked_by })
    }

    /// Gives it a new slot, with room ahead, unless its slot holds `needed`.
    fn make_room(&mut self, id: ThingId, (listing, room): (Listing, Rect), needed: Rect, step: Vec2) {
        if !room.contains(needed) {
            let crowds = listing.roles.solid && listing.roles.walks;
            let (steps, margin) =
                if crowds { (STEPS_AHEAD_IN_A_CROWD, ELBOW_ROOM) } else { (STEPS_AHEAD, 0.01) };
            let ahead = step * steps.min(MOST_AHEAD / step.length());
            let bounds =
                needed.union(Rect { min: needed.min + ahead, max: needed.max + ahead }).grown(margin);
            let world = Rect::centred(Vec2::ZERO, Vec2::splat(2.0 * limits::COORDINATE));
            // No room ahead at the world's edge, so that every step there is checked.
            self.fill_slot(id, Some((listing, if world.contains(bounds) { bounds } else { needed })));
        }
    }
}

/// The nearest point within the limit on coordinates, for one beyond it.
fn back_within_world(point: Vec2) -> Option<Vec2> {
    let clamp = |n: f64| n.clamp(-limits::COORDINATE, limits::COORDINATE);
    Some(Vec2::new(clamp(point.x), clamp(point.y))).filter(|&inside| inside != point)
}
