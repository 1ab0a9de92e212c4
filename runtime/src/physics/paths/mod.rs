//! The cheapest way for a body.
//!
//! A `mesh` has the places where the body fits, a `field` their costs to one goal, and `pull` makes a row of
//! places into a few straight legs. Meshes and fields fill in as far as they are asked, and are only caches:
//! an answer follows from the surroundings alone, so it is the same after a load.

mod field;
mod mesh;
mod pull;
mod surroundings;

use rustc_hash::FxHashMap;

use field::Field;
use mesh::{Cells, Mesh};
pub(crate) use surroundings::{Goal, Obstacle, Surroundings};

use crate::base::{Name, Rect, Shape, ThingId, Vec2};

const MESHES_KEPT: usize = 32;
const FIELD_BYTES_KEPT: usize = 16 << 20;
/// A straight way of more cells than this is not looked for before the search.
const LONGEST_SHORTCUT: f64 = 128.0;
/// Without a map, a search reaches this many cells from its goal, and farther only while solids do.
const WINDOWS: [i64; 3] = [32, 128, 512];

/// Who a mesh is for.
#[derive(Clone, PartialEq)]
pub(crate) struct Traveller {
    pub body: Shape,
    pub avoid: Vec<Name>,
    /// Itself, if it would be in its own way.
    pub except: Option<ThingId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub from: Vec2,
    pub goal: Goal,
    /// The goal is on the move, so a search for a place beside it serves for longer.
    pub moves: bool,
    /// How many cells of the way to give.
    pub horizon: usize,
}

#[derive(Default)]
pub(crate) struct Way {
    /// Its corners, in order.
    pub points: Vec<Vec2>,
    /// About how far it goes on after the last of them; 0 if it then leads straight to the goal.
    pub beyond: f64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    mesh: u64,
    goal: [u64; 6],
    window: Option<Cells>,
}

type Counted = FxHashMap<([u64; 6], Option<Cells>), u64>;

#[derive(Default)]
pub(crate) struct Paths {
    /// The last used is last.
    meshes: Vec<(Traveller, Mesh)>,
    /// Each with when it was last used.
    fields: FxHashMap<Key, (u64, Field)>,
    field_bytes: usize,
    uses: u64,
    /// What each search has counted as since `forget_effort`.
    counted: Vec<(Traveller, Counted)>,
    /// The cells that searches would have looked at with nothing kept from before, roughly.
    pub effort: u64,
}

impl Paths {
    /// Something that may be in the way has come or gone there.
    pub fn disturb(&mut self, rect: Rect) {
        self.meshes.iter_mut().for_each(|(_, mesh)| mesh.disturb(rect));
    }

    /// From here on, each search counts as new.
    pub fn forget_effort(&mut self) {
        self.counted.clear();
    }

    /// `shunned` has the box of each thing that the traveller avoids, in an order that repeats.
    pub fn find(
        &mut self,
        (traveller, shunned): (&Traveller, Vec<Rect>),
        around: &Surroundings,
        request: &Request,
    ) -> Option<Way> {
        let Request { from, goal, .. } = *request;
        if around.terrain.is_beyond_map(from) {
            return None;
        }
        self.effort += 16 + shunned.len() as u64;
        let (end, cell) = (goal.approach(around.body, from), mesh::cell_size(around));
        let cells = (end - from).length() / cell;
        if end == from || (cells <= LONGEST_SHORTCUT && around.is_straight(from, end, around.least)) {
            return Some(Way::default());
        }
        if around.terrain.map.is_none() && cells > LONGEST_SHORTCUT {
            return self.find_stage((traveller, shunned), around, request);
        }
        let known = self.meshes.iter().position(|(other, _)| other == traveller);
        let mut mesh = known.map_or_else(|| Mesh::new(around, self.uses), |at| self.meshes.remove(at).1);
        self.uses += 1;
        mesh.prepare(shunned, self.uses);
        let beside = request.moves.then(|| mesh.beside(around, goal)).flatten();
        let way = beside.and_then(|beside| self.search((traveller, &mut mesh), around, request, beside));
        // A place beside the goal may be out of reach when the edge of `within` is not.
        let way = way.or_else(|| {
            let is_worth_it = beside.is_none() || goal.within > 0.0;
            is_worth_it.then(|| self.search((traveller, &mut mesh), around, request, goal))?
        });
        self.meshes.drain(..usize::from(self.meshes.len() == MESHES_KEPT));
        self.meshes.push((traveller.clone(), mesh));
        way
    }

    /// On an endless floor, a long way is found a stage at a time.
    fn find_stage(
        &mut self,
        who: (&Traveller, Vec<Rect>),
        around: &Surroundings,
        request: &Request,
    ) -> Option<Way> {
        let (Request { from, goal, .. }, stage) = (*request, LONGEST_SHORTCUT * mesh::cell_size(around));
        let near = Goal { at: from + (goal.at - from).unit()? * stage, within: stage / 4.0, touch: None };
        let mut way = self.find(who, around, &Request { goal: near, moves: false, ..*request })?;
        let last = way.points.last().copied().unwrap_or(from);
        way.points.extend((way.beyond == 0.0).then(|| near.approach(around.body, last)));
        way.beyond = (goal.at - last).length();
        Some(way)
    }

    fn search(
        &mut self,
        (traveller, mesh): (&Traveller, &mut Mesh),
        around: &Surroundings,
        request: &Request,
        goal: Goal,
    ) -> Option<Way> {
        if let Some(map) = &around.terrain.map {
            let area = (map.columns * map.rows) as u64;
            return self.search_in((traveller, mesh), around, request, goal, (None, area));
        }
        // The edge of a wide `within` is far from the goal, so the window lies about the nearest of that.
        let end = goal.approach(around.body, request.from);
        let centre = if goal.within > 8.0 * mesh.cell { end } else { goal.at };
        let apart = (centre - request.from).length() / mesh.cell;
        for reach in WINDOWS.into_iter().filter(|&reach| reach as f64 > apart + 16.0) {
            let (window, area) =
                (mesh.cells_under(Rect::centred(centre, Vec2::ZERO), reach), 4 * reach * reach);
            let way = self.search_in((traveller, mesh), around, request, goal, (Some(window), area as u64));
            if way.is_some() || !mesh.rim(window).into_iter().any(|side| around.has_solids(side)) {
                return way;
            }
        }
        None
    }

    fn search_in(
        &mut self,
        (traveller, mesh): (&Traveller, &mut Mesh),
        around: &Surroundings,
        request: &Request,
        goal: Goal,
        (window, area): (Option<Cells>, u64),
    ) -> Option<Way> {
        let key = Key { mesh: mesh.serial, goal: goal.bits(), window };
        let kept = self.fields.remove(&key).map(|(_, field)| field);
        self.field_bytes -= kept.as_ref().map_or(0, Field::bytes);
        let mut field = kept
            .and_then(|field| field.if_current(mesh, around))
            .unwrap_or_else(|| Field::new(mesh, around, (goal, window), request.from));
        let trail = field.descend(mesh, around, request.from, request.horizon);

        let reach =
            trail.as_ref().map_or(f64::INFINITY, |trail| trail.length + goal.within) / mesh.cell + 8.0;
        self.count(traveller, &key, area.min((reach * reach) as u64));
        self.effort += trail.as_ref().map_or(0, |trail| 4 * trail.places.len() as u64);
        self.keep(key, field);
        Some(pull::taut(around, mesh.slack, request, trail?))
    }

    /// Those who share a search pay for it once.
    fn count(&mut self, traveller: &Traveller, key: &Key, cells: u64) {
        let known = self.counted.iter().position(|(other, _)| other == traveller);
        self.counted.extend(known.is_none().then(|| (traveller.clone(), FxHashMap::default())));
        let at = known.unwrap_or(self.counted.len() - 1);
        let paid = self.counted[at].1.entry((key.goal, key.window)).or_default();
        self.effort += cells.saturating_sub(*paid);
        *paid = cells.max(*paid);
    }

    fn keep(&mut self, key: Key, field: Field) {
        if self.field_bytes + field.bytes() > FIELD_BYTES_KEPT && !self.fields.is_empty() {
            let mut uses = Vec::from_iter(self.fields.values().map(|&(used, _)| used));
            let (_, &mut middle, _) = uses.select_nth_unstable(self.fields.len() / 2);
            self.fields.retain(|_, (used, _)| *used > middle);
            self.field_bytes = self.fields.values().map(|(_, field)| field.bytes()).sum();
        }
        self.field_bytes += field.bytes();
        self.fields.insert(key, (self.uses, field));
    }
}
