//! A level's `scatter`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::put_for_level;
use crate::base::{ThingId, Vec2};
use crate::content::{LevelDef, Tile, TileMap};
use crate::sim::world::Provenance;
use crate::sim::{Sim, Stream};

/// Each list of tiles can take 16 MB.
const MARGINS_KEPT: usize = 8;

/// The tiles that one level's entries pick from, by `water_margin`, so that an entry costs what it places.
#[derive(Default)]
pub(super) struct Floors(BTreeMap<u32, Vec<u32>>);

impl Floors {
    fn dry(&mut self, map: &TileMap, margin: u32) -> &[u32] {
        if self.0.len() == MARGINS_KEPT && !self.0.contains_key(&margin) {
            self.0.pop_last();
        }
        self.0.entry(margin).or_insert_with(|| dry_floor(map, margin as usize))
    }
}

/// Draws each of `tiles` once, as `swap_remove` would from a copy of them.
struct Deck<'a> {
    tiles: &'a [u32],
    moved: FxHashMap<usize, u32>,
}

impl Deck<'_> {
    fn draw(&mut self, random: &mut Stream) -> Option<u32> {
        let (&last, rest) = self.tiles.split_last()?;
        let pick = random.between(0, rest.len() as u64) as usize;
        let last = self.moved.get(&rest.len()).copied().unwrap_or(last);
        let tile = self.moved.insert(pick, last).unwrap_or(self.tiles[pick]);
        self.tiles = rest;
        Some(tile)
    }
}

/// Runs one entry of the level's `scatter`, and gives what it put where.
pub(super) fn scatter(
    sim: &mut Sim,
    level: &LevelDef,
    index: usize,
    floors: &mut Floors,
) -> Vec<(ThingId, Vec2)> {
    let Some(map) = level.map.as_deref() else { return Vec::new() };
    let entry = &level.scatter[index];
    // A stream of its own, so that an edit elsewhere does not reshuffle it.
    let name =
        crc32fast::hash(format!("{} {} {}", level.name, entry.def.name, entry.def.overrides).as_bytes());
    let mut random = Stream::new(sim.world.seed(), u64::from(name) << 32);
    let wanted = random.between(entry.count[0].into(), entry.count[1].into()) as usize;
    let mut deck = Deck { tiles: floors.dry(map, entry.water_margin), moved: FxHashMap::default() };
    let mut put = Vec::new();
    while put.len() < wanted
        && let Some(tile) = deck.draw(&mut random)
    {
        let (tile, columns) = (i64::from(tile), map.columns as i64);
        let at = sim.world.terrain().centre([tile % columns, tile / columns]);
        if sim.world.has_room(entry.def.body, at) {
            let Some(id) =
                put_for_level(sim, entry.def.clone(), at, Provenance::Scatter(index), &entry.origin)
            else {
                break;
            };
            put.push((id, at));
        }
    }
    if put.len() < wanted {
        let (placed, name) = (put.len(), &entry.def.name);
        let message = format!(
            "only {placed} of {wanted} `{name}` fit; lower `count` or `water_margin`, or make more floor"
        );
        sim.warn(entry.origin.clone(), &format!("scatter {name}"), message);
    }
    put
}

/// The floor tiles that do nothing and have no water within `margin` tiles, diagonals too, counted row by row.
fn dry_floor(map: &TileMap, margin: usize) -> Vec<u32> {
    // Running totals of water up and to the left, so that any margin costs the same.
    let width = map.columns + 1;
    let mut water = vec![0u32; width * (map.rows + 1)];
    let cells = || (0..map.rows).flat_map(|row| (0..map.columns).map(move |column| (column, row)));
    for ((column, row), tile) in cells().zip(&map.tiles) {
        let at = (row + 1) * width + column + 1;
        water[at] =
            u32::from(*tile == Tile::Water) + water[at - 1] + water[at - width] - water[at - width - 1];
    }
    let is_dry = |column: usize, row: usize| {
        let (left, right) = (column.saturating_sub(margin), (column + margin + 1).min(map.columns));
        let (top, bottom) = (row.saturating_sub(margin) * width, (row + margin + 1).min(map.rows) * width);
        water[bottom + right] + water[top + left] == water[bottom + left] + water[top + right]
    };
    let floor =
        cells().zip(&map.tiles).filter(|&((column, row), tile)| *tile == Tile::Floor && is_dry(column, row));
    let floor = floor.map(|((column, row), _)| row * map.columns + column);
    floor.filter(|&index| !map.def(index).is_some_and(|def| def.acts())).map(|index| index as u32).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Saves and recordings depend on where a seed puts things.
    #[test]
    fn a_deck_draws_as_swap_remove_does() {
        for count in 0..40 {
            let tiles: Vec<u32> = (100..100 + count).collect();
            let (mut deck, mut copy) = (Deck { tiles: &tiles, moved: FxHashMap::default() }, tiles.clone());
            let mut random = Stream::new(count.into(), 0);
            while !copy.is_empty() {
                let pick = { random }.between(0, copy.len() as u64 - 1) as usize;
                assert_eq!(deck.draw(&mut random), Some(copy.swap_remove(pick)));
            }
            assert_eq!(deck.draw(&mut random), None);
        }
    }
}
