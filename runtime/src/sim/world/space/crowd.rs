//! `separation`: before each movement, walkers lean away from those beside them.

use super::routes::Route;
use super::{Body, Intent, Motion};
use crate::base::time::RATE;
use crate::base::{ThingId, Vec2};
use crate::physics::Terrain;
use crate::sim::world::{Def, Identity, Life, World};
use crate::vocabulary::Spot;

/// Shares of `separation`. Nearer than the first they push apart. A follower that is held up within the second
/// settles, and stays so within the third, so that a crowd comes to rest.
const PUSHES: f64 = 0.95;
const SETTLES: f64 = 1.0;
const STAYS: f64 = 1.2;
/// How near its goal a follower in a crowd has to get, and to stay.
const NEAR_ENOUGH: [f64; 2] = [0.6, 1.0];
/// The share of an overlap that each of two undoes in a tick.
const STIFFNESS: f64 = 0.3;
/// The share of its speed that no crowd takes from one who is on its way.
const HEADWAY: f64 = 0.3;
/// In a pile, each looks at so many of a row of cells.
const MOST_IN_A_ROW: usize = 16;

/// Marks a thing with a `separation`, so that the others cost nothing here.
pub(in crate::sim::world) struct Spaced;

#[derive(Clone, Copy)]
struct Member {
    id: ThingId,
    at: Vec2,
    apart: f64,
    stride: f64,
    /// Where it means to go, at most of length 1.
    heading: Vec2,
    follows: Option<Following>,
}

#[derive(Clone, Copy)]
struct Following {
    goal: Spot,
    /// How far it is from there.
    left: f64,
    settled: bool,
}

type Parts<'a> = (&'a Spaced, &'a Identity, &'a Def, &'a Body, &'a mut Motion, Option<&'a mut Route>);

impl World {
    pub(in crate::sim) fn part_crowds(&mut self) {
        let crowd = self.crowd();
        if crowd.is_empty() {
            return;
        }
        // Those of about one size share a grid, so that a giant does not make everyone look far.
        let size = |member: &Member| member.apart.to_bits() >> 52;
        let mut sizes = Vec::from_iter(crowd.iter().map(size));
        sizes.dedup();
        sizes.sort_unstable();
        sizes.dedup();
        let mut leanings = vec![(Vec2::ZERO, false); crowd.len()];
        for own in sizes {
            let widest = crowd.iter().filter(|it| size(it) == own).map(|it| it.apart).fold(0.0, f64::max);
            each_with_neighbours(&crowd, widest * STAYS, |nth, member, rows| {
                if size(member) == own {
                    leanings[nth] = lean(member, rows, &self.terrain);
                }
            });
        }
        let mut roused = Vec::new();
        // Nothing has come or gone, so this is the order of `crowd`.
        for ((_, identity, .., motion, route), (sway, settled)) in self.members().zip(leanings) {
            roused.extend((motion.is_idle() && sway != Vec2::ZERO).then_some(identity.id));
            motion.sway = sway;
            if let Some(route) = route {
                route.settled = settled;
            }
        }
        roused.into_iter().for_each(|id| self.wake(id));
    }

    fn members(&mut self) -> impl Iterator<Item = <Parts<'static> as hecs::Query>::Item<'_>> {
        self.things.query::<Parts>().into_iter().filter(|(_, identity, ..)| identity.life == Life::Alive)
    }

    fn crowd(&mut self) -> Vec<Member> {
        let member =
            |(_, identity, def, body, motion, route): Parts| Member {
                id: identity.id,
                at: body.at,
                apart: def.separation.unwrap_or_default(),
                stride: motion.speed / RATE,
                heading: match motion.intent {
                    Intent::Along(direction) => direction,
                    Intent::To(to) => (to - body.at).unit().unwrap_or_default(),
                    Intent::Still | Intent::Carried => Vec2::ZERO,
                },
                follows: route
                    .filter(|route| route.request.follow && !route.plan.lost)
                    .map(|route| Following { goal: route.request.to, left: 0.0, settled: route.settled }),
            };
        let mut crowd = Vec::from_iter(self.members().map(member));
        let mut last = None;
        for Member { at, follows, .. } in &mut crowd {
            let Some(Following { goal, left, .. }) = follows else { continue };
            last = last.filter(|(known, _)| known == goal).or_else(|| Some((*goal, self.locate(*goal)?)));
            *left = last.map_or(0.0, |(_, goal)| (goal - *at).length());
        }
        crowd
    }
}

/// Visits each with its place in `crowd`, and with three rows that hold all who are within `reach` of it.
fn each_with_neighbours(crowd: &[Member], reach: f64, mut visit: impl FnMut(usize, &Member, [&[Member]; 3])) {
    const ROW: u64 = 1 << 32;
    // The offset makes a cast round down.
    let cell = |n: f64| u64::from((n / reach + (ROW / 2) as f64) as u32).clamp(1, ROW - 3);
    let key = |(nth, it): (usize, &Member)| (cell(it.at.y) * ROW + cell(it.at.x), nth);
    let mut order = Vec::from_iter(crowd.iter().enumerate().map(key));
    order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| crowd[a.1].id.cmp(&crowd[b.1].id)));
    let sorted = Vec::from_iter(order.iter().map(|&(_, nth)| crowd[nth]));
    let mut rows = [[0; 2]; 3];
    for (place, &(cell, nth)) in order.iter().enumerate() {
        for ([first, end], middle) in rows.iter_mut().zip([cell - ROW, cell, cell + ROW]) {
            *first += order[*first..].iter().take_while(|other| other.0 < middle - 1).count();
            *end += order[*end..].iter().take_while(|other| other.0 <= middle + 1).count();
        }
        let sample = |[first, end]: [usize; 2]| {
            let spare = (end - first).saturating_sub(MOST_IN_A_ROW);
            let start = match place.checked_sub(first).filter(|_| place < end) {
                _ if spare == 0 => first,
                Some(own) => first + own.saturating_sub(MOST_IN_A_ROW / 2).min(spare),
                None => first + place % (spare + 1),
            };
            &sorted[start..start + (end - first - spare)]
        };
        visit(nth, &sorted[place], rows.map(sample));
    }
}

/// What it adds to its heading, and whether it has settled.
fn lean(own: &Member, rows: [&[Member]; 3], terrain: &Terrain) -> (Vec2, bool) {
    let was_settled = own.follows.is_some_and(|it| it.settled);
    let (contact, pushes) = (own.apart * if was_settled { STAYS } else { SETTLES }, own.apart * PUSHES);
    let (mut push, mut way, mut has_company) = (Vec2::ZERO, own.heading, false);
    let mut in_the_way = smallvec::SmallVec::<[Vec2; 6]>::new();
    for other in rows.into_iter().flatten() {
        let offset = other.at - own.at;
        if offset.dot(offset) >= contact * contact || other.id == own.id {
            continue;
        }
        let distance = offset.length();
        let towards = if distance > 1e-9 { offset / distance } else { any_direction(own.id, other.id) };
        let overlap = (pushes - distance).max(0.0);
        // Two that meet head on each keep to their right.
        let meets = towards.dot(own.heading) > 0.9 && other.heading.dot(own.heading) <= 0.0;
        push -= (towards + if meets { Vec2::new(towards.y, -towards.x) } else { Vec2::ZERO }) * overlap;
        has_company = true;
        let is_ahead =
            |(own, it): (Following, Following)| it.settled && it.goal == own.goal && it.left < own.left;
        in_the_way.extend(own.follows.zip(other.follows).is_some_and(is_ahead).then_some(towards));
    }
    // A follower slides round those who have settled, and settles itself where it gets no further.
    in_the_way.iter().for_each(|&towards| way -= towards * way.dot(towards).max(0.0));
    let settled = own.follows.is_some_and(|it| {
        own.heading == Vec2::ZERO
            || (has_company && it.left <= own.apart * NEAR_ENOUGH[usize::from(was_settled)])
            || way.dot(own.heading) < HEADWAY * own.heading.dot(own.heading)
            || in_the_way.iter().any(|&towards| way.dot(towards) > 0.05)
    });
    if !has_company || own.stride == 0.0 {
        return (Vec2::ZERO, settled);
    }
    let way = if settled { Vec2::ZERO } else { way };
    let mut push =
        if push.length() < own.apart / 100.0 { Vec2::ZERO } else { push * (STIFFNESS / own.stride) };
    push = push / push.length().max(1.0);
    if let Some(ahead) = way.unit() {
        push -= ahead * (push.dot(ahead) + (1.0 - HEADWAY) * way.length()).min(0.0);
    }
    let onto = |by: Vec2| terrain.def(terrain.locate(own.at + by * (2.0 * own.stride)));
    let is_plain = terrain.map.as_ref().is_none_or(|map| map.palette().is_empty());
    // Nobody is jostled into lava.
    if !is_plain
        && onto(way + push).is_some_and(|def| def.acts())
        && onto(own.heading).is_none_or(|def| !def.acts())
    {
        return (if settled { -own.heading } else { Vec2::ZERO }, settled);
    }
    (way + push - own.heading, settled)
}

/// For two on one spot: the opposite for each, and another for every pair.
fn any_direction(own: ThingId, other: ThingId) -> Vec2 {
    let turn = (own.min(other).get() % 1000 * 137 + own.max(other).get() % 1000 * 59) as f64;
    Vec2::from_degrees(turn) * if own < other { 1.0 } else { -1.0 }
}
