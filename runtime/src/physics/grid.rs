//! A hashed grid of boxes, with larger cells for larger boxes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::{Rect, ThingId, Vec2};

/// The side of a cell at each level.
const SIDES: [f64; 5] = [4.0, 32.0, 256.0, 2048.0, 16384.0];
const SCALES: [f64; 5] = [1.0 / SIDES[0], 1.0 / SIDES[1], 1.0 / SIDES[2], 1.0 / SIDES[3], 1.0 / SIDES[4]];
/// Added to coordinates so that a cast rounds them down; `floor` is a library call on plain x86-64.
/// The fraction keeps cells' edges off tiles' edges, where each box on a tile would reach over.
const OFFSET: f64 = (1 << 22) as f64 + 0.125;

/// The entries of a cell that a removal looks through.
const FEW: usize = 32;

/// Boxes by where they are: hashed square cells at a few scales, so that a box is in four cells
/// at most, and adding or removing one costs the same however many there are.
pub(super) struct Grid {
    /// Its cells are this many times smaller than `SIDES`.
    zoom: f64,
    levels: [Level; SIDES.len()],
    /// Where each entry of a crowded cell is, beyond the first few, by level, cell and thing.
    crowds: FxHashMap<(usize, [u32; 2], ThingId), usize>,
}

/// The cells of one size that hold something.
type Level = FxHashMap<[u32; 2], SmallVec<[Entry; 1]>>;

#[derive(Clone, Copy)]
struct Entry {
    id: ThingId,
    bounds: Bounds,
    /// Whether this cell is in the box's first column, and in its first row.
    first: [bool; 2],
}

/// Left, top, right and bottom, rounded outwards.
#[derive(Clone, Copy)]
struct Bounds([f32; 4]);

impl Bounds {
    fn around(Rect { min, max }: Rect) -> Self {
        let (down, up) = (|n: f64| (n as f32).next_down(), |n: f64| (n as f32).next_up());
        Self([down(min.x), down(min.y), up(max.x), up(max.y)])
    }

    #[inline]
    fn meets(self, Self([left, top, right, bottom]): Self) -> bool {
        (self.0[0] <= right) & (left <= self.0[2]) & (self.0[1] <= bottom) & (top <= self.0[3])
    }

    fn rect(self) -> Rect {
        let [left, top, right, bottom] = self.0.map(f64::from);
        Rect { min: Vec2::new(left, top), max: Vec2::new(right, bottom) }
    }
}

/// The cells that a rectangle covers at one level, both ends included.
#[derive(Clone, Copy)]
struct Cells {
    level: usize,
    min: [u32; 2],
    max: [u32; 2],
}

impl Cells {
    fn under(rect: Rect, level: usize) -> Self {
        let scale = SCALES[level];
        let cell = |n: f64| ((n + OFFSET) * scale) as u32;
        Self { level, min: [cell(rect.min.x), cell(rect.min.y)], max: [cell(rect.max.x), cell(rect.max.y)] }
    }

    fn holding(rect: Rect) -> Self {
        let longest = rect.size().x.max(rect.size().y);
        Self::under(rect, SIDES.iter().position(|&side| longest <= side).unwrap_or(SIDES.len() - 1))
    }

    fn count(self) -> u64 {
        let along = |axis: usize| u64::from(self.max[axis].saturating_sub(self.min[axis])) + 1;
        along(0).saturating_mul(along(1))
    }

    fn contains(self, cell: [u32; 2]) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&cell[axis]))
    }

    fn each(self, mut visit: impl FnMut([u32; 2])) {
        for row in self.min[1]..self.max[1].saturating_add(1) {
            for column in self.min[0]..self.max[0].saturating_add(1) {
                visit([column, row]);
            }
        }
    }

    fn each_filled(self, level: &Level, mut visit: impl FnMut([u32; 2], &[Entry])) {
        if self.count() <= level.len() as u64 + 4 {
            self.each(|cell| level.get(&cell).into_iter().for_each(|entries| visit(cell, entries)));
        } else {
            level
                .iter()
                .filter(|(cell, _)| self.contains(**cell))
                .for_each(|(cell, entries)| visit(*cell, entries));
        }
    }

    fn first(self, cell: [u32; 2]) -> [bool; 2] {
        [cell[0] == self.min[0], cell[1] == self.min[1]]
    }
}

impl Grid {
    /// A `fine` one is for small boxes that stand packed together, each of which asks for its neighbours.
    pub fn new(fine: bool) -> Self {
        Self { zoom: if fine { 4.0 } else { 1.0 }, levels: Default::default(), crowds: Default::default() }
    }

    fn zoomed(&self, rect: Rect) -> Rect {
        Rect { min: rect.min * self.zoom, max: rect.max * self.zoom }
    }

    pub fn insert(&mut self, id: ThingId, rect: Rect) {
        let (cells, bounds) = (Cells::holding(self.zoomed(rect)), Bounds::around(rect));
        let level = &mut self.levels[cells.level];
        cells.each(|cell| {
            let entries = level.entry(cell).or_default();
            if entries.len() >= FEW {
                self.crowds.insert((cells.level, cell, id), entries.len());
            }
            entries.push(Entry { id, bounds, first: cells.first(cell) });
        });
    }

    /// `rect` is what it was inserted with.
    pub fn remove(&mut self, id: ThingId, rect: Rect) {
        let cells = Cells::holding(self.zoomed(rect));
        let level = &mut self.levels[cells.level];
        let mut found = 0;
        cells.each(|cell| {
            let Some(entries) = level.get_mut(&cell) else { return };
            let among_first = entries.iter().take(FEW).position(|entry| entry.id == id);
            let Some(at) = among_first.or_else(|| self.crowds.remove(&(cells.level, cell, id))) else {
                return;
            };
            entries.swap_remove(at);
            found += 1;
            if let Some(moved) = entries.get(at).filter(|_| entries.len() >= FEW) {
                let key = (cells.level, cell, moved.id);
                _ = if at < FEW { self.crowds.remove(&key) } else { self.crowds.insert(key, at) };
            }
            if entries.is_empty() {
                level.remove(&cell);
            }
        });
        debug_assert_eq!(found, cells.count(), "{id} was inserted with another rectangle");
    }

    /// Visits each box that may meet `rect` once, in no useful order.
    pub fn visit(&self, rect: Rect, visit: &mut impl FnMut(ThingId, Rect)) {
        let sought = Bounds::around(rect);
        for (cells, filled) in self.levels_under(rect) {
            cells.each_filled(filled, |cell, entries| {
                // A box in several cells is reported from the first that it shares with `rect`.
                let [left, top] = cells.first(cell);
                let is_hit = |entry: &Entry| {
                    (left | entry.first[0]) & (top | entry.first[1]) & entry.bounds.meets(sought)
                };
                // As bits first: in a crowd, a branch on each would mostly be guessed wrong.
                for some in entries.chunks(64) {
                    let mut hits = some.iter().rfold(0, |hits, entry| hits << 1 | u64::from(is_hit(entry)));
                    while let Some(entry) = some.get(hits.trailing_zeros() as usize) {
                        visit(entry.id, entry.bounds.rect());
                        hits &= hits - 1;
                    }
                }
            });
        }
    }

    /// What is left of `budget` once a visit has paid one for each cell and entry. It costs no more than that itself.
    pub fn budget_left(&self, rect: Rect, mut budget: usize) -> Option<usize> {
        for (cells, filled) in self.levels_under(rect) {
            budget = budget.checked_sub(cells.count().min(filled.len() as u64) as usize)?;
            let mut entries = 0;
            cells.each_filled(filled, |_, all| entries += all.len());
            budget = budget.checked_sub(entries)?;
        }
        Some(budget)
    }

    fn levels_under(&self, rect: Rect) -> impl Iterator<Item = (Cells, &Level)> {
        let used = self.levels.iter().enumerate().filter(|(_, filled)| !filled.is_empty());
        let rect = self.zoomed(rect);
        used.map(move |(level, filled)| (Cells::under(rect, level), filled))
    }
}
