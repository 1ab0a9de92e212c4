//! What it costs to get to one goal, from each place that has been asked about.
//!
//! It is an A* search from the goal that is taken up again for each new start, so all who go there share it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::mesh::{self, Cells, Link, Mesh, Node, PAGE, cost, distance};
use super::surroundings::{Goal, Surroundings, Weight};
use crate::base::{Rect, Vec2};

const UNKNOWN: u64 = u64::MAX;
const LONGEST_RUN: usize = 32;

pub(super) struct Field {
    costs: Costs,
    /// By cost so far, plus the least that the rest of the way to `towards` can cost.
    frontier: BinaryHeap<Reverse<(u64, Node)>>,
    towards: [i64; 2],
    least: Weight,
    window: Option<Cells>,
    /// The mesh's clock when it was last found to be right.
    checked: u64,
}

#[derive(Default)]
struct Costs {
    /// By page of the mesh. It has one for each page that it depends on.
    pages: Vec<Option<Box<[u64; PAGE]>>>,
    filled: usize,
    extras: FxHashMap<Node, u64>,
}

/// The first places of a way.
pub(super) struct Trail {
    pub places: Vec<Vec2>,
    /// Whether the last of them leads straight to the goal.
    pub is_whole: bool,
    /// What all of the way costs, in units of floor.
    pub length: f64,
}

impl Costs {
    #[inline]
    fn page(&mut self, page: usize) -> &mut [u64; PAGE] {
        if self.pages.len() <= page {
            self.pages.resize(page + 1, None);
        }
        self.pages[page].get_or_insert_with(|| {
            self.filled += 1;
            Box::new([UNKNOWN; PAGE])
        })
    }

    #[inline]
    fn of(&mut self, node: Node) -> &mut u64 {
        if node.slot() == 0 {
            return &mut self.page(node.page())[node.cell()];
        }
        self.page(node.page());
        self.extras.entry(node).or_insert(UNKNOWN)
    }
}

impl Field {
    pub fn new(
        mesh: &mut Mesh,
        around: &Surroundings,
        (goal, window): (Goal, Option<Cells>),
        first: Vec2,
    ) -> Self {
        let (costs, frontier) = Default::default();
        let (towards, least) = (mesh.grains(first), least(around));
        let mut field = Self { costs, frontier, towards, least, window, checked: mesh.clock };

        // It starts from the places about the edge of what is near enough.
        let touch = goal.touch.map_or(0.0, |shape| (shape.size() + around.body.size()).length() / 2.0);
        let band = goal.within - 2.0 * mesh.cell..=goal.within.max(touch) + 1.5 * mesh.cell;
        let map = around.terrain.bounds().map(|bounds| mesh.cells_under(bounds, 0));
        let near = mesh.cells_under(Rect::centred(goal.at, Vec2::ZERO).grown(*band.end()), 0);
        let mut seeds = Vec::new();
        for cell in mesh::each(window.or(map).map_or(near, |all| mesh::overlap(near, all))) {
            field.costs.page(mesh.node(cell).page());
            seeds.extend(
                mesh.places_in(around, cell).filter(|&(_, at)| band.contains(&(at - goal.at).length())),
            );
        }
        for (node, at) in seeds {
            let (end, grains) = (goal.approach(around.body, at), mesh.grains(at));
            if let Some(weight) = around.toll(at, end) {
                let link = Link { to: node, cost: cost(distance(grains, mesh.grains(end)), weight), grains };
                if field.improves(link) {
                    field.queue(link);
                }
            }
        }
        field
    }

    /// Itself, unless something that it depends on has changed.
    pub fn if_current(self, mesh: &Mesh, around: &Surroundings) -> Option<Self> {
        let mut pages = self.costs.pages.iter().enumerate();
        let is_stale = self.checked != mesh.clock
            && pages.any(|(page, costs)| costs.is_some() && mesh.changed_since(page, self.checked));
        (!is_stale && self.least == least(around)).then_some(Self { checked: mesh.clock, ..self })
    }

    pub fn bytes(&self) -> usize {
        let Costs { pages, filled, extras } = &self.costs;
        size_of::<Self>() + 8 * (pages.len() + filled * PAGE) + 16 * (extras.len() + self.frontier.capacity())
    }

    /// The first `most` places of the cheapest way from a point.
    pub fn descend(
        &mut self,
        mesh: &mut Mesh,
        around: &Surroundings,
        from: Vec2,
        most: usize,
    ) -> Option<Trail> {
        let (total, mut node) = [1, 2].into_iter().find_map(|more| {
            let mut starts = mesh.places_near(around, Rect::centred(from, Vec2::ZERO), more);
            starts.retain(|&(_, at)| around.is_open(from, at));
            (!starts.is_empty()).then(|| self.cheapest(mesh, around, from, starts))
        })??;
        let (mut places, length) = (Vec::new(), mesh::in_cells(total) * mesh.cell);
        let mut heading = [0; 2];
        loop {
            places.push(mesh.position(around, node));
            let (left, here, mut next) = (*self.costs.of(node), mesh.grains_of(around, node), None);
            mesh.links(around, node, |link| {
                // Of equal ways it keeps straight on, which leaves the fewest corners to pull.
                let step = [0, 1].map(|n| link.grains[n] - here[n]);
                if self.costs.of(link.to).saturating_add(link.cost) == left
                    && (next.is_none() || step == heading)
                {
                    next = Some((link.to, step));
                }
            });
            match next {
                Some(next) if places.len() < most => (node, heading) = next,
                _ => return Some(Trail { places, is_whole: next.is_none(), length }),
            }
        }
    }

    fn cheapest(
        &mut self,
        mesh: &mut Mesh,
        around: &Surroundings,
        from: Vec2,
        starts: Vec<(Node, Vec2)>,
    ) -> Option<(u64, Node)> {
        let totals = starts.into_iter().filter_map(|(node, at)| {
            let first = cost(distance(mesh.grains(from), mesh.grains(at)), around.toll(from, at)?);
            Some((self.settle(mesh, around, node)?.saturating_add(first), node))
        });
        totals.min_by_key(|&(total, _)| total)
    }

    /// Searches on until the cost of `node` is final, and so is that of each place on any cheapest way from it.
    fn settle(&mut self, mesh: &mut Mesh, around: &Surroundings, node: Node) -> Option<u64> {
        let grains = mesh.grains_of(around, node);
        let rest = self.estimate(grains);
        while let Some(&Reverse((rank, next))) = self.frontier.peek()
            && rank <= self.costs.of(node).saturating_add(rest)
        {
            self.frontier.pop();
            // One that was since reached more cheaply has had its turn.
            if rank == self.costs.of(next).saturating_add(self.estimate(mesh.grains_of(around, next))) {
                self.expand(mesh, around, next);
            }
        }
        let is_in_reach = self.window.is_none_or(|window| Mesh::is_within(grains, window));
        Some(*self.costs.of(node)).filter(|&cost| cost != UNKNOWN && is_in_reach)
    }

    /// Offers each neighbour the way through `node`. Along a corridor it goes straight on, out of turn, which
    /// spares the heap: a place that is later reached more cheaply is simply expanded again.
    fn expand(&mut self, mesh: &mut Mesh, around: &Surroundings, mut node: Node) {
        let mut so_far = *self.costs.of(node);
        for run in 1.. {
            let (mut ways, mut held) = (0, None);
            mesh.links(around, node, |link| {
                let link = Link { cost: so_far.saturating_add(link.cost), ..link };
                ways += 1;
                if self.improves(link)
                    && let Some(other) = held.replace(link)
                {
                    self.queue(other);
                }
            });
            match held {
                Some(link) if ways <= 2 && run < LONGEST_RUN => (node, so_far) = (link.to, link.cost),
                _ => return held.into_iter().for_each(|link| self.queue(link)),
            }
        }
    }

    /// Takes note of a way whose whole cost is `link.cost`, if that is the cheapest yet.
    #[inline]
    fn improves(&mut self, link: Link) -> bool {
        let known = self.costs.of(link.to);
        let is_better =
            link.cost < *known && self.window.is_none_or(|window| Mesh::is_within(link.grains, window));
        *known = if is_better { link.cost } else { *known };
        is_better
    }

    #[inline]
    fn queue(&mut self, link: Link) {
        self.frontier.push(Reverse((link.cost.saturating_add(self.estimate(link.grains)), link.to)));
    }

    #[inline]
    fn estimate(&self, grains: [i64; 2]) -> u64 {
        cost(distance(grains, self.towards), self.least)
    }
}

/// The least that a tile of this map weighs, a deleted kind included.
fn least(around: &Surroundings) -> Weight {
    Surroundings::least_of(around.terrain.map.iter().flat_map(|map| map.palette()).map(|def| def.path_cost))
}
