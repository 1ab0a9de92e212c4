//! Warnings of what a map says that would change play, and that the level does not take up.

use std::collections::BTreeSet;
use std::ops::Range;

use tiled::{Object, Properties};

use super::layers::Leaf;
use super::{Maker, properties};
use crate::content::files::composed;

/// How maps that are made for other games say that something stops walkers.
fn says_solid(name: &str) -> bool {
    let name = name.to_lowercase();
    name.split(|c: char| !c.is_alphabetic())
        .any(|word| word.starts_with("colli") || ["wall", "walls", "solid"].contains(&word))
}

impl Maker<'_, '_> {
    /// Warns once for each `topic` in a map.
    pub(super) fn tell(&mut self, topic: String, span: &Range<usize>, message: impl FnOnce(&Self) -> String) {
        if self.told.insert(topic) {
            let message = message(self);
            self.reader.warn(span, message);
        }
    }

    pub(super) fn note_unknown_class(&mut self, class: &str, span: &Range<usize>) {
        let class = composed(class.trim());
        if class.is_empty()
            || self.meanings.legend.contains_key(&*class)
            || self.reader.report.may_define(&class)
        {
            return;
        }
        self.tell(format!("class {class}"), span, |maker| {
            let message = maker.reader.report.unknown("class", &class, maker.meanings.names());
            let advice = if message.ends_with('?') { "" } else { "; to place it, add the class to `legend`" };
            message + advice
        });
    }

    /// An object that is neither a thing nor terrain.
    pub(super) fn note_idle_object(&mut self, object: &Object, class: &str, span: &Range<usize>) {
        let name = composed(object.name.trim());
        let key = object.properties.keys().filter(|name| properties::is_key(name)).min();
        if !class.is_empty() {
            self.note_unknown_class(class, span);
        } else if self.meanings.things.contains_key(&*name) && !self.meanings.legend.contains_key(&*name) {
            self.tell(format!("name {name}"), span, |_| {
                format!("this object has no class, so it places no `{name}`; give it that class, or add its name to `legend`")
            });
        } else if let Some(key) = key {
            self.tell(format!("key {key}"), span, |_| {
                format!("`{key}` does nothing on an object with no class; give it one")
            });
        }
    }

    /// The objects of a layer in `walls` or `water` that cover nothing.
    pub(super) fn note_idle_shapes(&mut self, leaf: &Leaf, spans: &[&Range<usize>]) {
        let Some(first) = spans.first() else { return };
        let (name, what) = (&leaf.layer.name, if leaf.is_wall { "wall" } else { "water" });
        let others = if spans.len() > 1 {
            format!(" (nor do {} more in `{name}`)", spans.len() - 1)
        } else {
            String::new()
        };
        self.reader.warn(
            first,
            format!("this shape makes no {what}, as it covers no tile's centre{others}; draw a wider one"),
        );
    }

    pub(super) fn note_solid_property(&mut self, properties: &Properties, span: &Range<usize>) {
        let solid = properties.iter().filter(|(name, value)| says_solid(name) && properties::is_true(value));
        if let Some(name) = solid.map(|(name, _)| name).min() {
            self.tell(format!("solid {name}"), span, |_| {
                format!("a tile's property `{name}` makes no wall; give such tiles the class `wall`, or a collision shape")
            });
        }
    }

    /// `made` is whether the layer gave the level a thing or changed a tile.
    pub(super) fn note_layer(&mut self, leaf: &Leaf, made: bool) {
        let (name, span) = (&leaf.layer.name, &leaf.span);
        if made && leaf.has_parallax {
            self.reader.warn(span, format!("the layer `{name}` has parallax, but its walls and things stay in place; set its factors to 1"));
        }
        let solid =
            leaf.layer.properties.iter().any(|(name, value)| says_solid(name) && properties::is_true(value));
        if !made
            && self.uses_collision
            && (solid || says_solid(name))
            && leaf.layer.as_image_layer().is_none()
        {
            self.reader.warn(
                span,
                format!(
                    "the layer `{name}` stops nobody; name it in the level's `walls`, or write `walls = []`"
                ),
            );
        }
    }

    pub(super) fn note_links(&mut self) {
        let placed: BTreeSet<u32> =
            self.placements.iter().chain(&self.later).filter_map(|it| it.tiled_id).collect();
        for &(id, start, end) in self.links.iter().filter(|(id, ..)| !placed.contains(id)) {
            let message = format!(
                "a property here names object {id}, which is no thing, so `world.object` will not find it; give that a class"
            );
            self.reader.warn(&(start..end), message);
        }
    }
}
