//! Whether an edit has shifted the whole map, as a row added at the top does.

use std::collections::BTreeMap;

use super::pairing::rounded;
use crate::base::Vec2;
use crate::content::{LevelDef, Tile, TileMap, Written};

/// `moves` are how far the placements that the two share have moved, each with where it is written now.
pub(super) fn of_map(old: &LevelDef, new: &LevelDef, moves: &[(Written, Vec2)]) -> Option<Vec2> {
    let shift = match (&old.map, &new.map) {
        // With no map to go by, it takes every placement, and more than one.
        (None, None) => {
            let (_, first) = *moves.get(1)?;
            moves.iter().all(|&(_, by)| rounded(by) == rounded(first)).then_some(first)?
        }
        (Some(before), Some(after)) if old.tile_size == new.tile_size && before.tiles != after.tiles => {
            let drawn = moves.iter().filter(|(written, _)| !matches!(written, Written::Place(_)));
            let [columns, rows] = of_tiles(before, after, drawn.map(|&(_, by)| by / new.tile_size))?;
            Vec2::new(columns as f64, rows as f64) * new.tile_size
        }
        _ => return None,
    };
    (rounded(shift) != rounded(Vec2::ZERO)).then_some(shift)
}

/// `moves` are those of the things drawn on the map, in tiles.
fn of_tiles(old: &TileMap, new: &TileMap, moves: impl Iterator<Item = Vec2>) -> Option<[i64; 2]> {
    // The open tiles that would be something else after a shift.
    let misfits = |[x, y]: [i64; 2]| {
        let tiles = old.tiles.iter().enumerate().filter(|(_, tile)| **tile != Tile::Wall);
        let now = |at: usize| new.get((at % old.columns) as i64 + x, (at / old.columns) as i64 + y);
        tiles.filter(|&(at, tile)| now(at) != *tile).count()
    };
    let mut counts: BTreeMap<[i64; 2], usize> = BTreeMap::new();
    moves.for_each(|by| *counts.entry([by.x, by.y].map(|n| n.round() as i64)).or_default() += 1);
    let all: usize = counts.values().sum();
    let shared = counts.iter().find(|&(_, count)| 2 * count > all).map(|(&shift, _)| shift);
    let unshifted = misfits([0, 0]);

    // In a plain room the tiles cannot tell at which side a row was added, but what stands there can.
    let by_things = shared.filter(|&shift| !counts.contains_key(&[0, 0]) && misfits(shift) <= unshifted);
    let [wider, taller] = [new.columns as i64 - old.columns as i64, new.rows as i64 - old.rows as i64];
    let mut likely =
        shared.into_iter().chain([[0, taller], [wider, 0], [wider, taller], [wider / 2, taller / 2]]);
    by_things.or_else(|| likely.find(|&shift| unshifted > 0 && misfits(shift) == 0))
}
