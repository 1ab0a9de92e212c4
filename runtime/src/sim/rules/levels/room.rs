//! Finding room for an actor.

use crate::base::{Rect, Vec2, limits};
use crate::content::ACTOR_BODY;
use crate::physics::EDGE;
use crate::sim::Sim;

/// What trying one place counts as, in instructions.
const SPOT_FUEL: usize = 30;
const RANDOM_TRIES: usize = 64;
const SPOTS_ACROSS: u32 = 64;
const DEFAULT_REACH: f64 = 3.0;

/// A seeded place, from `min` to `max` away, that is clear of walls, water, solids and actors.
/// Without `near` it is anywhere on the map.
pub(crate) fn free_spot(
    sim: &mut Sim,
    near: Option<Vec2>,
    min: Option<f64>,
    max: Option<f64>,
) -> Option<Vec2> {
    let whole_map = sim.world.terrain().bounds().filter(|_| near.is_none());
    let centre = near.or(whole_map.map(Rect::centre)).unwrap_or_default();
    let min = min.unwrap_or(0.0);
    let max = max.or(whole_map.map(|map| map.size().length() / 2.0)).unwrap_or(min + DEFAULT_REACH);
    // Both shares run from 0 to 1, and cover the ring evenly.
    let spot = |out: f64, round: f64| {
        centre + Vec2::from_degrees(360.0 * round) * (min * min + out * (max * max - min * min)).sqrt()
    };
    let fits = |sim: &Sim, at: Vec2| {
        sim.world.charge_fuel(SPOT_FUEL);
        let in_the_way =
            |id| sim.world.is_solid(id) || (sim.world.is_alive(id) && sim.world.traits(id).walks);
        min <= max
            && at.x.abs().max(at.y.abs()) <= limits::COORDINATE
            && sim.world.terrain().admits(ACTOR_BODY, at)
            && !sim.world.overlapping(ACTOR_BODY, at).any(in_the_way)
    };
    for _ in 0..RANDOM_TRIES {
        let at = spot(sim.random().unit(), sim.random().unit());
        if fits(sim, at) {
            return Some(at);
        }
    }
    // Little is free, so look everywhere. A tile's centre finds the niche that a body only just fits.
    sim.world.charge_fuel(SPOT_FUEL * (SPOTS_ACROSS * SPOTS_ACROSS) as usize / 3);
    let share = |n: u32| f64::from(n) / f64::from(SPOTS_ACROSS);
    let terrain = sim.world.terrain();
    // A ring far larger than the map would spend its spots on the wall beyond.
    let on_map = terrain.bounds().filter(|map| map.size().x.min(map.size().y) < 2.0 * max);
    let across = |map: Rect, x: f64, y: f64| map.min + Vec2::new(map.size().x * x, map.size().y * y);
    let spots: Vec<Vec2> = (0..SPOTS_ACROSS * (SPOTS_ACROSS + 1))
        .map(|n| (share(n / SPOTS_ACROSS), share(n % SPOTS_ACROSS)))
        .flat_map(|(a, b)| on_map.map(|map| across(map, a, b)).into_iter().chain([spot(a, b)]))
        .flat_map(|at| [at, terrain.centre(terrain.locate(at))])
        .filter(|&at| (min - EDGE..=max + EDGE).contains(&(at - centre).length()) && fits(sim, at))
        .collect();
    let last = spots.len().checked_sub(1)?;
    Some(spots[sim.random().between(0, last as u64) as usize])
}
