//! What a class stands for.

use tiled::Object;

use super::class_of;
use crate::content::files::composed;
use crate::content::keys::level::{Legend, Symbol};
use crate::content::keys::tile;
use crate::content::{Named, ThingDef, TileDef};

pub(super) struct Meanings<'a> {
    pub legend: &'a Legend,
    pub things: &'a Named<ThingDef>,
    pub tiles: Named<TileDef>,
}

impl Meanings<'_> {
    /// Of a painted tile: a kind of tile, or else a thing.
    pub fn of_tile(&self, class: &str) -> Symbol {
        let class = composed(class.trim());
        self.legend.get(&*class).cloned().unwrap_or_else(|| match tile::kind(&self.tiles, &class) {
            None => Symbol { thing: self.things.get(&*class).cloned(), tile: None },
            tile => Symbol { thing: None, tile },
        })
    }

    /// A thing, or else a kind of tile. Without a class, its name is looked for in the legend.
    pub fn of_object(&self, object: &Object) -> Symbol {
        let class = class_of(object);
        if class.is_empty() {
            return self.legend.get(&*composed(object.name.trim())).cloned().unwrap_or_default();
        }
        match self.things.get(&*class).filter(|_| !self.legend.contains_key(&*class)) {
            Some(thing) => Symbol { thing: Some(thing.clone()), tile: None },
            None => self.of_tile(&class),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.legend.keys().chain(self.things.keys()).chain(self.tiles.keys()).map(|name| name.as_str())
    }
}
