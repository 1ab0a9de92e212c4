//! A level made in the Tiled editor.
//!
//! `open` has the `tiled` crate read the files, once `xml` has completed them and `vet` has checked their sizes.
//! A `Maker` then goes through the `layers`, and turns their `tiles` and `objects` into `stamps`, `terrain` and things.

mod classes;
mod figure;
mod layers;
mod meanings;
mod objects;
mod open;
mod passed_over;
mod properties;
mod stamps;
mod terrain;
mod tiles;
mod vet;
mod xml;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use tiled::{LayerType, Map, Object, RenderOrder, Tileset};

use self::classes::Classes;
use self::layers::{Grid, Leaf};
use self::meanings::Meanings;
use self::open::Opened;
use self::stamps::Stamps;
use self::terrain::{Run, Terrain};
use self::xml::Outline;
use super::files::composed;
use super::keys::level::Legend;
use super::node::Node;
use super::reader::{Read, Reader};
use super::{COMPUTED, Drawing, LevelDef, Named, Pictured, Placement, Scenery, ThingDef, paths};
use crate::base::{Value, Vec2};
use crate::vocabulary::{Color, Use};

/// Makes a level of a map.
struct Maker<'r, 'a> {
    reader: &'r mut Reader<'a>,
    meanings: Meanings<'r>,
    classes: Classes,
    grid: Grid,
    /// Whether tile layers are drawn from the right, and from the bottom.
    backwards: [bool; 2],
    /// Whether tiles' collision shapes make walls.
    uses_collision: bool,
    stamps: Stamps,
    terrain: Terrain,
    /// Whether a layer so far draws each tile.
    drawn: Vec<bool>,
    placements: Vec<Placement>,
    /// Those that come after the level's `place`.
    later: Vec<Placement>,
    /// The objects that properties name, each with the span of the one that names it.
    links: BTreeSet<(u32, usize, usize)>,
    /// The topics of the warnings so far.
    told: BTreeSet<String>,
}

/// Fills in the level's tiles, things and scenery from the map that `table` names.
///
/// It returns the things of painted tiles and of objects without a class. They go last among the placements,
/// as a version 1 save counts those without them.
pub(super) fn read(
    reader: &mut Reader,
    table: &Node,
    legend: &Legend,
    things: &Named<ThingDef>,
    level: &mut LevelDef,
) -> Read<Vec<Placement>> {
    let node = table.field("tiled").map_or(table, |field| &field.node);
    let typed = node.as_str().unwrap_or_default().trim();
    if typed.contains('.') && !paths::has_ending(typed, "tmx") && !paths::has_ending(typed, "xml") {
        return Err(format!("`{typed}` is not a TMX file; in Tiled, save the map as `.tmx`").into());
    }
    let path = reader.file("content", typed, &node.span)?;
    let Opened { map, source, outline } = open::open(reader, &path, &node.span).inspect_err(|_| {
        // Its objects may give any label.
        Use::ALL.iter().for_each(|&how| reader.note(how, &COMPUTED.into(), &(0..0)));
    })?;
    let leaves = layers::leaves(reader, table, &map, &outline.layers);
    let meanings = Meanings { legend, things, tiles: reader.tiles.clone() };
    let level_source = std::mem::replace(&mut reader.source, source);
    let made = Maker::new(reader, meanings, (&map, &leaves), table, level.tile_size)
        .and_then(|maker| maker.make((&map, &leaves), &outline, level))
        .map_err(|cause| reader.error(&outline.map, cause));
    reader.source = level_source;
    made
}

impl<'r, 'a> Maker<'r, 'a> {
    fn new(
        reader: &'r mut Reader<'a>,
        meanings: Meanings<'r>,
        (map, leaves): (&Map, &[Leaf]),
        table: &Node,
        tile_size: f64,
    ) -> Result<Self, String> {
        let layers = leaves.iter().filter_map(|leaf| Some((leaf.offset, leaf.layer.as_object_layer()?)));
        let objects = layers.flat_map(|(offset, layer)| layer.objects().map(move |object| (offset, object)));
        let things =
            objects.filter(|(_, object)| map.infinite() && meanings.of_object(object).thing.is_some());
        let centres = things.map(|(offset, object)| {
            let figure = figure::Figure::of(&object, None, offset);
            let pictured = object.get_tile().map(|tile| tile.get_tileset());
            pictured
                .into_iter()
                .fold(figure, |it, set| it.pictured(set, whole(set.tile_width, set.tile_height)))
                .pose
                .centre
        });
        let grid = Grid::of(map, leaves, centres, tile_size)?;
        let path = reader.source.file.clone();
        Ok(Self {
            classes: Classes::read(reader, &path),
            reader,
            meanings,
            grid,
            backwards: [
                matches!(map.render_order, RenderOrder::LeftDown | RenderOrder::LeftUp),
                matches!(map.render_order, RenderOrder::RightUp | RenderOrder::LeftUp),
            ],
            uses_collision: table.field("walls").is_none(),
            stamps: Stamps::new(grid),
            terrain: Terrain::new(grid),
            drawn: vec![false; grid.columns * grid.rows],
            placements: Vec::new(),
            later: Vec::new(),
            links: BTreeSet::new(),
            told: BTreeSet::new(),
        })
    }

    fn make(
        mut self,
        (map, leaves): (&Map, &[Leaf]),
        outline: &Outline,
        level: &mut LevelDef,
    ) -> Result<Vec<Placement>, String> {
        let background = map.background_color.map(|it| Drawing::Fill(self.grid.bounds(), color(it)));
        level.scenery.extend(background.map(|drawing| Scenery { drawing, is_above: false }));
        let mut written = outline.objects.iter();
        for leaf in leaves {
            let progress = |maker: &Self| (maker.placements.len(), maker.later.len(), maker.terrain.changes);
            let before = progress(&self);
            let drawing = match leaf.layer.layer_type() {
                LayerType::Tiles(layer) => self.tiles(leaf, &layer),
                LayerType::Objects(layer) => self.objects(leaf, &layer, &mut written),
                LayerType::Image(layer) if leaf.is_shown() => self.stamps.of_image(self.reader, leaf, &layer),
                _ => None,
            };
            level.scenery.extend(drawing.map(|drawing| Scenery { drawing, is_above: leaf.is_above }));
            self.note_layer(leaf, leaf.is_wall || leaf.is_water || progress(&self) != before);
        }
        self.note_links();
        level.map = Some(Arc::new(self.terrain.finish()?));
        level.pictured = level.map.clone().map(|map| Pictured { map, models: Default::default() });
        level.placements = self.placements;
        Ok(self.later)
    }

    /// `base` with the properties of an object or a tile, and the way that it faces.
    fn define(
        &mut self,
        base: &Arc<ThingDef>,
        class: &str,
        written: &Value,
        facing: f64,
        span: &Range<usize>,
    ) -> Option<Arc<ThingDef>> {
        let turned = Value::table([("facing", (facing != 0.0).then_some(facing))]);
        let defaults = self.classes.defaults(class.trim()).merged(&turned);
        let node = Node::of(&Value::Nil, span);
        self.reader
            .attempt(&base.name, &node, |reader, _| properties::lay(reader, base, &defaults, written, span))
    }

    /// What the outlines of one tile's collision shapes cover.
    fn collide(&mut self, tileset: &Tileset, outlines: Vec<Vec<Vec2>>, span: &Range<usize>) -> Vec<Run> {
        let runs: Vec<Run> = outlines.iter().flat_map(|outline| self.terrain.cover(outline)).collect();
        if runs.is_empty() && !outlines.is_empty() {
            let name = &tileset.name;
            self.tell(format!("tileset {name}"), span, |_| {
                format!("some collision shapes in the tileset `{name}` make no wall, as they cover no tile's centre; draw wider ones")
            });
        }
        runs
    }
}

/// An object's own class, or else its tile's. Empty if neither has one.
fn class_of(object: &Object) -> String {
    let tile = object.get_tile().and_then(|tile| tile.get_tile());
    let mut classes = [&object.user_type].into_iter().chain(tile.as_ref().map(|tile| &tile.user_type));
    classes
        .find(|class| !class.trim().is_empty())
        .map(|class| composed(class.trim()).into())
        .unwrap_or_default()
}

fn color(tiled::Color { red, green, blue, alpha }: tiled::Color) -> Color {
    [red, green, blue, alpha]
}

/// The number that was written, which widening alone would miss: 0.1 and not 0.10000000149.
fn decimal(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

fn pixels(x: f32, y: f32) -> Vec2 {
    Vec2::new(decimal(x), decimal(y))
}

fn whole(x: impl Into<f64>, y: impl Into<f64>) -> Vec2 {
    Vec2::new(x.into(), y.into())
}
