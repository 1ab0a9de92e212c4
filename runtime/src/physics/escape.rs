use super::{Barrier, Blocker, Pair, Terrain};
use crate::base::{Shape, Vec2};

const PLACES_TRIED: usize = 200;

/// The nearest place to `from` where `body` overlaps no solid, wall or water, without crossing a
/// wall to get there. `solids` gives those that may overlap a body at a place.
pub(crate) fn nearest_free(
    body: Shape,
    from: Vec2,
    terrain: &Terrain,
    mut solids: impl FnMut(Vec2) -> Vec<Blocker>,
) -> Option<Vec2> {
    let distance = |at: &Vec2| (*at - from).length();
    // None for a place that it cannot get to.
    let mut in_the_way = |at: Vec2| {
        if !terrain.in_sight(from, at) || (terrain.in_wall(at) && !terrain.in_wall(from)) {
            return None;
        }
        let mut around = solids(at);
        around.extend(terrain.blockers(body.bounds(at), Barrier::WallsAndWater));
        around.retain(|blocker| Pair::new(body, blocker.shape).overlaps(at - blocker.from));
        (!around.is_empty() || !terrain.is_beyond_map(at)).then_some(around)
    };
    let mut open = vec![from];
    let mut seen = vec![from];
    for _ in 0..PLACES_TRIED {
        let nearest = (0..open.len()).min_by(|&a, &b| distance(&open[a]).total_cmp(&distance(&open[b])))?;
        let at = open.remove(nearest);
        let Some(around) = in_the_way(at) else { continue };
        if around.is_empty() {
            return Some(at);
        }
        for way_out in around.iter().take(4).flat_map(|blocker| ways_out(body, at, blocker)) {
            if !seen.iter().any(|&known| (known - way_out).length() < 1e-6) {
                seen.push(way_out);
                open.push(way_out);
            }
        }
    }
    // In a wedge every try goes on small steps from side to side, while a clear way out waits its turn.
    open.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    open.into_iter().find(|&at| in_the_way(at).is_some_and(|around| around.is_empty()))
}

/// The shortest way out of one blocker, and the way past each of its sides.
fn ways_out(body: Shape, at: Vec2, blocker: &Blocker) -> [Vec2; 5] {
    let pair = Pair::new(body, blocker.shape);
    let apart = pair.separation(at - blocker.from);
    let (min, max) = (blocker.from - pair.reach(), blocker.from + pair.reach());
    [
        at - apart.normal * apart.distance,
        Vec2::new(min.x, at.y),
        Vec2::new(max.x, at.y),
        Vec2::new(at.x, min.y),
        Vec2::new(at.x, max.y),
    ]
}
