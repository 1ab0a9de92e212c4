//! A walker's route, and finding one among what stands in the world.

use super::{Body, Motion};
use crate::base::{Name, Rect, Shape, ThingId, Ticks, Vec2, limits};
use crate::content::ACTOR_BODY;
use crate::physics::{Goal, Group, Obstacle, Request, Surroundings, Traveller, Way};
use crate::save::{Convert, current as stored};
use crate::sim::world::{Phase, World};
use crate::vocabulary::Spot;

/// A walker plans this many cells ahead, so that what is saved of it stays small.
const HORIZON: usize = 32;
/// What each cell that a search may have looked at counts as, in instructions.
const CELL_FUEL: usize = 2;

/// What `go_to` was asked.
#[derive(Clone, PartialEq)]
pub(crate) struct PathRequest {
    pub to: Spot,
    pub within: f64,
    pub follow: bool,
    pub avoid: Vec<Name>,
}

/// The corners ahead. The next is read on every tick, so it is kept at hand.
#[derive(Default)]
pub(super) struct Corners {
    pub next: Option<Vec2>,
    /// The farthest first.
    later: Vec<Vec2>,
}

impl Corners {
    pub fn pass(&mut self) {
        self.next = self.later.pop();
    }

    pub fn iter(&self) -> impl Iterator<Item = Vec2> {
        self.next.into_iter().chain(self.later.iter().rev().copied())
    }
}

impl Convert<Vec<Vec2>> for Corners {
    fn convert(&self) -> Vec<Vec2> {
        self.iter().collect()
    }
}

impl Convert<Corners> for Vec<Vec2> {
    fn convert(&self) -> Corners {
        Corners { next: self.first().copied(), later: self.iter().skip(1).rev().copied().collect() }
    }
}

#[derive(Default)]
pub(super) struct Plan {
    pub points: Corners,
    /// About how far the way goes on after them; 0 if it then leads straight to the goal.
    pub beyond: f64,
    /// Where the goal was, when, and the revision of the ground.
    pub aimed: Vec2,
    pub made: Ticks,
    pub revision: u64,
    /// It ends on touching the goal.
    pub touches: bool,
    /// There is no way.
    pub lost: bool,
    /// The walker has been moved off it.
    pub astray: bool,
}

pub(in crate::sim::world) struct Route {
    pub(super) request: PathRequest,
    pub(super) plan: Plan,
    /// It follows in a crowd, and has come as near as that lets it.
    pub(super) settled: bool,
}

stored_as!(Route => stored::Route { request, plan, settled });
stored_as!(PathRequest => stored::PathRequest { to, within, follow, avoid });
stored_as!(Plan => stored::Plan { points, beyond, aimed, made, revision, touches, lost, astray });
stored_as!(enum Spot => stored::Spot { Point(at), Thing(id) });

impl Route {
    /// The whole map has moved.
    pub(super) fn shift(&mut self, by: Vec2) {
        if let Spot::Point(to) = &mut self.request.to {
            *to += by;
        }
        self.plan.points.next.iter_mut().chain(&mut self.plan.points.later).for_each(|point| *point += by);
        self.plan.aimed += by;
    }
}

impl World {
    /// Sets it on its way, and says whether there is one.
    pub(in crate::sim) fn start_route(&mut self, id: ThingId, request: PathRequest) -> Result<bool, String> {
        let (revision, mark) = (self.ground.revision, self.locate_live(request.to));
        // A script may well ask on every tick.
        if let Some(Route { plan, .. }) =
            self.things.get_mut::<Route>(id).filter(|route| route.request == request)
            && plan.revision == revision
            && !plan.astray
            && (!plan.lost || mark == Some(plan.aimed))
            && mark.is_some()
        {
            return Ok(!plan.lost);
        }
        self.check_size(self.body_at(id).map_or(ACTOR_BODY, |(body, _)| body))?;
        let plan = self.plan(id, &request);
        let (found, settled) = (!plan.lost, self.get::<Route>(id).is_some_and(|route| route.settled));
        self.things.insert(id, Route { request, plan, settled });
        if let Some(motion) = self.things.get_mut::<Motion>(id) {
            motion.steered = false;
        }
        Ok(found)
    }

    pub(in crate::sim) fn request(&self, id: ThingId) -> Option<PathRequest> {
        self.get::<Route>(id).map(|route| route.request.clone())
    }

    pub(in crate::sim) fn end_route(&mut self, id: ThingId) {
        if self.things.has::<Route>(id) {
            self.things.take::<Route>(id);
        }
    }

    /// After it was moved by something other than its own steps.
    pub(in crate::sim) fn reroute(&mut self, id: ThingId) {
        if let Some(route) = self.things.get_mut::<Route>(id) {
            route.plan.astray = true;
        }
    }

    /// The corners that it has planned, and then its goal if they lead there.
    pub fn route(&self, id: ThingId) -> Vec<Vec2> {
        let Some(route) = self.get::<Route>(id).filter(|route| !route.plan.lost) else { return Vec::new() };
        let end = self.locate_live(route.request.to).filter(|_| route.plan.beyond == 0.0);
        route.plan.points.iter().chain(end).collect()
    }

    /// The whole way as its corners, and then its end.
    pub fn path(&mut self, from: Spot, request: &PathRequest) -> Result<Option<Vec<Vec2>>, String> {
        let who = if let Spot::Thing(id) = from { Some(id) } else { None };
        let body = who.and_then(|id| self.body_at(id)).map_or(ACTOR_BODY, |(body, _)| body);
        self.check_size(body)?;
        let (Some(mut at), mut points) = (self.locate(from), Vec::new()) else { return Ok(None) };
        loop {
            let Some((way, goal)) = self.find_way((who, body, at), request, usize::MAX) else {
                return Ok(None);
            };
            at = way.points.last().copied().unwrap_or(at);
            points.extend(way.points);
            if way.beyond == 0.0 {
                points.push(goal.approach(body, at));
                points.dedup();
                return Ok(Some(points));
            }
            if points.len() > limits::PATH_POINTS {
                return Err(format!("this way is too long: the limit is {} points", limits::PATH_POINTS));
            }
        }
    }

    fn check_size(&self, body: Shape) -> Result<(), String> {
        let tiles = body.size().x.max(body.size().y) / self.terrain.tile_size;
        if self.terrain.map.is_some() && tiles > limits::WALKER_TILES as f64 {
            return Err(format!(
                "no way is found for a body over {} tiles across; use `walk_to`",
                limits::WALKER_TILES
            ));
        }
        Ok(())
    }

    pub(super) fn locate_live(&self, spot: Spot) -> Option<Vec2> {
        if let Spot::Thing(id) = spot {
            self.position(id).filter(|_| self.exists(id))
        } else {
            self.locate(spot)
        }
    }

    pub(super) fn plan(&mut self, id: ThingId, request: &PathRequest) -> Plan {
        let walker = self.body_at(id).filter(|&(body, _)| self.check_size(body).is_ok());
        let found = walker.and_then(|(body, at)| self.find_way((Some(id), body, at), request, HORIZON));
        let aimed = self.locate(request.to).unwrap_or_default();
        let plan = Plan { aimed, made: self.tick, revision: self.ground.revision, ..Plan::default() };
        let Some((Way { points, beyond }, goal)) = found else { return Plan { lost: true, ..plan } };
        Plan { points: points.convert(), beyond, touches: goal.touch.is_some(), ..plan }
    }

    fn find_way(
        &mut self,
        (who, body, from): (Option<ThingId>, Shape, Vec2),
        request: &PathRequest,
        horizon: usize,
    ) -> Option<(Way, Goal)> {
        let at = self.locate_live(request.to)?;
        let period = (self.tick, self.phase == Phase::BetweenTicks, self.ground.revision);
        let mut paths = std::mem::take(&mut self.space.paths);
        if std::mem::replace(&mut self.space.counted_in, period) != period {
            paths.forget_effort();
        }
        let (traveller, effort) = (self.traveller(who, body, &request.avoid), paths.effort);
        let shunned = request.avoid.iter().flat_map(|tag| self.things.tagged.get(tag).iter());
        let shunned = shunned.filter_map(|id| self.obstacle(id, &traveller).filter(|it| !it.solid));
        let shunned = shunned.map(|it| it.shape.bounds(it.at)).collect();
        let found = self.surroundings(&traveller, |around| {
            let mark =
                if let Spot::Thing(id) = request.to { Some(id).filter(|_| Some(id) != who) } else { None };
            // It cannot get to the centre of a solid, nor of someone smaller in a tight spot.
            let touch =
                mark.filter(|&id| self.is_solid(id) || !around.fits(at)).and_then(|id| self.body_at(id));
            let goal = Goal { at, within: request.within, touch: touch.map(|(shape, _)| shape) };
            let moves = mark.is_some_and(|id| self.velocity(id) != Vec2::ZERO) && horizon == HORIZON;
            Some((paths.find((&traveller, shunned), around, &Request { from, goal, moves, horizon })?, goal))
        });
        self.charge_fuel(CELL_FUEL * (paths.effort - effort) as usize);
        self.space.paths = paths;
        found
    }

    pub(super) fn traveller(&self, who: Option<ThingId>, body: Shape, avoid: &[Name]) -> Traveller {
        let mut traveller = Traveller { body, avoid: avoid.to_vec(), except: None };
        traveller.except = who.filter(|&id| self.obstacle(id, &traveller).is_some());
        traveller
    }

    pub(super) fn surroundings<T>(&self, traveller: &Traveller, look: impl FnOnce(&Surroundings) -> T) -> T {
        let shuns = traveller.avoid.iter().any(|tag| self.things.tagged.get(tag).len() > 0);
        let obstacles = |rect: Rect, visit: &mut dyn FnMut(Obstacle)| {
            let each = |id| self.obstacle(id, traveller).into_iter().for_each(&mut *visit);
            let index = &self.space.index;
            if shuns {
                index.things(Group::ALL, rect, each)
            } else {
                index.having(|it| it.roles.bars_ways, rect, each)
            }
        };
        let least = Surroundings::least_of(self.content().tiles.values().map(|def| def.path_cost));
        let Traveller { body, ref avoid, .. } = *traveller;
        look(&Surroundings { terrain: &self.terrain, body, avoid, obstacles: &obstacles, least })
    }

    /// What a thing is to a traveller, if anything. One that is avoided counts with its zone.
    fn obstacle(&self, id: ThingId, traveller: &Traveller) -> Option<Obstacle> {
        let listing = self.get::<Body>(id)?.listing.filter(|_| Some(id) != traveller.except)?;
        if listing.roles.bars_ways {
            return self.body_at(id).map(|(shape, at)| Obstacle { shape, at, solid: true });
        }
        let (shape, at) =
            (self.has_any_tag(id, &traveller.avoid) && self.is_alive(id)).then(|| self.footprint(id))??;
        Some(Obstacle { shape, at, solid: false })
    }
}
