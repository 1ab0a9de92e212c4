//! The places where one body fits, and the steps between them.
//!
//! There is a place in each cell of a lattice, which lies so that the body fits wherever the tiles let it.
//! Things stand anywhere, so each adds places round its outline, by which a gap between two is found.

use rustc_hash::FxHashMap;

use super::surroundings::{CLEARANCE, Goal, Obstacle, Surroundings, Weight};
use crate::base::{Rect, Shape, Vec2};
use crate::content::Tile;
use crate::physics::{Pair, SLOP};

const SIDE: i64 = 16;
pub(super) const PAGE: usize = (SIDE * SIDE) as usize;
/// An endless floor gathers pages without end. The largest map has fewer.
const MOST_PAGES: usize = 20_000;
const EXTRAS_A_CELL: usize = 15;
/// Parts of a cell, in which distances are whole numbers.
const GRAIN: i64 = 16;
/// The sides, and then the diagonals, each of which lies between the side of its number and the next.
const STEPS: [[i64; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

pub(super) type Cell = [i64; 2];
/// The first and the last.
pub(super) type Cells = [Cell; 2];

/// A page, a slot and a cell of that page. Slot 0 is the lattice's own place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Node(u32);

impl Node {
    fn new(page: usize, slot: usize, cell: usize) -> Self {
        Self((page << 12 | slot << 8 | cell) as u32)
    }

    pub fn page(self) -> usize {
        self.0 as usize >> 12
    }

    pub fn slot(self) -> usize {
        self.0 as usize >> 8 & 15
    }

    pub fn cell(self) -> usize {
        self.0 as usize & 255
    }
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub to: Node,
    pub cost: u64,
    /// Where `to` is, in grains.
    pub grains: [i64; 2],
}

pub(super) struct Mesh {
    /// No other mesh has had it.
    pub serial: u64,
    pub cell: f64,
    /// How far the body can shift from a place of the lattice, and stay on the same tiles.
    pub slack: Vec2,
    /// The tiles that the body covers.
    span: [i64; 2],
    /// How far from a place something can be, and still bear on its steps.
    reach: f64,
    numbers: FxHashMap<Cell, usize>,
    pages: Vec<Page>,
    shunned: Vec<Rect>,
    /// Counts the changes.
    pub clock: u64,
}

struct Page {
    first: Cell,
    changed: u64,
    places: Option<Box<Places>>,
}

struct Places {
    /// 0 where the body does not fit.
    weights: [Weight; PAGE],
    /// A bit for each of `STEPS` that the tiles allow.
    open: [u8; PAGE],
    /// An obstacle is near, so its links are worked out one by one.
    cluttered: [bool; PAGE],
    /// By cell.
    extras: Vec<(usize, Vec2)>,
    obstacles: Vec<Obstacle>,
    links: FxHashMap<Node, Box<[Link]>>,
}

pub(super) fn cell_size(around: &Surroundings) -> f64 {
    let size = around.body.size();
    if around.terrain.map.is_some() { around.terrain.tile_size } else { size.x.max(size.y).max(0.5) }
}

/// The length of a way of straight and diagonal steps. Twelve to seventeen is within 0.2 % of their ratio.
pub(super) fn distance(a: [i64; 2], b: [i64; 2]) -> u64 {
    let (x, y) = (a[0].abs_diff(b[0]), a[1].abs_diff(b[1]));
    12 * x.max(y) + 5 * x.min(y)
}

impl Mesh {
    pub fn new(around: &Surroundings, serial: u64) -> Self {
        let (cell, size) = (cell_size(around), around.body.size());
        let span = [size.x, size.y].map(|side| ((side - 2.0 * SLOP) / cell).ceil().max(1.0));
        let slack =
            around.terrain.map.as_ref().map_or(Vec2::ZERO, |_| (Vec2::from(span) * cell - size) / 2.0);
        let (numbers, pages, shunned, clock) = Default::default();
        let reach = size.x.max(size.y) / 2.0 + 1.5 * cell + 2.0 * CLEARANCE;
        Self { serial, cell, slack, span: span.map(|n| n as i64), reach, numbers, pages, shunned, clock }
    }

    /// Before a search. `serial` is one that no mesh has had.
    pub fn prepare(&mut self, shunned: Vec<Rect>, serial: u64) {
        if self.pages.len() > MOST_PAGES {
            (self.numbers, self.pages, self.serial) = (FxHashMap::default(), Vec::new(), serial << 32);
        }
        let old = std::mem::take(&mut self.shunned);
        for nth in (0..old.len().max(shunned.len())).filter(|&nth| old.get(nth) != shunned.get(nth)) {
            [old.get(nth), shunned.get(nth)].into_iter().flatten().for_each(|&rect| self.disturb(rect));
        }
        self.shunned = shunned;
    }

    pub fn disturb(&mut self, rect: Rect) {
        let [first, last] = self.cells_under(rect.grown(self.reach), 2).map(|cell| cell.map(|n| n & -SIDE));
        self.clock += 1;
        let clock = self.clock;
        let clear = |page: &mut Page| (page.changed, page.places) = (clock, None);
        if ((last[0] - first[0]) / SIDE + 1).saturating_mul((last[1] - first[1]) / SIDE + 1)
            > self.pages.len() as i64
        {
            self.pages.iter_mut().filter(|page| contains([first, last], page.first)).for_each(clear);
        } else {
            for page in each([first, last].map(|cell| cell.map(|n| n / SIDE))) {
                if let Some(&number) = self.numbers.get(&page) {
                    clear(&mut self.pages[number]);
                }
            }
        }
    }

    pub fn changed_since(&self, page: usize, clock: u64) -> bool {
        self.pages[page].changed > clock
    }

    fn centre(&self, [column, row]: Cell) -> Vec2 {
        Vec2::new(column as f64 + self.span[0] as f64 / 2.0, row as f64 + self.span[1] as f64 / 2.0)
            * self.cell
    }

    /// In cells from the lattice's first place.
    fn measure(&self, at: Vec2) -> [f64; 2] {
        ((at - self.centre([0, 0])) / self.cell).into()
    }

    pub fn grains(&self, at: Vec2) -> [i64; 2] {
        self.measure(at).map(|n| (n * GRAIN as f64).round() as i64)
    }

    /// The cells that a rectangle reaches into, and `more` on every side.
    pub fn cells_under(&self, rect: Rect, more: i64) -> Cells {
        [(rect.min, -more), (rect.max, more)]
            .map(|(at, by)| self.measure(at).map(|n| (n + 0.5).floor() as i64 + by))
    }

    /// The four edges of a window, thick enough that a clear ring of places lies within them.
    pub fn rim(&self, cells: Cells) -> [Rect; 4] {
        let [min, max] = cells.map(|cell| self.centre(cell));
        let (right, below) = (Vec2::new(max.x, min.y), Vec2::new(min.x, max.y));
        [(min, right), (min, below), (right, max), (below, max)]
            .map(|(min, max)| Rect { min, max }.grown(self.reach))
    }

    pub fn is_within(grains: [i64; 2], cells: Cells) -> bool {
        contains(cells.map(|cell| cell.map(|n| n * GRAIN)), grains)
    }

    fn cell_of(&self, node: Node) -> Cell {
        let ([column, row], cell) = (self.pages[node.page()].first, node.cell() as i64);
        [column + cell % SIDE, row + cell / SIDE]
    }

    pub fn position(&mut self, around: &Surroundings, node: Node) -> Vec2 {
        match node.slot().checked_sub(1) {
            None => self.centre(self.cell_of(node)),
            Some(nth) => extras_of(self.places(around, node.page()), node.cell())[nth].1,
        }
    }

    pub fn grains_of(&mut self, around: &Surroundings, node: Node) -> [i64; 2] {
        if node.slot() == 0 {
            return self.cell_of(node).map(|n| n * GRAIN);
        }
        let at = self.position(around, node);
        self.grains(at)
    }

    /// The lattice's own node of a cell, whether the body fits there or not.
    pub fn node(&mut self, cell: Cell) -> Node {
        let page = *self.numbers.entry(cell.map(|n| n.div_euclid(SIDE))).or_insert_with(|| {
            self.pages.push(Page { first: cell.map(|n| n & -SIDE), changed: 0, places: None });
            self.pages.len() - 1
        });
        Node::new(page, 0, (cell[1].rem_euclid(SIDE) * SIDE + cell[0].rem_euclid(SIDE)) as usize)
    }

    /// The places of a cell.
    pub fn places_in(&mut self, around: &Surroundings, cell: Cell) -> impl Iterator<Item = (Node, Vec2)> {
        let (node, centre) = (self.node(cell), self.centre(cell));
        let places = &*self.places(around, node.page());
        let extras = extras_of(places, node.cell()).iter().enumerate();
        let own = (places.weights[node.cell()] > 0).then_some((node, centre));
        own.into_iter()
            .chain(extras.map(move |(nth, &(cell, at))| (Node::new(node.page(), nth + 1, cell), at)))
    }

    /// The places in the cells about a point, nearest first.
    pub fn places_near(&mut self, around: &Surroundings, rect: Rect, more: i64) -> Vec<(Node, Vec2)> {
        let mut near = Vec::with_capacity(9);
        each(self.cells_under(rect, more)).for_each(|cell| near.extend(self.places_in(around, cell)));
        near.sort_by(|a, b| (a.1 - rect.centre()).length().total_cmp(&(b.1 - rect.centre()).length()));
        near
    }

    /// A goal at the nearest place from which `goal` is reached, which stays the same while that moves a little.
    pub fn beside(&mut self, around: &Surroundings, goal: Goal) -> Option<Goal> {
        let exact = Goal { within: 0.0, ..goal };
        let near = self.places_near(around, Rect::centred(goal.at, Vec2::ZERO), 1);
        let (_, at) =
            near.into_iter().find(|&(_, at)| around.is_open(at, exact.approach(around.body, at)))?;
        Some(Goal { at, within: (goal.within - 2.2 * self.cell).max(0.0), touch: None })
    }

    /// Visits the steps from a node, always in the same order. Each costs what the step back does.
    #[inline]
    pub fn links(&mut self, around: &Surroundings, node: Node, mut visit: impl FnMut(Link)) {
        if node.slot() == 0 && !self.places(around, node.page()).cluttered[node.cell()] {
            return self.lattice_links(around, node, visit);
        }
        if !self.places(around, node.page()).links.contains_key(&node) {
            let links = self.cluttered_links(around, node).into();
            self.places(around, node.page()).links.insert(node, links);
        }
        self.places(around, node.page()).links[&node].iter().for_each(|&link| visit(link));
    }

    #[inline]
    fn lattice_links(&mut self, around: &Surroundings, node: Node, mut visit: impl FnMut(Link)) {
        let ([column, row], places) = (self.cell_of(node), self.places(around, node.page()));
        let (weight, mut open) = (u64::from(places.weights[node.cell()]), places.open[node.cell()]);
        while open != 0 {
            let step @ [across, down] = STEPS[open.trailing_zeros() as usize];
            open &= open - 1;
            let next = [column + across, row + down];
            let to = match (next[0] ^ column | next[1] ^ row) & -SIDE {
                0 => Node(node.0.wrapping_add_signed((down * SIDE + across) as i32)),
                _ => self.node(next),
            };
            let both = weight + u64::from(self.places(around, to.page()).weights[to.cell()]);
            visit(Link {
                to,
                cost: distance([0; 2], step) * GRAIN as u64 * both,
                grains: next.map(|n| n * GRAIN),
            });
        }
    }

    fn cluttered_links(&mut self, around: &Surroundings, node: Node) -> Vec<Link> {
        let (at, cell, mut links) = (self.position(around, node), self.cell_of(node), Vec::new());
        let within = Rect::centred(self.centre(cell), Vec2::ZERO).grown(self.reach);
        let mut nearby = self.places(around, node.page()).obstacles.clone();
        nearby.retain(|it| it.shape.bounds(it.at).meets(within));
        let obstacles = |_, visit: &mut dyn FnMut(Obstacle)| nearby.iter().copied().for_each(visit);
        let here = Surroundings { obstacles: &obstacles, ..*around };
        // Either end must come to the same answer, to the last bit.
        let ordered = |to: Vec2| if (at.x, at.y) < (to.x, to.y) { (at, to) } else { (to, at) };

        if node.slot() == 0 {
            self.lattice_links(around, node, |link| links.push(link));
            links.retain_mut(|link| {
                let (from, to) = ordered(self.centre(link.grains.map(|n| n / GRAIN)));
                here.things_on(from, to)
                    .inspect(|&weight| link.cost += cost(GRAIN as u64 * 12, weight))
                    .is_some()
            });
        }
        let mut others = Vec::new();
        each([cell.map(|n| n - 1), cell.map(|n| n + 1)])
            .for_each(|cell| others.extend(self.places_in(around, cell)));
        for (to, other) in others.into_iter().filter(|&(to, _)| to != node && to.slot() + node.slot() > 0) {
            let ((a, b), grains) = (ordered(other), self.grains(other));
            let length = distance(self.grains(at), grains).max(1);
            links.extend(here.toll(a, b).map(|weight| Link { to, cost: cost(length, weight), grains }));
        }
        links
    }

    #[inline]
    fn places(&mut self, around: &Surroundings, page: usize) -> &mut Places {
        if self.pages[page].places.is_none() {
            self.pages[page].places = Some(self.survey(around, self.pages[page].first));
        }
        self.pages[page].places.as_mut().expect("it was just filled in")
    }

    #[cold]
    fn survey(&self, around: &Surroundings, first: Cell) -> Box<Places> {
        let cells = [first, first.map(|n| n + SIDE - 1)];
        let within = Rect { min: self.centre(cells[0]), max: self.centre(cells[1]) }.grown(self.reach);
        let mut obstacles = Vec::new();
        (around.obstacles)(within, &mut |it| {
            obstacles.extend(it.shape.bounds(it.at).meets(within).then_some(it))
        });

        // The page, with a border of one.
        const WIDE: i64 = SIDE + 2;
        let place = |cell: Cell| ((cell[1] - first[1] + 1) * WIDE + cell[0] - first[0] + 1) as usize;
        let (bordered, mut weights) =
            ([first.map(|n| n - 1), first.map(|n| n + SIDE)], [0; (WIDE * WIDE) as usize]);
        for cell in each(bordered) {
            let covered = [cell, [cell[0] + self.span[0] - 1, cell[1] + self.span[1] - 1]];
            if each(covered).all(|tile| around.terrain.tile(tile) == Tile::Floor) {
                weights[place(cell)] = around.weight_at(self.centre(cell));
            }
        }
        let (mut cluttered, mut extras) = ([false; PAGE], Vec::new());
        let index = |cell: Cell| ((cell[1] - first[1]) * SIDE + cell[0] - first[0]) as usize;
        for it in &obstacles {
            let (near, pair) = (
                self.cells_under(it.shape.bounds(it.at).grown(self.reach), 0),
                Pair::new(around.body, it.shape),
            );
            each(overlap(near, cells)).for_each(|cell| cluttered[index(cell)] = true);
            for cell in each(overlap(near, bordered))
                .filter(|&cell| it.solid && pair.overlaps(self.centre(cell) - it.at))
            {
                weights[place(cell)] = 0;
            }
            for at in self.outline(around.body, it, cells) {
                let [cell, _] = self.cells_under(Rect { min: at, max: at }, 0);
                extras.extend((contains(cells, cell) && around.fits(at)).then(|| (index(cell), at)));
            }
        }
        extras.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.x.total_cmp(&b.1.x)).then(a.1.y.total_cmp(&b.1.y)));
        extras.dedup();
        let extras = extras
            .chunk_by(|a, b| a.0 == b.0)
            .flat_map(|own| own.iter().take(EXTRAS_A_CELL))
            .copied()
            .collect();

        let links = FxHashMap::default();
        let mut places =
            Box::new(Places { weights: [0; PAGE], open: [0; PAGE], cluttered, extras, obstacles, links });
        for cell in each(cells).filter(|&cell| weights[place(cell)] > 0) {
            let (own, next) =
                (weights[place(cell)], STEPS.map(|[x, y]| weights[place([cell[0] + x, cell[1] + y])]));
            // A diagonal cuts no corner of a wall, nor of a tile that is worse than its ends.
            let passes = |step: usize| {
                [step % 4, (step + 1) % 4].iter().all(|&side| (1..=own.max(next[step])).contains(&next[side]))
            };
            let is_open = |step: usize| next[step] > 0 && (step < 4 || passes(step));
            places.weights[index(cell)] = own;
            places.open[index(cell)] = (0..8).map(|step| u8::from(is_open(step)) << step).sum();
        }
        places
    }

    /// Where the body just clears an obstacle: at its corners, and along its sides within `cells`.
    fn outline(&self, body: Shape, it: &Obstacle, cells: Cells) -> Vec<Vec2> {
        let half = (body.size() + it.shape.size()) / 2.0 + Vec2::splat(CLEARANCE);
        // An octagon lies closer round a circle than a square does.
        let bevel = if let Shape::Circle(radius) = it.shape { radius * (2.0 - 2.0_f64.sqrt()) } else { 0.0 };
        let corners = [Vec2::new(half.x - bevel, half.y), Vec2::new(half.x, half.y - bevel)];
        let signs = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
        let mut points = Vec::from_iter(
            signs.iter().flat_map(|[x, y]| corners.map(|to| it.at + Vec2::new(to.x * x, to.y * y))),
        );
        for line in (0..SIDE).map(|nth| self.centre(cells[0].map(|n| n + nth))) {
            if 2.0 * half.x > self.cell && (line.x - it.at.x).abs() < half.x - bevel {
                points.extend([-half.y, half.y].map(|y| Vec2::new(line.x, it.at.y + y)));
            }
            if 2.0 * half.y > self.cell && (line.y - it.at.y).abs() < half.y - bevel {
                points.extend([-half.x, half.x].map(|x| Vec2::new(it.at.x + x, line.y)));
            }
        }
        points
    }
}

/// What a step costs that is all of one weight.
pub(super) fn cost(length: u64, weight: Weight) -> u64 {
    2 * length * u64::from(weight)
}

/// How many cells of floor a cost comes to.
pub(super) fn in_cells(cost: u64) -> f64 {
    cost as f64 / self::cost(12 * GRAIN as u64, Surroundings::least_of([].into_iter())) as f64
}

fn extras_of(places: &Places, cell: usize) -> &[(usize, Vec2)] {
    let from = |cell: usize| places.extras.partition_point(|extra| extra.0 < cell);
    &places.extras[from(cell)..from(cell + 1)]
}

pub(super) fn each([first, last]: Cells) -> impl Iterator<Item = Cell> {
    (first[1]..last[1] + 1).flat_map(move |row| (first[0]..last[0] + 1).map(move |column| [column, row]))
}

fn contains([first, last]: Cells, cell: Cell) -> bool {
    (0..2).all(|n| (first[n]..=last[n]).contains(&cell[n]))
}

pub(super) fn overlap(a: Cells, b: Cells) -> Cells {
    [[0, 1].map(|n| a[0][n].max(b[0][n])), [0, 1].map(|n| a[1][n].min(b[1][n]))]
}
