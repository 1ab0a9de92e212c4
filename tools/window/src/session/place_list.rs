//! Adds to and takes from a level's `place`, in either of TOML's ways of writing it, with no comment lost.

use toml_edit::{Array, InlineTable, Item, RawString, Value};

/// A lone entry may stand where a list is meant; this makes it a list of one.
pub fn listify(place: &mut Item) {
    *place = match std::mem::take(place) {
        Item::Table(entry) => Item::ArrayOfTables([entry].into_iter().collect()),
        Item::Value(entry @ Value::InlineTable(_)) => {
            let around = entry.decor().clone();
            let mut list = Array::from_iter([entry.decorated("", "")]);
            *list.decor_mut() = around;
            list.into()
        }
        list => list,
    };
}

pub fn push(place: &mut Item, entry: InlineTable) {
    if let Some(tables) = place.as_array_of_tables_mut() {
        tables.push(entry.into_table());
    } else if let Some(list) = place.as_array_mut() {
        let tail = take_tail(list);
        let last_prefix = list.iter().last().map(|last| text(last.decor().prefix()));
        let indent =
            last_prefix.and_then(|prefix| prefix.rsplit_once('\n')).map_or("  ", |(_, indent)| indent);
        let prefix = format!("{}\n{indent}", tail.trim_end());
        // A list on one line is opened out, an entry a line.
        if !list.iter().any(|value| text(value.decor().prefix()).contains('\n')) {
            list.iter_mut().for_each(|value| value.decor_mut().set_prefix("\n  "));
        }
        list.push_formatted(Value::from(entry).decorated(prefix, ""));
        list.set_trailing(tail.rfind('\n').map_or("\n", |end| &tail[end..]));
        list.set_trailing_comma(true);
    }
}

/// Returns the entry's comments if no later entry can take them.
pub fn remove(place: &mut Item, index: usize) -> String {
    if let Some(tables) = place.as_array_of_tables_mut() {
        let above = comments(text(tables.remove(index).decor().prefix()));
        let Some(next) = tables.get_mut(index) else {
            return if above.is_empty() { above } else { above + "\n" };
        };
        let prefix = above + text(next.decor().prefix());
        next.decor_mut().set_prefix(prefix);
    } else if let Some(list) = place.as_array_mut() {
        let tail = take_tail(list);
        let gone = list.remove(index);
        let before = text(gone.decor().prefix());
        // What followed the entry on its line now gets a line of its own.
        let join = |after: &str| match (after.trim_start_matches([' ', '\t']), comments(before)) {
            (rest, _) if rest.starts_with('#') => format!("{before}{rest}"),
            (_, above) if above.is_empty() => after.to_owned(),
            (rest, above) if rest.starts_with('\n') => above + rest,
            (rest, _) => format!("{before}{rest}"),
        };
        if let Some(next) = list.get_mut(index) {
            let prefix = join(text(next.decor().prefix()));
            next.decor_mut().set_prefix(prefix);
            list.set_trailing(tail);
        } else {
            list.set_trailing(join(&tail));
        }
    }
    String::new()
}

/// What stands between the last entry and the closing bracket.
fn take_tail(list: &mut Array) -> String {
    let mut tail = String::new();
    if let Some(last) = list.iter_mut().last() {
        tail += text(last.decor().suffix());
        last.decor_mut().set_suffix("");
    }
    tail + text(Some(list.trailing()))
}

fn comments(space: &str) -> String {
    space.trim_end().to_owned()
}

fn text(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}
