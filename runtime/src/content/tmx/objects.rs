//! An object layer, as things, terrain and decoration.

use std::ops::Range;
use std::sync::Arc;

use tiled::{DrawOrder, Object, ObjectLayer, PropertyValue};

use super::figure::{Figure, Form, Pose};
use super::layers::Leaf;
use super::properties::{self, lay_if_fit};
use super::xml::WrittenObject;
use super::{Maker, class_of, decimal};
use crate::base::{Name, Rect, Value, Vec2};
use crate::content::files::composed;
use crate::content::node::Node;
use crate::content::{Drawing, Kind, Placement, Stamp, ThingDef, Written};
use crate::vocabulary::{Use, scalar};

/// How much longer than wide an ellipse may be and still pass for a circle.
const ROUND: f64 = 1.1;

impl Maker<'_, '_> {
    pub(super) fn objects<'w>(
        &mut self,
        leaf: &Leaf,
        layer: &ObjectLayer,
        written: &mut impl Iterator<Item = &'w WrittenObject>,
    ) -> Option<Drawing> {
        let (mut drawn, mut idle) = (Vec::new(), Vec::new());
        for (object, written) in layer.objects().zip(written) {
            let (span, class) = (&written.span, class_of(&object));
            let (meaning, is_named) = (self.meanings.of_object(&object), leaf.is_wall || leaf.is_water);
            let mut figure = Figure::of(&object, Some(written), leaf.offset + self.grid.shift());
            let (mut stamp, mut facing) = (None, figure.pose.facing());
            if let Some(tile) = object.get_tile() {
                let (tileset, data) = (tile.get_tileset(), tile.get_tile());
                let mut tint = leaf.tint;
                tint[3] *= if object.visible { decimal(object.opacity).clamp(0.0, 1.0) } else { 0.0 };
                let source = self.stamps.size(self.reader, tileset, tile.id(), span);
                figure = figure.pictured(tileset, source);
                let pose = figure.pose.filled(tileset, source).flipped(false, tile.flip_h, tile.flip_v);
                facing = pose.facing();
                if tint[3] > 0.0 {
                    stamp = self.stamps.of_tile(self.reader, (tileset, tile.id()), pose, tint, span);
                }
                let is_plain = meaning.thing.is_none() && meaning.tile.is_none() && !is_named;
                let shapes = data.as_ref().and_then(|data| data.collision.as_ref());
                if let Some(shapes) = shapes.filter(|_| is_plain && self.uses_collision) {
                    let runs = self.collide(tileset, pose.collision(shapes.object_data(), source), span);
                    self.terrain.block(&runs, [0, 0]);
                }
            }
            if is_named || meaning.tile.is_some() {
                let mut runs = self.terrain.cover(&figure.outline());
                self.terrain.name(leaf, &runs, [0, 0]);
                if let Some(kind) = &meaning.tile {
                    let Vec2 { x, y } = self.grid.in_tiles(figure.pose.centre);
                    let (column, row) = (x.floor() as i64, y.floor() as i64);
                    runs.extend(runs.is_empty().then_some((row, column..=column)));
                    self.terrain.paint(kind, &runs, [0, 0]);
                }
                idle.extend((runs.is_empty() && meaning.thing.is_none()).then_some(span));
            } else if meaning.thing.is_none() {
                self.note_idle_object(&object, &class, span);
            }
            let Some(base) = &meaning.thing else {
                drawn.extend(stamp.map(|stamp| (figure.origin.y, stamp)));
                continue;
            };
            let placed = self.place(base, &object, (&figure, facing, stamp), span);
            let is_later = class.is_empty() || written.is_reclassed;
            if is_later { &mut self.later } else { &mut self.placements }.extend(placed);
        }
        self.note_idle_shapes(leaf, &idle);
        if layer.draw_order == DrawOrder::TopDown {
            drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        (!drawn.is_empty()).then(|| Drawing::Loose(drawn.into_iter().map(|(_, stamp)| stamp).collect()))
    }

    fn place(
        &mut self,
        base: &Arc<ThingDef>,
        object: &Object,
        (figure, facing, stamp): (&Figure, f64, Option<Stamp>),
        span: &Range<usize>,
    ) -> Option<Placement> {
        let (tile, at) =
            (object.get_tile().and_then(|tile| tile.get_tile()), self.grid.in_units(figure.pose.centre));
        let all = tile.iter().map(|tile| &tile.properties).chain([&object.properties]);
        let written = properties::table(all, &self.classes);
        let mut def = self.define(base, &class_of(object), &written, facing, span)?;
        let point = Node::of(&Value::list([at.x, at.y]), span);
        self.reader.attempt(&base.name, &point, |_, point| Ok(scalar::point(&point.value())?))?;
        let implied = [self.tag(object), self.body(&def, figure, span), self.points(&def, figure, span)];
        for (key, value) in implied.into_iter().flatten() {
            match lay_if_fit(self.reader, &def, [(key, value)], span) {
                Some(fitted) => def = fitted,
                None => self.reader.warn(
                    span,
                    format!("this object is past the limits of `{key}`, so it does not set that"),
                ),
            }
        }
        for property in object.properties.values() {
            if let PropertyValue::ObjectValue(id @ 1..) = property {
                self.links.insert((*id, span.start, span.end));
            }
        }
        if def.traits.walks && !self.grid.bounds().contains(Rect { min: at, max: at }) {
            self.reader
                .warn(span, format!("this `{}` stands beyond the map, where all is wall; move it", def.name));
        }
        let (tiled_id, picture) =
            ((object.id() > 0).then(|| object.id()), stamp.map(|it| Arc::new(it.moved(-at))));
        Some(Placement { def, at, written: Written::Tiled, tiled_id, picture })
    }

    /// A thing's name or a kind would make it pass for what it is not.
    fn tag(&mut self, object: &Object) -> Option<(&'static str, Value)> {
        let name = Name::from(&*composed(object.name.trim()));
        let is_taken =
            self.meanings.things.contains_key(&name) || Kind::ALL.iter().any(|kind| name == kind.as_str());
        (!name.is_empty() && !is_taken).then(|| {
            self.reader.labels.fix(Use::HasTag, &name);
            ("tags", name.into())
        })
    }

    fn body(
        &mut self,
        def: &ThingDef,
        figure: &Figure,
        span: &Range<usize>,
    ) -> Option<(&'static str, Value)> {
        let Pose { size, degrees, .. } = figure.pose;
        let is_shape = matches!(figure.form, Form::Rectangle | Form::Ellipse | Form::Capsule);
        if !is_shape || def.traits.creature || def.is_sized || size.x.min(size.y) <= 0.0 {
            return None;
        }
        let own = self.grid.in_units(size);
        if figure.form != Form::Rectangle && own.x.max(own.y) <= ROUND * own.x.min(own.y) {
            return Some(("radius", ((own.x + own.y) / 4.0).into()));
        }
        if figure.form != Form::Rectangle || degrees % 90.0 != 0.0 {
            let name = &def.name;
            self.reader.warn(span, format!(
                "a body is a circle or an upright box, so this `{name}` fills the box round its shape; draw one of those, or set its `size`"
            ));
        }
        let Vec2 { x: cos, y: sin } = Vec2::from_degrees(degrees);
        let (cos, sin) = (cos.abs(), sin.abs());
        let upright = self.grid.in_units(Vec2::new(size.x * cos + size.y * sin, size.x * sin + size.y * cos));
        Some(("size", Value::list([upright.x, upright.y])))
    }

    fn points(
        &mut self,
        def: &ThingDef,
        figure: &Figure,
        span: &Range<usize>,
    ) -> Option<(&'static str, Value)> {
        if figure.points.is_empty() {
            return None;
        }
        if def.script.is_none() && def.zone.is_none() && !def.is_sized && (def.solid || def.senses()) {
            let name = &def.name;
            self.reader.warn(span, format!(
                "these points do not shape the `{name}`, and it has no script to read them; draw a rectangle or an ellipse"
            ));
        }
        // An empty list only keeps the place.
        let written = def.params.get("points");
        let point = |&at: &Vec2| {
            let Vec2 { x, y } = self.grid.in_units(at);
            Value::table([("x", x), ("y", y)])
        };
        (written.is_nil() || matches!(written, Value::List(items) if items.is_empty()))
            .then(|| ("params", Value::table([("points", Value::list(figure.points.iter().map(point)))])))
    }
}
