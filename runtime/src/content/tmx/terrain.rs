//! What each tile of the level is, from all that the map says of it.

use std::ops::RangeInclusive;

use super::layers::{Grid, Leaf};
use crate::base::{Rect, Vec2, limits};
use crate::content::{Tile, TileKind, TileMap};

/// A centre on a shape's very edge is covered.
const EDGE: f64 = 1e-6;

/// Some tiles of one row.
pub(super) type Run = (i64, RangeInclusive<i64>);

pub(super) struct Terrain {
    grid: Grid,
    /// What classes and collision shapes make of each tile, the upper over the lower.
    painted: TileMap,
    /// What `walls` and `water` say, which wins.
    named: Vec<Tile>,
    /// Tiles and edges gone over, as shapes may overlap without end.
    work: usize,
    /// Rises whenever tiles are set.
    pub changes: usize,
}

impl Terrain {
    pub fn new(grid: Grid) -> Self {
        let floor = vec![Tile::Floor; grid.columns * grid.rows];
        Self {
            grid,
            painted: TileMap::new(grid.columns, grid.rows, floor.clone()),
            named: floor,
            work: 0,
            changes: 0,
        }
    }

    /// The tiles whose centres an outline covers, as far as they may come to lie on the map.
    pub fn cover(&mut self, outline: &[Vec2]) -> Vec<Run> {
        let corners: Vec<Vec2> =
            outline.iter().map(|&at| self.grid.in_tiles(at) - Vec2::splat(0.5)).collect();
        let bounds = corners.iter().fold(Rect::NOWHERE, |all, &at| all.union(Rect { min: at, max: at }));
        let side = limits::MAP_SIDE as f64;
        let between = |from: f64, to: f64| {
            (from - EDGE).max(-side).ceil() as i64..=(to + EDGE).min(side).floor() as i64
        };
        let (mut runs, mut crossings) = (Vec::new(), Vec::new());
        for row in between(bounds.min.y, bounds.max.y) {
            for y in [row as f64 - EDGE / 2.0, row as f64 + EDGE / 2.0] {
                if !self.afford(corners.len()) {
                    return runs;
                }
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                let crossed = edges.filter(|(a, b)| (a.y <= y) != (b.y <= y));
                crossings.clear();
                crossings.extend(crossed.map(|(a, b)| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)));
                crossings.sort_by(f64::total_cmp);
                let inside = crossings.as_chunks().0.iter().map(|&[from, to]| (row, between(from, to)));
                runs.extend(inside.filter(|(_, columns)| !columns.is_empty()));
                runs.dedup();
            }
        }
        runs
    }

    /// Makes these tiles wall or water, if the level's keys name their layer.
    pub fn name(&mut self, leaf: &Leaf, runs: &[Run], from: [i64; 2]) {
        if leaf.is_wall || leaf.is_water {
            self.each(runs, from, |terrain, index| {
                let tile = &mut terrain.named[index];
                *tile = if leaf.is_wall || *tile == Tile::Wall { Tile::Wall } else { Tile::Water };
            });
        }
    }

    pub fn paint(&mut self, kind: &TileKind, runs: &[Run], from: [i64; 2]) {
        self.each(runs, from, |terrain, index| terrain.painted.set(index, kind));
    }

    /// Makes these tiles wall, unless they are of a kind that is.
    pub fn block(&mut self, runs: &[Run], from: [i64; 2]) {
        self.each(runs, from, |Self { painted, .. }, index| {
            if painted.tiles[index] != Tile::Wall {
                painted.set(index, &TileKind::Plain(Tile::Wall));
            }
        });
    }

    fn each(&mut self, runs: &[Run], [across, down]: [i64; 2], visit: impl Fn(&mut Self, usize)) {
        for (row, columns) in runs {
            let (first, last) = (
                (columns.start() + across).max(0),
                (columns.end() + across).min(self.grid.columns as i64 - 1),
            );
            let start = self.painted.index([first, row + down]).filter(|_| first <= last);
            let count = start.map_or(0, |_| (last - first + 1) as usize);
            if !self.afford(count.max(1)) {
                return;
            }
            self.changes += count;
            start.into_iter().flat_map(|start| start..start + count).for_each(|index| visit(self, index));
        }
    }

    fn afford(&mut self, work: usize) -> bool {
        self.work += work;
        self.work <= 4 * limits::LAYER_TILES
    }

    pub fn finish(mut self) -> Result<TileMap, String> {
        if !self.afford(0) {
            return Err(
                "the map's shapes cover its tiles too many times over; merge them, or paint a tile layer"
                    .into(),
            );
        }
        for (index, named) in self.named.into_iter().enumerate() {
            // A kind stays where it extends what its layer is named as, and wall wins over water.
            if named != Tile::Floor && ![named, Tile::Wall].contains(&self.painted.tiles[index]) {
                self.painted.set(index, &TileKind::Plain(named));
            }
        }
        Ok(self.painted)
    }
}
