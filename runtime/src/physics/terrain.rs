//! What the tiles of the map stop: bodies, shots and sight.

use std::sync::Arc;

use super::{Blocker, Pair, SLOP, Trajectory};
use crate::base::{Rect, Shape, Vec2};
use crate::content::{DEFAULT_TILE_SIZE, Tile, TileDef, TileKind, TileMap};

/// The tiles that stop a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Barrier {
    Walls,
    WallsAndWater,
}

/// The level's tiles, laid out in the world. The map is its own index, so walls cost nothing.
#[derive(Clone, Debug)]
pub(crate) struct Terrain {
    pub tile_size: f64,
    pub map: Option<Arc<TileMap>>,
}

impl Default for Terrain {
    fn default() -> Self {
        Self { tile_size: DEFAULT_TILE_SIZE, map: None }
    }
}

impl Terrain {
    pub fn tile(&self, [column, row]: [i64; 2]) -> Tile {
        self.map.as_ref().map_or(Tile::Floor, |map| map.get(column, row))
    }

    /// None for a plain tile.
    pub fn def(&self, tile: [i64; 2]) -> Option<&Arc<TileDef>> {
        self.map.as_ref().and_then(|map| map.def(map.index(tile)?))
    }

    pub fn kind(&self, tile: [i64; 2]) -> TileKind {
        self.def(tile).map_or(TileKind::Plain(self.tile(tile)), |def| TileKind::Own(def.clone()))
    }

    pub fn is_of_kind(&self, tile: [i64; 2], name: &str) -> bool {
        self.def(tile).is_some_and(|def| def.surface.name == name)
    }

    pub fn centre(&self, [column, row]: [i64; 2]) -> Vec2 {
        Vec2::new(column as f64 + 0.5, row as f64 + 0.5) * self.tile_size
    }

    pub fn shape(&self) -> Shape {
        Shape::Box(Vec2::splat(self.tile_size))
    }

    /// The column and row that a point lies in.
    pub fn locate(&self, point: Vec2) -> [i64; 2] {
        [point.x, point.y].map(|n| (n / self.tile_size).floor() as i64)
    }

    pub fn bounds(&self) -> Option<Rect> {
        let map = self.map.as_ref()?;
        Some(Rect { min: Vec2::ZERO, max: Vec2::new(map.columns as f64, map.rows as f64) * self.tile_size })
    }

    pub fn in_wall(&self, point: Vec2) -> bool {
        self.tile(self.locate(point)) == Tile::Wall
    }

    pub fn is_beyond_map(&self, point: Vec2) -> bool {
        self.bounds().is_some_and(|bounds| !bounds.contains(Rect { min: point, max: point }))
    }

    /// The columns and rows under `rect`, out to `border` tiles beyond the map. None without a map.
    pub fn tiles_under(&self, rect: Rect, border: i64) -> impl Iterator<Item = [i64; 2]> + use<> {
        let ([left, top], [right, bottom]) = self.map.as_ref().map_or(([0; 2], [-1; 2]), |map| {
            let (min, max) = (self.locate(rect.min), self.locate(rect.max));
            let last = [map.columns, map.rows].map(|count| count as i64 - 1 + border);
            (min.map(|n| n.max(-border)), [max[0].min(last[0]), max[1].min(last[1])])
        });
        (top..=bottom).flat_map(move |row| (left..=right).map(move |column| [column, row]))
    }

    /// The tiles under `rect` that stop a body.
    pub fn blockers(&self, rect: Rect, barrier: Barrier) -> impl Iterator<Item = Blocker> {
        let stops = move |tile: Tile| {
            tile == Tile::Wall || (tile == Tile::Water && barrier == Barrier::WallsAndWater)
        };
        self.tiles_under(rect, 1).filter(move |&tile| stops(self.tile(tile))).map(|tile| Blocker {
            id: None,
            shape: self.shape(),
            from: self.centre(tile),
            step: Vec2::ZERO,
            walks: false,
        })
    }

    /// A box round the walls and water in `rect`. A large `rect` is not looked through.
    pub fn survey(&self, rect: Rect) -> Rect {
        let Some(map) = self.bounds() else { return Rect::NOWHERE };
        if self.is_large(rect) || !map.contains(rect) {
            return rect;
        }
        self.blockers(rect, Barrier::WallsAndWater)
            .fold(Rect::NOWHERE, |all, tile| all.union(tile.shape.bounds(tile.from)))
    }

    /// A box round the tiles in `rect` that act on whoever stands on them.
    pub fn survey_surfaces(&self, rect: Rect) -> Rect {
        if self.map.as_ref().is_none_or(|map| map.palette().is_empty()) {
            return Rect::NOWHERE;
        }
        if self.is_large(rect) {
            return rect;
        }
        let acting = self.tiles_under(rect, 0).filter(|&tile| self.def(tile).is_some_and(|def| def.acts()));
        acting.fold(Rect::NOWHERE, |all, tile| all.union(self.shape().bounds(self.centre(tile))))
    }

    /// Whether only floor lies under a small `rect`. For a large one it is false, unseen.
    pub fn is_all_floor(&self, rect: Rect) -> bool {
        // Left of the map and above it all is wall, so a cast rounds the right way wherever that matters.
        let [left, top, right, bottom] =
            [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(|n| (n / self.tile_size) as i64);
        rect.min.x.min(rect.min.y) >= 0.0
            && (right - left).max(bottom - top) < 4
            && (top..bottom + 1)
                .all(|row| (left..right + 1).all(|column| self.tile([column, row]) == Tile::Floor))
    }

    fn is_large(&self, rect: Rect) -> bool {
        rect.size().x * rect.size().y > 256.0 * self.tile_size * self.tile_size
    }

    /// The tiles of the map that a line passes through, in order, each with the share of the line before it.
    pub fn tiles_along(&self, from: Vec2, to: Vec2) -> impl Iterator<Item = (f64, [i64; 2])> + use<> {
        // One tile beyond the map stands for all that lies that way.
        let size = self.map.as_ref().map_or([0; 2], |map| [map.columns as i64, map.rows as i64]);
        let [first, last] =
            [from, to].map(|end| self.locate(end)).map(|tile| [0, 1].map(|n| tile[n].clamp(-1, size[n])));
        let (from, step) =
            (<[f64; 2]>::from(from / self.tile_size), <[f64; 2]>::from((to - from) / self.tile_size));
        let next = move |&(_, tile): &(f64, [i64; 2])| {
            let leaves = [0, 1].map(|n| {
                let edge = tile[n] + i64::from(last[n] > tile[n]);
                if tile[n] == last[n] { f64::INFINITY } else { (edge as f64 - from[n]) / step[n] }
            });
            let share = leaves[0].min(leaves[1]);
            let onward =
                [0, 1].map(|n| tile[n] + (last[n] - tile[n]).signum() * i64::from(leaves[n] == share));
            (tile != last).then_some((share.clamp(0.0, 1.0), onward))
        };
        let on_map = move |(_, tile): &(f64, [i64; 2])| (0..2).all(|n| (0..size[n]).contains(&tile[n]));
        std::iter::successors(Some((0.0, first)), next).filter(on_map)
    }

    /// The tiles that a centre passes over in a tick, each with the time at which it got there.
    pub fn tiles_crossed(&self, trajectory: &Trajectory) -> impl Iterator<Item = (f64, [i64; 2])> {
        trajectory.legs().flat_map(|[(start, from), (end, to)]| {
            self.tiles_along(from, to).map(move |(share, tile)| (start + (end - start) * share, tile))
        })
    }

    /// Whether a body there is clear of walls and water. Touching is clear.
    pub fn admits(&self, body: Shape, at: Vec2) -> bool {
        let pair = Pair::new(body, self.shape());
        !self.is_beyond_map(at)
            && !self
                .blockers(body.bounds(at), Barrier::WallsAndWater)
                .any(|tile| pair.overlaps(at - tile.from))
    }

    /// The share of `step` that a point which starts in a wall takes to come out of it.
    pub fn emergence(&self, from: Vec2, step: Vec2) -> f64 {
        let probes = (step.length() * 8.0 / self.tile_size).ceil().clamp(1.0, 1e5) as u32;
        let mut shares = (0..probes).map(|probe| f64::from(probe) / f64::from(probes));
        shares.find(|&share| !self.in_wall(from + step * share)).unwrap_or(1.0)
    }

    /// The share of a line that comes before a wall, and the way that the wall faces. One that it starts in does not count.
    pub fn first_wall(&self, from: Vec2, to: Vec2) -> Option<(f64, Vec2)> {
        let out = self.map.as_ref().map(|_| self.emergence(from, to - from))?;
        let start = from + (to - from) * out;
        let hit =
            super::travel::first_tile(self, Barrier::Walls, Shape::Circle(4.0 * SLOP), start, to - start)?;
        let (share, normal) = Pair::of(hit.by.shape).surface(start - hit.by.from, to - start, hit.share);
        Some((out + share * (1.0 - out), normal))
    }

    /// Whether no wall lies between two points. The wall that either stands in does not count.
    pub fn in_sight(&self, a: Vec2, b: Vec2) -> bool {
        if self.map.is_none() {
            return true;
        }
        let a = a + (b - a) * self.emergence(a, b - a);
        let b = b + (a - b) * self.emergence(b, a - b);
        // A thin body rather than a point, so that no sight slips between tiles that meet at a corner.
        super::travel::first_tile(self, Barrier::Walls, Shape::Circle(4.0 * SLOP), a, b - a).is_none()
    }
}
