//! Finding things.

use smallvec::SmallVec;

use super::things::Record;
use super::{Life, World};
use crate::base::{Name, Rect, Shape, ThingId, Vec2};
use crate::content::PLAYER;
use crate::physics::{EDGE, Group, Pair};
use crate::vocabulary::Spot;

/// Steps in the index of space that take as long as looking at one thing.
const STEPS_A_THING: usize = 4;
/// A search for the nearest thing looks this far first.
const WIDENING: [f64; 4] = [4.0, 16.0, 64.0, 256.0];

/// The keys of `world.find`. Without `near`, the others measure from the origin.
#[derive(Clone, Copy, Default)]
pub(crate) struct Search<'a> {
    pub near: Option<Spot>,
    pub radius: Option<f64>,
    pub size: Option<Vec2>,
    pub tag: Option<&'a str>,
    pub in_sight: bool,
}

/// What a search, and a line of sight before its length, count as.
const SEARCH_FUEL: usize = 50;
const SIGHT_FUEL: usize = 30;

impl World {
    /// Living things by distance between centres, then id, without the `near` thing.
    pub fn find(&self, search: &Search) -> Vec<ThingId> {
        let centre = search.near.and_then(|near| self.locate(near));
        let from = centre.unwrap_or_default();
        let within = [search.radius.map(Shape::Circle), search.size.map(Shape::Box)];
        let area = within.iter().flatten().next().map(|shape| shape.bounds(from).grown(EDGE));
        let within = within.map(|shape| Some(Pair::of(shape?).grown(EDGE)));

        self.charge_fuel(SEARCH_FUEL);
        let is_within = |id| {
            self.things.record(id).is_some_and(|Record { life, at, .. }| {
                within.iter().flatten().all(|shape| shape.meets(at - from)) && life == Life::Alive
            })
        };
        let mut ids = self.candidates(area, search.tag, is_within);
        let mut found = SmallVec::<[_; 32]>::with_capacity(ids.len());
        for id in ids.drain(..).filter(|&id| search.near != Some(Spot::Thing(id))) {
            let distance = self.position(id).map_or(0.0, |at| (at - from).length());
            if !search.in_sight || {
                self.charge_fuel(SIGHT_FUEL + (distance / self.terrain().tile_size) as usize * 2);
                self.in_sight(search.near.unwrap_or(Spot::Point(from)), Spot::Thing(id))
            } {
                found.push((centre.map_or(0.0, |_| distance), id));
            }
        }
        found.sort_unstable_by(|a: &(f64, ThingId), b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        ids.extend(found.into_iter().map(|(_, id)| id));
        ids
    }

    /// Things with the tag that are `wanted`, in no order, and all of them that are in `area`. It asks whichever index has less to say.
    fn candidates(
        &self,
        area: Option<Rect>,
        tag: Option<&str>,
        wanted: impl Fn(ThingId) -> bool,
    ) -> Vec<ThingId> {
        let tagged = tag.map(|tag| self.things.tagged.get(tag));
        let budget = tagged.map(|tagged| STEPS_A_THING * tagged.len());
        let area =
            area.filter(|&area| budget.is_none_or(|budget| self.space.index().is_within(budget, area)));
        match (area, tagged) {
            (Some(area), _) => {
                let mut ids = Vec::with_capacity(16);
                self.space.index().things(Group::ALL, area, |id| {
                    if wanted(id) && tagged.is_none_or(|tagged| tagged.contains(id)) {
                        ids.push(id);
                    }
                });
                ids
            }
            (None, Some(tagged)) => tagged.iter().filter(|&id| wanted(id)).collect(),
            (None, None) => {
                self.things.ids().into_iter().filter(|&id| wanted(id) && !self.traits(id).surface).collect()
            }
        }
    }

    /// Things with any of the tags, oldest first, among them all whose bodies meet `area`.
    pub(in crate::sim) fn tagged_near(&self, area: Rect, tags: &[Name]) -> Vec<ThingId> {
        let mut ids: Vec<_> =
            tags.iter().flat_map(|tag| self.candidates(Some(area), Some(tag), |_| true)).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// The living thing with the tag that is nearest to `id`, but for `except`.
    pub(in crate::sim) fn nearest(&self, id: ThingId, tag: &str, except: Option<ThingId>) -> Option<ThingId> {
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
        self.things.tagged.get(PLAYER).iter().find(|&id| self.is_alive(id))
    }

    /// The things whose bodies overlap `shape` at `at` by more than touching, oldest first.
    pub(in crate::sim) fn overlapping(&self, shape: Shape, at: Vec2) -> impl Iterator<Item = ThingId> {
        let overlaps = move |(body, centre): (Shape, Vec2)| Pair::new(shape, body).overlaps(at - centre);
        self.ids_near(shape.bounds(at))
            .into_iter()
            .filter(move |&id| self.body_at(id).is_some_and(overlaps) && !self.is_lingering(id))
    }

    /// Whether a body there would overlap no thing, wall or water.
    pub fn has_room(&self, body: Shape, at: Vec2) -> bool {
        self.has_room_for(None, body, at)
    }

    /// The same for one who is in the world already, and so not in its own way.
    pub(in crate::sim) fn has_room_for(&self, who: Option<ThingId>, body: Shape, at: Vec2) -> bool {
        self.terrain.admits(body, at) && self.overlapping(body, at).all(|id| Some(id) == who)
    }

    pub fn locate(&self, spot: Spot) -> Option<Vec2> {
        match spot {
            Spot::Point(point) => Some(point),
            Spot::Thing(id) => self.position(id),
        }
    }
}
