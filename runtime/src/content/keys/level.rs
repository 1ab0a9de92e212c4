//! `[level.NAME]`

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{About, Form, Key, placement, sound, tile};
use crate::base::{Name, Vec2, limits};
use crate::content::index::{Definition, Index};
use crate::content::node::{Field, Node};
use crate::content::reader::{Fault, Read, Reader, table};
use crate::content::{
    DEFAULT_TILE_SIZE, LevelDef, Named, Placement, Scatter, SoundDef, ThingDef, Tile, TileKind, TileSprites,
    Written,
};
use crate::content::{text_map, tmx};
use crate::vocabulary::{Section, scalar};

/// The keys of a level that can be read on their own. The others depend on these, and are read after them.
pub(in crate::content) struct Level {
    tile_size: f64,
    tiles: TileSprites,
    music: Option<Arc<SoundDef>>,
}

pub(in crate::content) const KEYS: &[Key<Level>] = keys! { |level, node, reader|
    "map": Form::Text, "Rows of tiles: `#` wall, `~` water, `.` or a space floor, and the characters of `legend`.", "a floor without end"
        => scalar::text(&node.value())?;
    "tiled": Form::Path, "A Tiled map (`.tmx`), from `content/`, in place of `map`.", ""
        => scalar::name(&node.value())?;
    "walls": Form::Names, "The Tiled map's layers whose tiles or shapes are wall.", "its tiles' collision shapes"
        => scalar::names(&node.value())?;
    "water": Form::Names, "The Tiled map's layers whose tiles or shapes are water.", ""
        => scalar::names(&node.value())?;
    "above": Form::Names, "The Tiled map's layers that are drawn over things.", ""
        => scalar::names(&node.value())?;
    "tile_size": Form::Number, "World units along one tile.", "0.5"
        => level.tile_size = scalar::positive(&node.value(), (limits::COORDINATE / limits::MAP_SIDE as f64).floor())?;
    "legend": Form::Map(&Form::Either(&[Form::Name, Form::Of("legend")])), "What each character of `map`, or class or name in Tiled, places.", ""
        => table(node)?;
    "paint": Form::Map(&Form::List(&Form::Point)), "Tiles laid over the map: for each kind, a list of `[column, row]`.", ""
        => table(node)?;
    "place": Form::List(&Form::Of("place")), "Things at points of their own.", ""
        => node.items();
    "scatter": Form::List(&Form::Of("scatter")), "Things on free floor tiles that the seed picks.", ""
        => node.items();
    "music": Form::Name, "What loops while it is in play: a `[sound.NAME]`, or a WAV or Ogg file.", ""
        => level.music = Some(sound::music(reader, node)?);
    "tiles": Form::Of("tiles"), "The sprites of a `map`'s tiles.", "plain colours" => {
        table(node)?;
        reader.apply(TILE_KEYS, &mut level.tiles, node, &[]);
    };
};

pub(in crate::content) const TILE_KEYS: &[Key<TileSprites>] = keys! { |tiles, node, reader|
    "floor": Form::Name, "The sprite of floor.", "" => tiles.floor = Some(reader.reference(Section::Sprite, node)?);
    "wall": Form::Name, "The sprite of wall.", "" => tiles.wall = Some(reader.reference(Section::Sprite, node)?);
    "wall_face": Form::Name, "The sprite of a wall with no wall below it.", ""
        => tiles.wall_face = Some(reader.reference(Section::Sprite, node)?);
    "water": Form::Name, "The sprite of water.", "" => tiles.water = Some(reader.reference(Section::Sprite, node)?);
    "shore": Form::Name, "The sprite of water with no water above it.", ""
        => tiles.shore = Some(reader.reference(Section::Sprite, node)?);
};

const THING: About = About { name: "thing", form: Form::Name, meaning: "What is placed.", default: "" };
pub(in crate::content) const LEGEND_KEYS: [About; 2] = [
    THING,
    About { name: "tile", form: Form::Name, meaning: "The kind of tile under it.", default: "`\"floor\"`" },
];
pub(in crate::content) const PLACE_KEYS: [About; 2] =
    [THING, About { name: "at", form: Form::Point, meaning: "Its centre, in world units.", default: "" }];
pub(in crate::content) const SCATTER_KEYS: [About; 3] = [
    THING,
    About {
        name: "count",
        form: Form::Count,
        meaning: "How many. Where fewer fit, it places those and warns.",
        default: "1",
    },
    About {
        name: "water_margin",
        form: Form::Whole,
        meaning: "Tiles kept between it and water, diagonals too.",
        default: "0",
    },
];

/// What a character of the map, or a class in Tiled, stands for. Both are absent after a mistake.
#[derive(Clone, Default)]
pub(in crate::content) struct Symbol {
    pub thing: Option<Arc<ThingDef>>,
    pub tile: Option<TileKind>,
}

pub(in crate::content) type Legend = BTreeMap<Name, Symbol>;

pub(in crate::content) fn read_all(
    reader: &mut Reader,
    index: &Index,
    things: &Named<ThingDef>,
) -> Named<LevelDef> {
    let levels = index.section(Section::Level).list.iter().filter(|written| !written.damaged);
    levels.map(|written| (written.name.clone(), Arc::new(read(reader, written, things)))).collect()
}

fn read(reader: &mut Reader, written: &Definition, things: &Named<ThingDef>) -> LevelDef {
    reader.source = written.source.clone();
    let node = written.table();
    let mut keys = Level { tile_size: DEFAULT_TILE_SIZE, tiles: TileSprites::default(), music: None };
    let is_valid = reader.has_no_errors(|reader| reader.apply(KEYS, &mut keys, node, &[]));
    let mut level = LevelDef {
        name: written.name.clone(),
        origin: written.site().origin(),
        tile_size: keys.tile_size,
        map: None,
        placements: Vec::new(),
        objects: BTreeMap::new(),
        listed: Vec::new(),
        scatter: Vec::new(),
        tiles: keys.tiles,
        music: keys.music,
        scenery: Vec::new(),
        pictured: None,
    };
    let [map, tiled] =
        ["map", "tiled"].map(|key| node.field(key).filter(|field| scalar::text(&field.node.value()).is_ok()));
    let symbols = node.field("legend").map_or(&[][..], |legend| legend.node.fields());
    let legend: Legend = symbols
        .iter()
        .map(|field| (field.key.clone(), symbol(reader, things, field, tiled.is_none())))
        .collect();
    // A legend that could not be read may well explain every character.
    let has_legend = is_valid || !symbols.is_empty();
    let mut later = None;
    if let (Some(_), Some(tiled)) = (map, tiled) {
        reader.error(&tiled.key_span, "a level has a `map` or is `tiled`, not both");
    } else if let Some(map) = map {
        let legend = has_legend.then_some(&legend);
        reader.attempt("map", &map.node, |reader, map| text_map::read(reader, map, legend, &mut level));
    } else if let Some(tiled) = tiled {
        later = reader
            .attempt("tiled", &tiled.node, |reader, _| tmx::read(reader, node, &legend, things, &mut level));
    }
    for kind in node.field("paint").map_or(&[][..], |paint| paint.node.fields()) {
        reader.attempt("paint", &kind.node, |reader, _| paint(reader, kind, &mut level));
    }
    let entries = |key| node.field(key).map_or(&[][..], |field| field.node.items()).iter().enumerate();
    for (nth, entry) in entries("place") {
        level.listed.push(reader.origin(&entry.span));
        if let Some(placement) =
            reader.attempt("place", entry, |reader, entry| place(reader, things, entry, nth))
        {
            warn_of_tile_numbers(reader, &level, placement.at, entry);
            level.placements.push(placement);
        }
    }
    level.placements.extend(later.into_iter().flatten());
    let ids = level.placements.iter().enumerate().rev().filter_map(|(index, it)| Some((it.tiled_id?, index)));
    level.objects = ids.collect();
    for (_, entry) in entries("scatter") {
        level
            .scatter
            .extend(reader.attempt("scatter", entry, |reader, entry| scatter(reader, things, entry)));
    }
    if is_valid {
        check(reader, written, &level);
    }
    level
}

fn symbol(reader: &mut Reader, things: &Named<ThingDef>, field: &Field, in_text: bool) -> Symbol {
    let (key, node) = (&field.key, &field.node);
    if in_text && key.chars().count() != 1 {
        reader.error(
            &field.key_span,
            format!("`{key}` cannot stand in a map; a key of `legend` is one character"),
        );
    }
    let tile = node.field("tile").and_then(|field| reader.attempt("tile", &field.node, tile::reference));
    if node.field("tile").is_some() && node.fields().len() == 1 {
        return Symbol { thing: None, tile };
    }
    // A bare name is a thing's, unless only a kind of tile has it.
    let bare = node.as_str().filter(|name| !things.contains_key(*name));
    if let Some(kind) = bare.and_then(|name| tile::kind(&reader.tiles, name)) {
        return Symbol { thing: None, tile: Some(kind) };
    }
    let character = bare.and_then(|name| name.parse().ok()).filter(|it: &char| !it.is_whitespace());
    if let Some(kind) = character.and_then(text_map::plain_tile).map(Tile::as_str) {
        reader.error(&node.span, format!("`legend` takes names, not characters; write `\"{kind}\"`"));
        return Symbol::default();
    }
    let others = LEGEND_KEYS.map(|key| key.name);
    Symbol {
        thing: reader.attempt(key, node, |reader, node| placement::read(reader, things, node, &others)),
        tile,
    }
}

fn paint(reader: &mut Reader, field: &Field, level: &mut LevelDef) -> Read<()> {
    let kind = tile::reference(reader, &Node::of(&field.key.clone().into(), &field.key_span))?;
    for entry in field.node.items() {
        let [column, row] = entry.items() else {
            return Err(
                reader.error(&entry.span, "`paint` takes a list of tiles, such as `[[3, 1], [4, 1]]`")
            );
        };
        let tile = [scalar::tile_index(&column.value())?, scalar::tile_index(&row.value())?];
        let Some(map) = &mut level.map else { continue };
        match map.index(tile) {
            Some(index) => Arc::make_mut(map).set(index, &kind),
            None => reader.warn(&entry.span, "this tile is beyond the map; delete it, or enlarge the map"),
        }
    }
    Ok(())
}

fn place(reader: &mut Reader, things: &Named<ThingDef>, node: &Node, nth: usize) -> Read<Placement> {
    table(node)?;
    let others = PLACE_KEYS.map(|key| key.name);
    let def = reader.attempt("place", node, |reader, node| placement::read(reader, things, node, &others));
    let at = placement::required(reader, node, "at", "add `at = [x, y]`")?;
    let at = reader.attempt("at", at, |_, at| Ok(scalar::point(&at.value())?));
    def.zip(at)
        .map(|(def, at)| Placement { def, at, written: Written::Place(nth), tiled_id: None, picture: None })
        .ok_or(Fault::Told)
}

/// A point that is off the map, but would be on it as a column and a row, was surely meant as those.
fn warn_of_tile_numbers(reader: &mut Reader, level: &LevelDef, at: Vec2, entry: &Node) {
    let Some(map) = &level.map else { return };
    let is_on_map =
        |at: Vec2| (0.0..=map.columns as f64).contains(&at.x) && (0.0..=map.rows as f64).contains(&at.y);
    if is_on_map(at) && !is_on_map(at / level.tile_size) {
        let centre = Vec2::new(at.x.floor() + 0.5, at.y.floor() + 0.5) * level.tile_size;
        let [x, y] = [centre.x, centre.y].map(scalar::format_number);
        let message = format!(
            "this is off the map, as `at` is in units; for that column and row, write `at = [{x}, {y}]`"
        );
        reader.warn(&entry.span, message);
    }
}

fn scatter(reader: &mut Reader, things: &Named<ThingDef>, node: &Node) -> Read<Scatter> {
    let count = node.field("count").and_then(|count| {
        reader.attempt("count", &count.node, |_, count| {
            Ok(scalar::whole_range(&count.value(), limits::THINGS as u64)?)
        })
    });
    let margin = node.field("water_margin").and_then(|margin| {
        reader.attempt("water_margin", &margin.node, |_, margin| {
            Ok(scalar::whole(&margin.value(), limits::MAP_SIDE as u64)?)
        })
    });
    Ok(Scatter {
        def: placement::read(reader, things, node, &SCATTER_KEYS.map(|key| key.name))?,
        count: count.unwrap_or([1, 1]).map(|end| end as u32),
        water_margin: margin.unwrap_or(0) as u32,
        origin: reader.origin(&node.span),
    })
}

fn check(reader: &mut Reader, written: &Definition, level: &LevelDef) {
    let node = written.table();
    let [map, tiled] = ["map", "tiled"].map(|key| node.field(key).is_some());
    if let Some(scatter) = node.field("scatter").filter(|_| !map && !tiled && !level.scatter.is_empty()) {
        reader.error(&scatter.key_span, "`scatter` picks among a map's floor tiles; add a `map`");
    }
    let most =
        level.placements.len() + level.scatter.iter().map(|scatter| scatter.count[1] as usize).sum::<usize>();
    if most > limits::THINGS {
        reader.report.error(&written.site(), too_many_things());
    }
    let idle = [
        ("legend", !map && !tiled, "without a `map`; add one, or use `place`"),
        ("paint", !map && !tiled, "without a `map`; add one"),
        ("walls", !tiled, "without `tiled`; in a `map`, write `#`"),
        ("water", !tiled, "without `tiled`; in a `map`, write `~`"),
        ("above", !tiled, "without `tiled`, whose layers it names"),
        ("tiles", tiled, "with `tiled`, whose own layers are drawn"),
    ];
    reader.warn_of_idle_keys(node, &idle);
}

pub(in crate::content) fn too_many_things() -> String {
    format!("this level places too many things: the limit is {}", limits::THINGS)
}
