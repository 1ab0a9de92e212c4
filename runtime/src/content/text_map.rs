//! A level's `map`: rows of characters.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::keys::level::{Legend, too_many_things};
use super::node::Node;
use super::reader::{Read, Reader};
use super::{LevelDef, Placement, Tile, TileKind, TileMap, Written};
use crate::base::{Vec2, limits};

/// Fills in the level's tiles and the things on them. Without a `legend`, any character will do.
pub(super) fn read(
    reader: &mut Reader,
    node: &Node,
    legend: Option<&Legend>,
    level: &mut LevelDef,
) -> Read<()> {
    let text = node.as_str().unwrap_or_default();
    let rows = rows(text);
    let columns = rows
        .iter()
        .map(|(_, row)| row.chars().count())
        .max()
        .ok_or("it has no rows; leave it out for a floor without end")?;
    check_size(columns, rows.len())?;
    let mut map = TileMap::new(columns, rows.len(), vec![Tile::Floor; columns * rows.len()]);
    let mut strangers = BTreeSet::new();
    for (row, (offset, line)) in rows.iter().enumerate() {
        for (column, (at, c)) in line.char_indices().enumerate() {
            let symbol = legend.and_then(|legend| legend.get(&line[at..at + c.len_utf8()]));
            let plain = plain_tile(c);
            if let Some(legend) =
                legend.filter(|_| symbol.is_none() && plain.is_none() && strangers.insert(c))
            {
                let span = span_in(reader, node, offset + at..offset + at + c.len_utf8());
                reader.error(&span, stranger(c, legend));
            }
            let plain = TileKind::Plain(plain.unwrap_or(Tile::Floor));
            map.set(row * columns + column, symbol.and_then(|symbol| symbol.tile.as_ref()).unwrap_or(&plain));
            if let Some(def) = symbol.and_then(|symbol| symbol.thing.clone()) {
                let at = Vec2::new(column as f64 + 0.5, row as f64 + 0.5) * level.tile_size;
                level.placements.push(Placement {
                    def,
                    at,
                    written: Written::Map { column, row },
                    tiled_id: None,
                    picture: None,
                });
            }
        }
        if level.placements.len() > limits::THINGS {
            level.placements.clear();
            return Err(too_many_things().into());
        }
    }
    level.map = Some(Arc::new(map));
    Ok(())
}

pub(super) fn check_size(columns: usize, rows: usize) -> Result<(), String> {
    if columns.max(rows) <= limits::MAP_SIDE {
        return Ok(());
    }
    Err(format!(
        "the map is too large: {columns} x {rows} tiles, and the limit is {} a side",
        limits::MAP_SIDE
    ))
}

/// Each row with its offset in `text`. Blank rows at either end, shared indentation and trailing spaces are dropped.
fn rows(text: &str) -> Vec<(usize, &str)> {
    let mut offset = 0;
    let lines = text.trim_end().split_inclusive('\n').map(|line| {
        offset += line.len();
        (offset - line.len(), line.trim_end())
    });
    let rows: Vec<_> = lines.skip_while(|(_, row)| row.is_empty()).collect();
    let indents = rows
        .iter()
        .filter(|(_, row)| !row.is_empty())
        .map(|(_, row)| &row[..row.len() - row.trim_start().len()]);
    let shared = indents.reduce(|shared, indent| {
        let same = shared.chars().zip(indent.chars()).take_while(|(a, b)| a == b);
        &shared[..same.map(|(c, _)| c.len_utf8()).sum()]
    });
    let indent = shared.map_or(0, str::len);
    rows.into_iter().map(|(offset, row)| (offset + indent, row.get(indent..).unwrap_or_default())).collect()
}

/// Where the bytes `inner` of a string stand in the file; or the whole string, if escapes have shifted them.
fn span_in(reader: &Reader, string: &Node, inner: Range<usize>) -> Range<usize> {
    let value = string.as_str().unwrap_or_default();
    let site = reader.site(&string.span);
    let start = site.source.text.get(site.span.clone()).and_then(|written| written.find(value));
    start.map_or(string.span.clone(), |at| {
        string.span.start + at + inner.start..string.span.start + at + inner.end
    })
}

fn stranger(c: char, legend: &Legend) -> String {
    let other_case = legend.keys().find(|key| key.to_lowercase() == c.to_lowercase().to_string());
    match (c, other_case) {
        ('\t', _) => {
            "a tab in the map has no one width; indent all rows alike, and write floor as `.` or a space"
                .into()
        }
        ('…', _) => "an editor has joined three dots into `…`; write `...`".into(),
        (_, Some(key)) => {
            format!("`{c}` is not in the `legend`; upper and lower case differ: did you mean `{key}`?")
        }
        _ => format!("`{c}` is not in the `legend`; add `\"{}\" = \"NAME\"` to it", c.escape_debug()),
    }
}

/// What a character is that `legend` does not name.
pub(super) fn plain_tile(character: char) -> Option<Tile> {
    match character {
        '#' => Some(Tile::Wall),
        '~' => Some(Tile::Water),
        '.' | ' ' | '\u{a0}' => Some(Tile::Floor),
        _ => None,
    }
}
