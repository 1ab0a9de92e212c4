//! Where a zone or an area lies now, and what it covers.

use super::{Def, World};
use crate::base::{Rect, Shape, ThingId, Vec2};
use crate::content::{Figure, Geometry, Region};
use crate::physics::{EDGE, Pair, Posed};

impl World {
    /// How far a figure of `owner` reaches from there: a beam as far as sight, and any other without end.
    /// `through` does not stop it.
    pub(in crate::sim) fn reach_from(
        &self,
        (owner, figure): (ThingId, &Figure),
        (at, facing): (Vec2, f64),
        through: Option<ThingId>,
    ) -> f64 {
        figure.beam().map_or(f64::INFINITY, |length| {
            let from = at + figure.offset.turned(facing);
            let to = from + Vec2::from_degrees(facing) * length;
            self.end_of_sight(from, to, |id| id == owner || Some(id) == through)
                .map_or(length, |hit| hit.share * length)
        })
    }

    /// The length of its beam now.
    pub fn reach(&self, id: ThingId) -> Option<f64> {
        let (def, at) = self.get::<Def>(id).zip(self.position(id))?;
        Some(self.reach_from((id, def.beam()?), (at, self.facing(id)), None))
    }

    /// Whether the region of `owner`, standing at `from`, overlaps a thing at `to` by more than touching.
    pub(in crate::sim) fn covers(
        &self,
        (owner, from): (ThingId, Vec2),
        region: &Region,
        (id, to): (ThingId, Vec2),
    ) -> bool {
        let Some((body, _)) = self.body_at(id) else { return false };
        let Some(figure) = &region.figure else { return Pair::new(region.bounds, body).overlaps(to - from) };
        let posed = Posed { body, offset: to - from, facing: self.facing(owner) }.shrunk();
        posed.gap(figure, self.reach_from((owner, figure), (from, posed.facing), Some(id))) <= 0.0
    }

    /// A test of whether a point is in the region of `owner`, its edge included.
    pub(in crate::sim) fn point_test(&self, owner: ThingId, region: Region) -> impl Fn(Vec2) -> bool + use<> {
        let (at, facing) = (self.position(owner).unwrap_or_default(), self.facing(owner));
        let reach =
            region.figure.as_ref().map_or(0.0, |figure| self.reach_from((owner, figure), (at, facing), None));
        move |point| match &region.figure {
            Some(figure) => {
                Posed { body: Shape::Circle(EDGE), offset: point - at, facing }.gap(figure, reach) <= 0.0
            }
            None => Pair::of(region.bounds).grown(EDGE).meets(point - at),
        }
    }

    /// The outline of one of its figures, in the world.
    pub fn outline_of(&self, id: ThingId, figure: &Figure) -> Vec<Vec2> {
        let (at, facing) = (self.position(id).unwrap_or_default(), self.facing(id));
        let points = figure.outline(self.reach_from((id, figure), (at, facing), None));
        points.into_iter().map(|point| at + point.turned(facing)).collect()
    }

    /// An upright shape that holds its zone, and the centre of that.
    pub(super) fn footprint(&self, id: ThingId) -> Option<(Shape, Vec2)> {
        let (def, at) = self.get::<Def>(id).zip(self.position(id))?;
        let Some(figure) = def.figure() else { return Some((def.sensor(), at)) };
        if let Geometry::Plain(circle @ Shape::Circle(_)) = figure.geometry {
            return Some((circle, at + figure.offset.turned(self.facing(id))));
        }
        let points = self.outline_of(id, figure).into_iter();
        let bounds = points.fold(Rect::NOWHERE, |all, point| all.union(Rect { min: point, max: point }));
        Some((Shape::Box(bounds.size()), bounds.centre()))
    }
}
