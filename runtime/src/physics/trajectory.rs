use super::Pair;
use crate::base::{Rect, Shape, Vec2};

/// Where a body was during one tick, from time 0 to time 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trajectory {
    pub from: Vec2,
    /// When it met a solid, and where.
    pub bends: Vec<(f64, Vec2)>,
    pub to: Vec2,
}

impl Trajectory {
    pub fn straight(from: Vec2, to: Vec2) -> Self {
        Self { from, bends: Vec::new(), to }
    }

    pub fn at(&self, time: f64) -> Vec2 {
        let mut last = (0.0, self.from);
        for &next in self.bends.iter().chain(&[(1.0, self.to)]) {
            if time < next.0 {
                return last.1 + (next.1 - last.1) * ((time - last.0) / (next.0 - last.0));
            }
            last = next;
        }
        self.to
    }

    /// Its straight parts, each as when and where it begins and ends.
    pub fn legs(&self) -> impl Iterator<Item = [(f64, Vec2); 2]> {
        let starts = [(0.0, self.from)].into_iter().chain(self.bends.iter().copied());
        starts.zip(self.bends.iter().copied().chain([(1.0, self.to)])).map(Into::into)
    }

    /// Units a tick, on its fastest leg. A jump out of a solid is no leg.
    pub fn top_speed(&self) -> f64 {
        let legs = self.legs().filter(|[(start, _), (end, _)]| end > start);
        legs.map(|[(start, from), (end, to)]| (to - from).length() / (end - start)).fold(0.0, f64::max)
    }

    /// All that `shape` covers on the way.
    pub fn bounds(&self, shape: Shape) -> Rect {
        let ends = shape.bounds(self.from).union(shape.bounds(self.to));
        self.bends.iter().fold(ends, |all, &(_, at)| all.union(shape.bounds(at)))
    }

    /// When the pair, one on each path, first meets.
    pub fn first_meeting(&self, other: &Trajectory, pair: Pair) -> Option<f64> {
        let mut offset = self.from - other.from;
        if pair.meets(offset) {
            return Some(0.0);
        }
        let mut now = 0.0;
        while now < 1.0 {
            let bends = self.bends.iter().chain(&other.bends).map(|&(time, _)| time);
            let next = bends.filter(|&time| time > now).fold(1.0, f64::min);
            let then = self.at(next) - other.at(next);
            if let Some(share) = pair.impact(offset, then - offset) {
                return Some(now + (next - now) * share);
            }
            (now, offset) = (next, then);
        }
        pair.meets(offset).then_some(1.0)
    }
}
