//! A level's `paint`, which holds the painted tiles of a map that is Tiled's to write.

use toml_edit::{Array, InlineTable, Item, TableLike, Value};

use super::place_list;

const TILES_A_LINE: usize = 8;

/// Takes `tile` out of every kind's list.
pub fn remove(level: &mut dyn TableLike, tile: [usize; 2]) {
    let Some(kinds) = level.get_mut("paint").and_then(Item::as_table_like_mut) else { return };
    let is_it = |entry: &Value| {
        let parts = entry.as_array().into_iter().flatten().map(Value::as_integer);
        parts.eq(tile.map(|part| Some(part as i64)))
    };
    for (_, list) in kinds.iter_mut() {
        while let Some(index) = list.as_array().and_then(|list| list.iter().position(is_it)) {
            place_list::remove(list, index);
        }
    }
}

pub fn push(level: &mut dyn TableLike, kind: &str, tile: [usize; 2]) {
    // Dotted keys give each kind a line, and fit a level that is written in any of TOML's ways.
    let mut dotted = InlineTable::new();
    dotted.set_dotted(true);
    let Some(kinds) = level.entry("paint").or_insert(dotted.into()).as_table_like_mut() else { return };
    if !kinds.contains_key(kind) {
        kinds.insert(kind, Array::new().into());
    }
    let Some(list) = kinds.get_mut(kind).and_then(Item::as_array_mut) else { return };
    let before = match list.len() {
        0 => "",
        full if full.is_multiple_of(TILES_A_LINE) => "\n  ",
        _ => " ",
    };
    list.push_formatted(Value::from_iter(tile.map(|part| part as i64)).decorated(before, ""));
}
