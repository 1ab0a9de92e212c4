//! `world.flood`

use rustc_hash::FxHashSet;

use crate::base::{ThingId, Value, Vec2, limits};
use crate::content::Tile;
use crate::physics::{EDGE, Pair};
use crate::sim::World;
use crate::vocabulary::Spot;

/// What looking round one tile counts as.
const TILE_FUEL: usize = 10;

/// The tiles within `steps` side steps of a point, nearest first and then row by row.
pub(crate) fn flood(world: &World, from: Option<Spot>, steps: Option<u64>) -> Result<Value, String> {
    let from = from.ok_or("`flood`: say where it starts, as in `{ from = self, steps = 3 }`")?;
    let Some(start) = world.locate(from).filter(|&start| !world.terrain().is_beyond_map(start)) else {
        return Ok(Value::List([].into()));
    };
    let (terrain, own) = (world.terrain(), if let Spot::Thing(id) = from { Some(id) } else { None });
    let (mut ring, mut reached) = (vec![terrain.locate(start)], Vec::new());
    let mut seen = FxHashSet::from_iter(ring.clone());
    for step in 0.. {
        world.charge_fuel(TILE_FUEL * ring.len());
        reached.extend(ring.iter().map(|&tile| (tile, step)));
        if reached.len() > limits::FLOOD_TILES {
            return Err(format!(
                "`flood` reaches more than {} tiles; give it fewer `steps`",
                limits::FLOOD_TILES
            ));
        }
        if ring.is_empty() || Some(step) == steps {
            break;
        }
        for tile @ [column, row] in std::mem::take(&mut ring) {
            let at = if step == 0 { start } else { terrain.centre(tile) };
            for next in [[column, row - 1], [column - 1, row], [column + 1, row], [column, row + 1]] {
                if terrain.tile(next) != Tile::Wall
                    && !seen.contains(&next)
                    && !is_occluded(world, at, terrain.centre(next), own)
                {
                    seen.insert(next);
                    ring.push(next);
                }
            }
        }
        ring.sort_unstable_by_key(|&[column, row]| (row, column));
    }
    Ok(Value::list(reached.into_iter().map(|(tile @ [column, row], steps)| {
        let at = terrain.centre(tile);
        let whole =
            [("column", column), ("row", row), ("steps", steps as i64)].map(|(key, n)| (key, Value::from(n)));
        Value::table(whole.into_iter().chain([("x", at.x.into()), ("y", at.y.into())]))
    })))
}

/// Whether a thing that stops sight is in the way of one step. One that the step starts in is not.
fn is_occluded(world: &World, from: Vec2, to: Vec2, except: Option<ThingId>) -> bool {
    let holds_start =
        |id| world.body_at(id).is_some_and(|(body, at)| Pair::of(body).grown(EDGE).meets(from - at));
    world.first_occluder(from, to, |id| Some(id) == except || holds_start(id)).is_some()
}
