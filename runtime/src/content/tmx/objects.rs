//! Tiled's objects, as placements or as decoration.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use tiled::{Object, ObjectAlignment, ObjectShape, PropertyValue};
use toml::de::DeValue;

use super::stamps::Stamps;
use super::{Leaf, decimal, pixels};
use crate::base::{Rect, Value, Vec2};
use crate::content::files::composed;
use crate::content::keys::level::Legend;
use crate::content::keys::placement;
use crate::content::node::{FromToml, Node};
use crate::content::reader::Reader;
use crate::content::{Named, Placement, Scenery, Stamp, ThingDef, Written};
use crate::vocabulary::{Form, scalar};

pub(super) struct Objects<'a> {
    pub legend: &'a Legend,
    pub things: &'a Named<ThingDef>,
    /// The classes that have been warned of.
    pub unknown: BTreeSet<String>,
}

impl Objects<'_> {
    /// Adds a layer's things to `placements`, and returns the rest as scenery.
    pub fn read<'m>(
        &mut self,
        reader: &mut Reader,
        stamps: &mut Stamps,
        leaf: &Leaf,
        objects: impl Iterator<Item = (Object<'m>, &'m Range<usize>)>,
        placements: &mut Vec<Placement>,
    ) -> Option<Scenery> {
        let mut drawn = Vec::new();
        for (object, span) in objects {
            let frame = frame(&object, leaf.offset);
            let opacity = leaf.opacity * object.opacity.clamp(0.0, 1.0);
            if let Some(base) = self.thing(reader, &object, span) {
                let at = stamps.in_units(frame.centre());
                placements.extend(reader.attempt(
                    &base.name,
                    &Node::of(&keys(&object), span),
                    |reader, keys| {
                        let at = scalar::point(&Value::list([at.x, at.y]))?;
                        Ok(Placement {
                            def: placement::place(reader, &base, keys, &[])?,
                            at,
                            written: Written::Tiled,
                            tiled_id: Some(object.id()).filter(|&id| id != 0),
                        })
                    },
                ));
            } else if let Some(tile) = object.get_tile().filter(|_| object.visible && opacity > 0.0) {
                let stamp = stamps.of_object(reader, &tile, frame, decimal(object.rotation), span);
                drawn.extend(stamp.map(|stamp| Stamp { opacity, ..stamp }));
            }
        }
        // What stands lower on the map is in front.
        drawn.sort_by(|a, b| a.rect.max.y.total_cmp(&b.rect.max.y));
        (!drawn.is_empty()).then_some(Scenery::Loose(drawn))
    }

    fn thing(&mut self, reader: &mut Reader, object: &Object, span: &Range<usize>) -> Option<Arc<ThingDef>> {
        let tile = object.get_tile().and_then(|tile| tile.get_tile());
        let mut classes = [&object.user_type].into_iter().chain(tile.as_ref().map(|tile| &tile.user_type));
        let class = composed(classes.find(|class| !class.trim().is_empty())?.trim());
        if let Some(symbol) = self.legend.get(&*class) {
            return symbol.thing.clone();
        }
        let thing = self.things.get(&*class).cloned();
        if thing.is_none() && self.unknown.insert(class.to_string()) && !reader.report.may_define(&class) {
            let known = self.legend.keys().chain(self.things.keys()).map(|name| name.as_str());
            let message = reader.report.unknown("class", &class, known);
            let advice = if message.ends_with('?') { "" } else { "; to place it, add the class to `legend`" };
            reader.warn(span, message + advice);
        }
        thing
    }
}

/// The object's box in pixels, about its true centre and as if not turned.
fn frame(object: &Object, offset: Vec2) -> Rect {
    let mut size = match object.shape {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height }
        | ObjectShape::Text { width, height, .. } => pixels(width, height),
        _ => Vec2::ZERO,
    };
    // How far along the box, from its top left corner, the object's own x and y lie.
    let mut origin = [0.0, 0.0];
    if let Some(tileset) = object.get_tile().map(|tile| tile.get_tileset()) {
        if size == Vec2::ZERO {
            size = Vec2::new(tileset.tile_width.into(), tileset.tile_height.into());
        }
        origin = match tileset.object_alignment {
            ObjectAlignment::TopLeft => [0.0, 0.0],
            ObjectAlignment::Top => [0.5, 0.0],
            ObjectAlignment::TopRight => [1.0, 0.0],
            ObjectAlignment::Left => [0.0, 0.5],
            ObjectAlignment::Center => [0.5, 0.5],
            ObjectAlignment::Right => [1.0, 0.5],
            ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => [0.0, 1.0],
            ObjectAlignment::Bottom => [0.5, 1.0],
            ObjectAlignment::BottomRight => [1.0, 1.0],
        };
    }
    let to_centre = Vec2::new(size.x * (0.5 - origin[0]), size.y * (0.5 - origin[1]));
    Rect::centred(pixels(object.x, object.y) + offset + to_centre.turned(decimal(object.rotation)), size)
}

/// The object's properties, over those of its tile, as a placement's keys.
fn keys(object: &Object) -> Value {
    let tile = object.get_tile().and_then(|tile| tile.get_tile());
    let properties: BTreeMap<_, _> =
        tile.iter().flat_map(|tile| &tile.properties).chain(&object.properties).collect();
    let (mut keys, mut params) = (Vec::new(), Vec::new());
    for (name, property) in properties {
        match placement::keys().find(|key| key.name == name) {
            Some(key) => keys.push((key.name, as_form(value(property), key.form))),
            None => params.push((name.as_str(), value(property))),
        }
    }
    let params = Value::table([("params", (!params.is_empty()).then(|| Value::table(params)))]);
    Value::table(keys).merged(&params)
}

fn value(property: &PropertyValue) -> Value {
    match property {
        PropertyValue::BoolValue(flag) => (*flag).into(),
        PropertyValue::FloatValue(number) => decimal(*number).into(),
        PropertyValue::IntValue(number) => (*number).into(),
        PropertyValue::ObjectValue(id) => (*id).into(),
        PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => text.as_str().into(),
        PropertyValue::ColorValue(tiled::Color { red, green, blue, alpha }) => {
            let alpha = if *alpha == 255 { String::new() } else { format!("{alpha:02x}") };
            format!("#{red:02x}{green:02x}{blue:02x}{alpha}").into()
        }
        PropertyValue::ListValue(items) => Value::list(items.iter().map(value)),
        PropertyValue::ClassValue { properties, .. } => {
            Value::table(properties.iter().map(|(name, member)| (name.as_str(), value(member))))
        }
    }
}

/// Tiled's properties are text unless told otherwise, so lists, tables and numbers are read from it as TOML.
/// An empty one is not set.
fn as_form(value: Value, form: Form) -> Value {
    let Some(text) = value.as_str().map(str::trim) else { return value };
    let is_name = matches!(form, Form::Name | Form::Names) && !text.starts_with(['[', '"']);
    match DeValue::parse(text) {
        _ if text.is_empty() => Value::Nil,
        Ok(parsed) if !is_name => FromToml::default().value(&parsed).value(),
        _ if matches!(form, Form::Names | Form::List(Form::Word(_))) && text.contains(',') => {
            Value::list(text.split(',').map(str::trim))
        }
        _ => text.into(),
    }
}
