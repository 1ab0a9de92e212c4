//! Finding things, and finding room for them.

use super::Sim;
use super::body::Body;
use super::things::{Identity, Life};
use crate::base::{Rect, Shape, ThingId, Vec2, limits};
use crate::content::{Kind, PLAYER, Spot};
use crate::physics::{EDGE, Group, Pair};

/// Steps in the index of space that take as long as looking at one thing.
const STEPS_A_THING: usize = 4;
/// A search for the nearest thing looks this far first.
const WIDENING: [f64; 4] = [4.0, 16.0, 64.0, 256.0];
const ACTOR: Shape = Shape::Circle(0.2);
const RANDOM_TRIES: usize = 64;
const SPOTS_ACROSS: u32 = 64;
const DEFAULT_REACH: f64 = 3.0;

/// The keys of `world.find`. Without `near`, the others measure from the origin.
#[derive(Clone, Copy, Default)]
pub(crate) struct Search<'a> {
    pub near: Option<Spot>,
    pub radius: Option<f64>,
    pub size: Option<Vec2>,
    pub tag: Option<&'a str>,
    pub in_sight: bool,
}

impl Sim {
    /// Living things by distance between centres, then id, without the `near` thing.
    pub fn find(&mut self, search: &Search) -> Vec<ThingId> {
        let centre = search.near.and_then(|near| self.locate(near));
        let from = centre.unwrap_or_default();
        let within = [search.radius.map(Shape::Circle), search.size.map(Shape::Box)];
        let area = within.iter().flatten().next().map(|shape| shape.bounds(from).grown(EDGE));
        let within = within.map(|shape| Some(Pair::of(shape?).grown(EDGE)));

        let mut ids = self.candidates(area, search.tag);
        let mut found = Vec::with_capacity(ids.len());
        for id in ids.drain(..).filter(|&id| search.near != Some(Spot::Thing(id))) {
            let Some((&Body { at, .. }, identity)) = self.things.parts::<(&Body, &Identity)>(id) else {
                continue;
            };
            if within.iter().flatten().all(|shape| shape.meets(at - from))
                && identity.life == Life::Alive
                && (!search.in_sight || self.index.terrain.in_sight(from, at))
            {
                found.push((centre.map_or(0.0, |centre| (at - centre).length()), id));
            }
        }
        found.sort_unstable_by(|a: &(f64, ThingId), b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        ids.extend(found.into_iter().map(|(_, id)| id));
        ids
    }

    /// Things with the tag, in no order, and all of them that are in `area`. It asks whichever index has less to say.
    fn candidates(&self, area: Option<Rect>, tag: Option<&str>) -> Vec<ThingId> {
        let tagged = tag.map(|tag| self.index.tagged.get(tag));
        let budget = tagged.map(|tagged| STEPS_A_THING * tagged.len());
        let area = area.filter(|&area| budget.is_none_or(|budget| self.index.space.is_within(budget, area)));
        match (area, tagged) {
            (Some(area), _) => {
                let mut ids = Vec::with_capacity(16);
                self.index.space.things(Group::ALL, area, |id| {
                    if tagged.is_none_or(|tagged| tagged.contains(id)) {
                        ids.push(id);
                    }
                });
                ids
            }
            (None, Some(tagged)) => tagged.iter().collect(),
            (None, None) => self.things.ids(),
        }
    }

    /// The living thing with the tag that is nearest to `id`, but for `except`.
    pub(super) fn nearest(&mut self, id: ThingId, tag: &str, except: Option<ThingId>) -> Option<ThingId> {
        let from = self.position(id)?;
        WIDENING.map(Some).into_iter().chain([None]).find_map(|radius| {
            let search = Search { near: Some(Spot::Thing(id)), tag: Some(tag), radius, ..Search::default() };
            let first = self.find(&search).into_iter().find(|&other| Some(other) != except)?;
            // At the rim, rounding may have left out one that is a hair nearer.
            let distance = (self.position(first)? - from).length();
            radius.is_none_or(|radius| distance < 0.99 * radius).then_some(first)
        })
    }

    /// The oldest living thing tagged `player`.
    pub fn player(&self) -> Option<ThingId> {
        self.index.tagged.get(PLAYER).iter().find(|&id| self.is_alive(id))
    }

    /// The things whose bodies overlap `shape` at `at` by more than touching, oldest first.
    pub(super) fn overlapping(&self, shape: Shape, at: Vec2) -> impl Iterator<Item = ThingId> {
        let overlaps = move |(body, centre): (Shape, Vec2)| Pair::new(shape, body).overlaps(at - centre);
        self.ids_near(shape.bounds(at)).into_iter().filter(move |&id| self.outline(id).is_some_and(overlaps))
    }

    pub(super) fn has_room(&self, body: Shape, at: Vec2) -> bool {
        self.index.terrain.admits(body, at) && self.overlapping(body, at).next().is_none()
    }

    /// Whether its body there would overlap no thing, wall or water.
    pub fn can_place(&self, name: &str, at: Vec2) -> Result<bool, String> {
        Ok(self.has_room(self.definition("thing", name, |content| &content.things)?.0.body, at))
    }

    /// A seeded place, from `min` to `max` away, that is clear of walls, water, solids and actors.
    /// Without `near` it is anywhere on the map.
    pub fn free_spot(&mut self, near: Option<Vec2>, min: Option<f64>, max: Option<f64>) -> Option<Vec2> {
        let whole_map = self.index.terrain.bounds().filter(|_| near.is_none());
        let centre = near.or(whole_map.map(Rect::centre)).unwrap_or_default();
        let min = min.unwrap_or(0.0);
        let max = max.or(whole_map.map(|map| map.size().length() / 2.0)).unwrap_or(min + DEFAULT_REACH);
        // Both shares run from 0 to 1, and cover the ring evenly.
        let spot = |out: f64, round: f64| {
            centre + Vec2::from_degrees(360.0 * round) * (min * min + out * (max * max - min * min)).sqrt()
        };
        let fits = |sim: &Self, at: Vec2| {
            let in_the_way = |id| sim.is_solid(id) || (sim.is_alive(id) && sim.kind(id) == Some(Kind::Actor));
            min <= max
                && at.x.abs().max(at.y.abs()) <= limits::COORDINATE
                && sim.index.terrain.admits(ACTOR, at)
                && !sim.overlapping(ACTOR, at).any(in_the_way)
        };
        for _ in 0..RANDOM_TRIES {
            let at = spot(self.random().unit(), self.random().unit());
            if fits(self, at) {
                return Some(at);
            }
        }
        // Little is free, so look everywhere. A tile's centre finds the niche that a body only just fits.
        let share = |n: u32| f64::from(n) / f64::from(SPOTS_ACROSS);
        let terrain = &self.index.terrain;
        // A ring far larger than the map would spend its spots on the wall beyond.
        let on_map = terrain.bounds().filter(|map| map.size().x.min(map.size().y) < 2.0 * max);
        let across = |map: Rect, x: f64, y: f64| map.min + Vec2::new(map.size().x * x, map.size().y * y);
        let spots: Vec<Vec2> = (0..SPOTS_ACROSS * (SPOTS_ACROSS + 1))
            .map(|n| (share(n / SPOTS_ACROSS), share(n % SPOTS_ACROSS)))
            .flat_map(|(a, b)| on_map.map(|map| across(map, a, b)).into_iter().chain([spot(a, b)]))
            .flat_map(|at| [at, terrain.centre(terrain.locate(at))])
            .filter(|&at| (min - EDGE..=max + EDGE).contains(&(at - centre).length()) && fits(self, at))
            .collect();
        let last = spots.len().checked_sub(1)?;
        Some(spots[self.random().between(0, last as u64) as usize])
    }
}
