//! `world.raycast`

use crate::base::{Name, Value, Vec2, limits};
use crate::sim::World;
use crate::vocabulary::{DEFAULT_RANGE, Spot};

/// What a ray counts as, before its length.
const RAY_FUEL: usize = 80;

/// What the line runs into, as Lua has it.
pub(crate) fn raycast(
    world: &World,
    from: Option<Spot>,
    line: (Option<Spot>, Option<f64>, Option<f64>),
    tag: Option<&Name>,
) -> Result<Value, String> {
    let from = from.ok_or("`raycast`: say where it starts, as in `{ from = self, to = target }`")?;
    let Some(start) = world.locate(from) else { return Ok(Value::Nil) };
    let end = match line {
        (Some(to), None, None) => world.locate(to).unwrap_or(start),
        (None, Some(angle), range) => start + Vec2::from_degrees(angle) * range.unwrap_or(DEFAULT_RANGE),
        _ => return Err("`raycast`: give it either `to`, or an `angle` and a `range`".into()),
    };
    world.charge_fuel(
        RAY_FUEL
            + 2 * ((end - start).length() / world.terrain().tile_size).min(limits::MAP_SIDE as f64) as usize,
    );
    Ok(Value::from(world.raycast(from, end, tag).map(|hit| {
        let (at, distance) = (start + (end - start) * hit.share, (end - start).length() * hit.share);
        // Adding 0 turns a negative zero into a plain one.
        let normal = Value::table([("x", hit.normal.x + 0.0), ("y", hit.normal.y + 0.0)]);
        let numbers =
            [("x", at.x), ("y", at.y), ("distance", distance)].map(|(key, n)| (key, Value::from(n)));
        Value::table(numbers.into_iter().chain([("thing", hit.thing.into()), ("normal", normal)]))
    })))
}
