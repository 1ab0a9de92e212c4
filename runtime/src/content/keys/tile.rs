//! `[tile.NAME]`

use std::sync::Arc;

use super::{About, Form, Key, entry, thing};
use crate::base::{Name, limits};
use crate::content::extends::read_section;
use crate::content::index::{Definition, Index};
use crate::content::node::Node;
use crate::content::reader::{Read, Reader};
use crate::content::{Kind, Named, ThingDef, Tile, TileDef, TileKind, Traits};
use crate::vocabulary::{Class, Section, Use, scalar};

#[derive(Clone)]
pub(in crate::content) struct Draft {
    base: Tile,
    path_cost: f64,
    surface: ThingDef,
}

pub(in crate::content) const EXTENDS: About = About {
    name: "extends",
    form: Form::Name,
    meaning: "`\"floor\"`, `\"wall\"`, `\"water\"` or another kind of tile. It stops what that stops.",
    default: "`\"floor\"`",
};

pub(in crate::content) const KEYS: &[Key<Draft>] = keys! { |tile, node, reader|
    "sprite": Form::Name, "Its look.", "a plain colour"
        => tile.surface.sprite = Some(reader.reference(Section::Sprite, node)?);
    "tags": Form::Names, "Labels. A tile also carries its name and the names that it extends.", ""
        => tile.surface.tags = reader.labels(Use::HasTileTag, node)?;
    "path_cost": Form::Number, "What crossing it counts as to `go_to`, against 1 for floor.", "1"
        => tile.path_cost = scalar::positive(&node.value(), limits::PATH_COST)?;
    "targets": Form::Names, "It acts on whatever has one of these tags, and its centre on the tile.", "`\"actor\"`"
        => tile.surface.targets = reader.labels(Use::NeedsTag, node)?;
    "ignores": Form::Names, "It spares whatever has one of these tags.", ""
        => tile.surface.ignores = reader.labels(Use::SparesTag, node)?;
    "trigger": Form::List(&Form::Word(|| TRIGGERS.into())), "What sets it off. A `timer` fires on all who stand on it.",
        "`\"enter\"` if it has `effects`, `apply_effect` or `on_trigger`; else `\"none\"`" => {
        let words = TRIGGERS.map(|word| (word, ()));
        node.items().iter().try_for_each(|item| scalar::word(&item.value(), &words))?;
        tile.surface.trigger = Some(thing::triggers(reader, node));
    };
    "every": Form::Duration, "The period of the triggers `stay` and `timer`, which need it.", ""
        => tile.surface.every = Some(reader.period(node)?);
    "effects": Form::List(&Form::Of("verb")), "What a firing does.", ""
        => tile.surface.effects = entry::read_list(reader, node);
    "while_inside": Form::List(&Form::Of("hold")), "What holds while a target stands on it.", ""
        => tile.surface.while_inside = reader.list("while_inside", node, entry::read_held).into();
    "script": Form::Path, "Its Lua file, from `scripts/`, with a trap's hooks.", ""
        => tile.surface.script = Some(reader.script(Class::Thing, node)?);
    "params": Form::Table, "Read-only data for its script.", ""
        => tile.surface.params = tile.surface.params.merged(&reader.params(node)?);
};

const TRIGGERS: [&str; 4] = ["enter", "stay", "timer", "none"];

pub(in crate::content) fn read_all(reader: &mut Reader, index: &Index) -> Named<TileDef> {
    let mut tiles = Named::new();
    for draft in read_section(reader, index, Section::Tile, KEYS, defaults) {
        let (Draft { base, path_cost, mut surface }, written) = (draft.keys, draft.written);
        let (name, site) = (written.name, written.site());
        reader.source = written.source.clone();
        if Tile::named(name).is_some() {
            let message =
                format!("`{name}` is built in; give yours another name, and `extends = \"{name}\"`");
            reader.report.error(&site, message);
            continue;
        }
        if tiles.len() == limits::TILE_KINDS {
            reader
                .report
                .error(&site, format!("too many kinds of tile: the limit is {}", limits::TILE_KINDS));
            break;
        }
        (surface.name, surface.origin) = (name.clone(), site.origin());
        reader.note(Use::HasTileTag, name, &site.span);
        thing::add_tags(&mut surface.tags, &draft.lineage);
        if draft.is_valid {
            thing::check(reader, &surface, written.table());
            let (on, last) = (surface.triggers(), !draft.extended);
            let idle = [
                (
                    "every",
                    last && !on.stay && !on.timer,
                    "without a pulse; add `trigger = \"stay\"` or `\"timer\"`",
                ),
                (
                    "path_cost",
                    base != Tile::Floor,
                    "on a tile that stops walkers; drop it, or extend `\"floor\"`",
                ),
            ];
            reader.warn_of_idle_keys(written.table(), &idle);
        }
        tiles.insert(name.clone(), Arc::new(TileDef { base, path_cost, surface: Arc::new(surface) }));
    }
    tiles
}

fn defaults(written: &Definition) -> Draft {
    let extends = written.table().field("extends").and_then(|field| Tile::named(field.node.as_str()?.trim()));
    let actor = Name::from(Kind::Actor.as_str());
    let trap = thing::defaults(written, &actor, &actor);
    let surface = ThingDef { traits: Traits { surface: true, ..Traits::default() }, charges: None, ..trap };
    Draft { base: extends.unwrap_or(Tile::Floor), path_cost: 1.0, surface }
}

/// The kind of that name, among those that are built in and those that have been read.
pub(in crate::content) fn kind(tiles: &Named<TileDef>, name: &str) -> Option<TileKind> {
    Tile::named(name).map(TileKind::Plain).or_else(|| tiles.get(name).cloned().map(TileKind::Own))
}

/// The kind that `node` names.
pub(super) fn reference(reader: &mut Reader, node: &Node) -> Read<TileKind> {
    let name = reader.reference(Section::Tile, node)?;
    kind(&reader.tiles, &name).ok_or(crate::content::reader::Fault::Told)
}
