use super::Sim;
use super::random::Stream;
use super::spawn::Provenance;
use crate::base::{ThingId, Vec2};
use crate::content::{LevelDef, Tile, TileMap};

impl Sim {
    /// Runs one entry of the level's `scatter`, and gives what it put where.
    pub(super) fn scatter(&mut self, level: &LevelDef, index: usize) -> Vec<(ThingId, Vec2)> {
        let entry = &level.scatter[index];
        // A stream of its own, so that an edit elsewhere does not reshuffle it.
        let name =
            crc32fast::hash(format!("{} {} {}", level.name, entry.def.name, entry.def.overrides).as_bytes());
        let mut random = Stream::new(self.run.seed, u64::from(name) << 32);
        let wanted = random.between(entry.count[0].into(), entry.count[1].into()) as usize;
        let mut tiles =
            level.map.as_deref().map(|map| dry_floor(map, entry.water_margin as usize)).unwrap_or_default();
        let mut put = Vec::new();
        while put.len() < wanted && !tiles.is_empty() {
            let at = self
                .index
                .terrain
                .centre(tiles.swap_remove(random.between(0, tiles.len() as u64 - 1) as usize));
            if self.has_room(entry.def.body, at) {
                let Some(id) =
                    self.put_for_level(entry.def.clone(), at, Provenance::Scatter(index), &entry.origin)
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
            self.warn(entry.origin.clone(), message);
        }
        put
    }
}

/// The floor tiles with no water within `margin` tiles, diagonals too.
fn dry_floor(map: &TileMap, margin: usize) -> Vec<[i64; 2]> {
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
    floor.map(|((column, row), _)| [column as i64, row as i64]).collect()
}
