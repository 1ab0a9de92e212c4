//! Before each movement: every walker on a route takes its bearings, and some plan afresh.

use rustc_hash::{FxHashMap, FxHashSet};

use super::routes::{Plan, Route};
use super::{Body, Intent, Motion};
use crate::base::time::RATE;
use crate::base::{Shape, ThingId, Ticks, Vec2};
use crate::physics::Goal;
use crate::sim::world::{Def, Identity, World};
use crate::vocabulary::Spot;

/// The cells that one tick's searches may look at. The search that passes it is finished, and the rest wait.
const EFFORT_A_TICK: u64 = 100_000;
/// So many whose plans are merely out of date plan in one tick, or else a second's share of all.
const PLANS_A_TICK: usize = 64;
/// How often a walker checks that its next leg is open, and how often at a wall or a crowded corner.
const LOOKS_EVERY: [u64; 2] = [32, 4];
/// How often walkers take note of solids that keep moving.
const STIRS_EVERY: Ticks = 15;
/// How long a plan that goes round things by their tags is trusted, and one that has failed for a goal on the move.
const TRUSTED_FOR: Ticks = 30;

/// A goal as it is in this tick.
#[derive(Clone, Copy)]
struct Mark {
    at: Vec2,
    /// How far it went in the last tick.
    stride: f64,
    body: Option<Shape>,
}

/// The most pressing first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Plan,
    FresherPlan,
    Look,
}

type Parts<'a> = (&'a mut Route, &'a mut Motion, &'a Body, &'a Def);

impl World {
    /// Sets every walker's next step, and gives those whose routes have ended for want of a way, oldest first.
    pub(in crate::sim) fn lead_walkers(&mut self) -> Vec<ThingId> {
        if self.tick.is_multiple_of(STIRS_EVERY) && std::mem::take(&mut self.ground.stirred) {
            self.ground.revision += 1;
        }
        let marks = self.marks();
        let (now, mut walkers) = ((self.tick, self.ground.revision), 0);
        let (mut needs, mut ended, mut roused) = (Vec::new(), Vec::new(), Vec::new());
        for (Identity { id, .. }, (route, motion, body, def)) in self.things.query::<(&Identity, Parts)>() {
            let Some(mark) = mark_of(route, &marks).filter(|_| route.request.follow || !route.plan.lost)
            else {
                ended.push(*id);
                continue;
            };
            walkers += 1;
            roused.extend(steer((route, motion, body, def), mark).then_some(*id));
            needs.extend(
                need((route, motion, body, def), *id, mark, now).map(|need| (need, route.plan.made, *id)),
            );
        }
        needs.sort_unstable();

        self.space.paths.effort = 0;
        let (mut fresher, mut searched) = (PLANS_A_TICK.max(walkers / RATE as usize), FxHashSet::default());
        for (mut need, _, id) in needs {
            if need == Need::FresherPlan && fresher == 0 {
                continue;
            }
            fresher -= usize::from(need == Need::FresherPlan);
            let Some((request, Some(mark))) =
                self.get::<Route>(id).map(|it| (it.request.clone(), mark_of(&it, &marks)))
            else {
                continue;
            };
            if need == Need::Look && !self.look_ahead(id, mark) {
                need = Need::Plan;
            }
            // Those who go to the same place share a search, so it costs little to serve them all.
            let place = [mark.at.x, mark.at.y, request.within].map(f64::to_bits);
            let may_search = self.space.paths.effort < EFFORT_A_TICK || searched.contains(&place);
            let plan = (need != Need::Look && may_search).then(|| self.plan(id, &request));
            searched.extend(plan.is_some().then_some(place));
            let Some((route, motion, body, def)) = self.things.parts::<Parts>(id) else { continue };
            route.plan.astray |= need == Need::Plan;
            if let Some(plan) = plan {
                route.plan = plan;
            }
            ended.extend((route.plan.lost && !request.follow).then_some(id));
            roused.extend(steer((route, motion, body, def), mark).then_some(id));
        }
        roused.into_iter().for_each(|id| self.wake(id));
        ended.sort_unstable();
        for &id in &ended {
            self.end_route(id);
            self.edit_motion(id, |motion| motion.intent = Intent::Still);
        }
        ended
    }

    fn marks(&mut self) -> FxHashMap<ThingId, Mark> {
        let mut sought = Vec::new();
        for route in self.things.query::<&Route>() {
            if let Spot::Thing(id) = route.request.to {
                sought.extend((sought.last() != Some(&id)).then_some(id));
            }
        }
        let mark = |id| {
            let (body, at) = self.body_at(id).filter(|_| self.exists(id))?;
            Some((id, Mark { at, stride: self.velocity(id).length() / RATE, body: Some(body) }))
        };
        sought.into_iter().filter_map(mark).collect()
    }

    /// Skips a corner that it no longer needs, and says whether the leg that it is then on is open.
    fn look_ahead(&mut self, id: ThingId, mark: Mark) -> bool {
        let Some(((body, at), route)) = self.body_at(id).zip(self.get::<Route>(id)) else { return true };
        let mut ahead = route.plan.points.iter();
        let end = (route.plan.beyond == 0.0).then(|| goal(&route, mark).approach(body, at));
        let (next, after) = (ahead.next(), ahead.next().or(end));
        let (skips, is_open) =
            self.surroundings(&self.traveller(Some(id), body, &route.request.avoid), |around| {
                let skips =
                    next.zip(after).is_some_and(|(next, after)| around.is_shortcut(at, after, [next, after]));
                (skips, skips || next.or(end).is_none_or(|next| around.is_open(at, next)))
            });
        drop(ahead);
        drop(route);
        if let Some(route) = self.things.get_mut::<Route>(id).filter(|_| skips) {
            route.plan.points.pass();
        }
        is_open
    }
}

fn mark_of(route: &Route, marks: &FxHashMap<ThingId, Mark>) -> Option<Mark> {
    match route.request.to {
        Spot::Point(at) => Some(Mark { at, stride: 0.0, body: None }),
        Spot::Thing(id) => marks.get(&id).copied(),
    }
}

fn goal(route: &Route, mark: Mark) -> Goal {
    // It aims so far inside that it is still near enough once the goal has taken its own step.
    let within = (route.request.within - mark.stride).max(0.0);
    Goal { at: mark.at, within, touch: mark.body.filter(|_| route.plan.touches) }
}

/// Sets its intent, and says whether that rouses it.
fn steer((route, motion, body, def): Parts, mark: Mark) -> bool {
    let (at, stride, was_idle) = (body.at, motion.speed / RATE, motion.is_idle());
    // One that is pushed about cannot be asked to hit a point.
    let jostled = if def.separation.is_some() { 2.0 * stride } else { 0.0 };
    let reach = 1e-6 + jostled + motion.push().length();
    while route.plan.points.next.is_some_and(|next| (next - at).dot(next - at) <= reach * reach) {
        route.plan.points.pass();
    }
    let along = |to: Vec2| match (to - at).length() {
        ..1e-9 => Intent::Still,
        distance => Intent::Along((to - at) / distance.max(stride)),
    };
    let end = goal(route, mark).approach(def.body, at);
    motion.intent = match route.plan.points.next {
        _ if route.plan.lost => Intent::Still,
        Some(next) if end != at => along(next),
        None if end != at && route.plan.beyond > 0.0 => Intent::Still,
        _ if route.request.follow => along(end),
        _ => Intent::To(end),
    };
    was_idle && !motion.is_idle()
}

fn need(
    (route, motion, body, def): Parts,
    id: ThingId,
    mark: Mark,
    (tick, revision): (Ticks, u64),
) -> Option<Need> {
    let Plan { ref points, beyond, aimed, made, lost, astray, .. } = route.plan;
    if astray || (points.next.is_none() && beyond > 0.0) {
        return Some(Need::Plan);
    }
    // The farther off the goal is, the more it must move to make another way the better one.
    let (moved, left) = ((mark.at - aimed).dot(mark.at - aimed), (mark.at - body.at).dot(mark.at - body.at));
    let has_moved = 16.0 * moved > left.max(beyond * beyond).max(1.0);
    let is_old = tick >= made + TRUSTED_FOR && ((lost && moved > 0.0) || !route.request.avoid.is_empty());
    if route.plan.revision != revision || is_old || (has_moved && !lost) {
        return Some(Need::FresherPlan);
    }
    let near =
        |apart: f64| points.next.is_some_and(|next| (next - body.at).dot(next - body.at) < apart * apart);
    let is_held_up = !motion.against.is_empty() || def.separation.is_some_and(near);
    let is_due = (tick + id.get()).is_multiple_of(LOOKS_EVERY[usize::from(is_held_up)]);
    (is_due && motion.intent != Intent::Still).then_some(Need::Look)
}
