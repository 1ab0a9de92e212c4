//! A level's `scatter`.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::persistence::Unplaced;
use super::put_for_level;
use crate::base::{ThingId, Vec2};
use crate::content::{LevelDef, Tile, TileMap};
use crate::sim::world::Provenance;
use crate::sim::{Rng, Sim};

/// Each list of tiles can take 16 MB.
const MARGINS_KEPT: usize = 8;

/// The tiles that one level's entries pick from, by `water_margin`, so that an entry costs what it places.
#[derive(Default)]
pub(super) struct Floors {
    dry: BTreeMap<u32, Vec<u32>>,
    /// How far entries that are alike have got. They draw the same tiles, and none of those has room for another.
    decks: BTreeMap<(String, u32, [u32; 2]), (Deck, Rng)>,
}

impl Floors {
    fn dry(&mut self, map: &TileMap, margin: u32) -> &[u32] {
        if self.dry.len() == MARGINS_KEPT && !self.dry.contains_key(&margin) {
            self.dry.pop_last();
        }
        self.dry.entry(margin).or_insert_with(|| dry_floor(map, margin as usize))
    }
}

/// Draws each of a list's tiles once, as `swap_remove` would from a copy of it.
#[derive(Default)]
struct Deck {
    drawn: usize,
    moved: FxHashMap<usize, u32>,
}

impl Deck {
    fn draw(&mut self, tiles: &[u32], random: &mut Rng) -> Option<u32> {
        let (&last, rest) = tiles[..tiles.len() - self.drawn].split_last()?;
        let pick = random.between(0, rest.len() as u64) as usize;
        let last = self.moved.get(&rest.len()).copied().unwrap_or(last);
        self.drawn += 1;
        Some(self.moved.insert(pick, last).unwrap_or(tiles[pick]))
    }
}

/// Runs one entry of the level's `scatter`, and gives what it put where. The `unplaced` of its name go first.
pub(super) fn scatter(
    sim: &mut Sim,
    level: &LevelDef,
    index: usize,
    floors: &mut Floors,
    unplaced: &mut Unplaced,
) -> Vec<(ThingId, Vec2)> {
    let Some(map) = level.map.as_deref() else { return Vec::new() };
    let entry = &level.scatter[index];
    // A stream of its own, so that an edit elsewhere does not reshuffle it.
    let name = format!("{} {} {}", level.name, entry.def.name, entry.def.overrides);
    let mut random = Rng::new(sim.world.seed(), u64::from(crc32fast::hash(name.as_bytes())) << 32);
    let wanted = random.between(entry.count[0].into(), entry.count[1].into()) as usize;
    let likeness = (name, entry.water_margin, entry.count);
    let (mut deck, mut random) = floors.decks.remove(&likeness).unwrap_or((Deck::default(), random));
    let tiles = floors.dry(map, entry.water_margin);
    let mut put = Vec::new();
    while put.len() < wanted
        && let Some(tile) = deck.draw(tiles, &mut random)
    {
        let (tile, columns) = (i64::from(tile), map.columns as i64);
        let at = sim.world.terrain().centre([tile % columns, tile / columns]);
        let travellers = unplaced.get_mut(&entry.def.name);
        if sim.world.has_room_for(
            travellers.as_ref().and_then(|all| all.front().copied()),
            entry.def.body,
            at,
        ) {
            let id =
                travellers.and_then(VecDeque::pop_front).inspect(|&id| sim.world.set_down(id, at)).or_else(
                    || put_for_level(sim, entry.def.clone(), at, Provenance::Scatter(index), &entry.origin),
                );
            let Some(id) = id else { break };
            put.push((id, at));
        }
    }
    floors.decks.insert(likeness, (deck, random));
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
            let (mut deck, mut copy) = (Deck::default(), tiles.clone());
            let mut random = Rng::new(count.into(), 0);
            while !copy.is_empty() {
                let pick = { random }.between(0, copy.len() as u64 - 1) as usize;
                assert_eq!(deck.draw(&tiles, &mut random), Some(copy.swap_remove(pick)));
            }
            assert_eq!(deck.draw(&tiles, &mut random), None);
        }
    }
}
