//! The way out for a body that is inside a wall or a solid.

use super::{Barrier, Blocker, Pair, SLOP, Terrain};
use crate::base::{Rect, Shape, Vec2};
use crate::content::Tile;

const PLACES_TRIED: usize = 200;
/// In tiles.
const FARTHEST_FLOOR: i64 = 64;
/// Too wide to slip between two solids that touch.
const SEAM: Shape = Shape::Circle(SLOP);

/// The nearest place to `from` where `body` overlaps no solid, wall or water, without crossing a wall or
/// a solid to get there. `solids` gives those that may meet a rectangle.
pub(crate) fn nearest_free(
    body: Shape,
    from: Vec2,
    terrain: &Terrain,
    solids: impl Fn(Rect) -> Vec<Blocker>,
) -> Option<Vec2> {
    let holds = |solid: &Blocker| Pair::of(solid.shape).meets(from - solid.from);
    let search = |may_cross: bool, start: Vec2| {
        search(body, start, |at| {
            if !terrain.in_sight(from, at) || (terrain.in_wall(at) && !terrain.in_wall(from)) {
                return None;
            }
            let mut around = solids(body.bounds(at).union(body.bounds(from)));
            let is_crossed = |solid: &Blocker| {
                let pair = Pair::new(SEAM, solid.shape);
                !holds(solid)
                    && !pair.meets(at - solid.from)
                    && pair.impact(from - solid.from, at - from).is_some()
            };
            if !may_cross && around.iter().any(is_crossed) {
                return None;
            }
            around.extend(terrain.blockers(body.bounds(at), Barrier::WallsAndWater));
            around.retain(|blocker| Pair::new(body, blocker.shape).overlaps(at - blocker.from));
            (!around.is_empty() || !terrain.is_beyond_map(at)).then_some(around)
        })
    };
    // One who is buried in the middle of a heap is on neither side of anything.
    let is_buried = || terrain.in_wall(from) || solids(body.bounds(from)).iter().any(holds);
    let near = search(false, from).or_else(|| is_buried().then(|| search(true, from))?);
    near.or_else(|| search(true, nearest_floor(terrain, from)?))
}

/// For a point that is deep in a wall or a lake, the centre of the nearest floor that it can get to.
fn nearest_floor(terrain: &Terrain, from: Vec2) -> Option<Vec2> {
    let [column, row] = terrain.locate(from);
    if terrain.is_beyond_map(from) || terrain.tile([column, row]) == Tile::Floor {
        return None;
    }
    (1..=FARTHEST_FLOOR).find_map(|out| {
        let ring = (-out..out).flat_map(|along| [[along, -out], [out, along], [-along, out], [-out, -along]]);
        let floor =
            ring.map(|[x, y]| [column + x, row + y]).filter(|&tile| terrain.tile(tile) == Tile::Floor);
        let seen = floor.map(|tile| terrain.centre(tile)).filter(|&at| terrain.in_sight(from, at));
        seen.min_by(|a, b| (*a - from).length().total_cmp(&(*b - from).length()))
    })
}

/// `in_the_way` gives what a body overlaps at a place, or None if it cannot get there.
fn search(body: Shape, from: Vec2, in_the_way: impl Fn(Vec2) -> Option<Vec<Blocker>>) -> Option<Vec2> {
    let distance = |at: &Vec2| (*at - from).length();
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
