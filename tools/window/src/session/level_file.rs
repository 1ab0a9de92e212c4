//! Writes changes into a level's TOML, and leaves the rest of the file as it was typed.

use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};
use trapline::{Project, Vec2};

use super::edits::Change;
use super::text_map::TextMap;
use super::{paint_list, place_list};

const PLAIN: [(char, &str); 4] = [('.', "floor"), (' ', "floor"), ('#', "wall"), ('~', "water")];

/// What a level's text does not say of its tiles.
pub struct Ground {
    pub tile_size: f64,
    /// The names that stand for a kind of tile in `legend`, as no thing has them.
    pub kinds: Vec<String>,
}

impl Ground {
    pub fn of(project: &Project, tile_size: f64) -> Self {
        let mut kinds =
            Vec::from_iter(PLAIN.map(|(_, kind)| kind).into_iter().chain(project.tiles()).map(String::from));
        project.things().for_each(|thing| kinds.retain(|kind| thing.name != kind.as_str()));
        Self { tile_size, kinds }
    }
}

/// `text` with `changes` made to `[level.NAME]`.
pub fn rewrite(text: &str, name: &str, ground: &Ground, changes: &[Change]) -> Result<String, String> {
    let (mark, body) = text.split_at(text.len() - text.trim_start_matches('\u{feff}').len());
    let mut document: DocumentMut = body
        .replace("\r\n", "\n")
        .parse()
        .map_err(|error: toml_edit::TomlError| error.message().to_owned())?;
    let table = document
        .get_mut("level")
        .and_then(|levels| levels.get_mut(name)?.as_table_like_mut())
        .ok_or_else(|| format!("it no longer has `[level.{name}]`"))?;

    if let Some(place) = table.get_mut("place") {
        place_list::listify(place);
    }
    let map = table.get("map").and_then(Item::as_str).map(TextMap::new);
    let mut level = Level { table, map, ground };
    let orphans = level.apply(changes)?;
    if !orphans.is_empty() {
        document.set_trailing(format!("{}{orphans}", document.trailing().as_str().unwrap_or_default()));
    }

    let body = document.to_string();
    Ok(format!("{mark}{}", if text.contains("\r\n") { body.replace('\n', "\r\n") } else { body }))
}

struct Level<'a> {
    table: &'a mut dyn TableLike,
    map: Option<TextMap>,
    ground: &'a Ground,
}

/// What a character of the map stands for.
#[derive(Clone)]
struct Symbol {
    letter: char,
    /// The kind of tile beneath it.
    ground: String,
    /// `thing` and the placement's keys.
    keys: InlineTable,
}

impl Level<'_> {
    /// Returns the comments that no longer have an entry to stand above.
    fn apply(&mut self, changes: &[Change]) -> Result<String, String> {
        // All is found before anything is written, as one thing may move to where another stood.
        let (mut listed, mut arriving) = (Vec::new(), Vec::new());
        for change in changes.iter().filter(|change| !change.paints) {
            let Some(from) = change.from else {
                arriving.extend(change.to.map(|to| (change, self.plain_symbol(&change.name), to)));
                continue;
            };
            let taken = |index: &usize| listed.iter().any(|(other, _)| other == index);
            if let Some(index) = self.entries_at(&change.name, from).into_iter().find(|index| !taken(index)) {
                listed.push((index, change.to));
            } else if let Some(symbol) = self.lift(&change.name, from) {
                arriving.extend(change.to.map(|to| (change, Some(symbol), to)));
            } else {
                return Err(format!("it no longer places `{}` at {}, {}", change.name, from.x, from.y));
            }
        }

        let mut orphans = String::new();
        listed.sort_by_key(|&(index, _)| std::cmp::Reverse(index));
        for (index, to) in listed {
            let Some(place) = self.table.get_mut("place") else { break };
            match to {
                Some(to) => replace(&mut place[index]["at"], point(to)),
                None => orphans.insert_str(0, &place_list::remove(place, index)),
            }
        }
        changes.iter().filter(|change| change.paints).try_for_each(|change| self.paint(change))?;
        for (change, symbol, to) in arriving {
            if !symbol.as_ref().is_some_and(|symbol| self.stamp(symbol, to)) {
                self.list(&change.name, to, symbol.map(|symbol| symbol.keys).unwrap_or_default());
            }
        }
        if let (Some(map), Some(item)) = (&self.map, self.table.get_mut("map")) {
            let text = map.to_string();
            if item.as_str() != Some(&text) {
                replace(item, text.into());
            }
        }
        Ok(orphans)
    }

    fn list(&mut self, name: &str, at: Vec2, keys: InlineTable) {
        let mut entry = InlineTable::new();
        entry.insert("thing", name.into());
        entry.insert("at", point(at));
        entry.extend(keys);
        entry.fmt();
        place_list::push(self.table.entry("place").or_insert(Array::new().into()), entry);
    }

    /// A thing that the tile's character placed goes to `place`.
    fn paint(&mut self, change: &Change) -> Result<(), String> {
        let on_map = |&(tile, _): &([usize; 2], Vec2)| self.map.as_ref().is_none_or(|map| map.has(tile));
        let (tile, at) = (change.to.and_then(|at| Some((self.tile(at)?, at))).filter(on_map))
            .ok_or("its `map` does not have a tile that was painted")?;
        paint_list::remove(self.table, tile);
        if self.map.is_none() {
            paint_list::push(self.table, &change.name, tile);
            return Ok(());
        }
        let old = self.map.as_ref().and_then(|map| map.get(tile));
        let standing = self.legend().find(|symbol| Some(symbol.letter) == old);
        if let Some((name, keys)) =
            standing.and_then(|it| Some((it.keys.get("thing")?.as_str()?.to_owned(), it.keys)))
        {
            self.list(&name, at, keys);
        }
        self.lay(tile, &change.name);
        Ok(())
    }

    /// Writes a bare tile, and adds a character for its kind to `legend` if there is none.
    fn lay(&mut self, tile: [usize; 2], kind: &str) {
        let is_free = |letter: &char| self.legend().all(|symbol| symbol.letter != *letter);
        let known = self.legend().find(|symbol| symbol.keys.is_empty() && symbol.ground == kind);
        let plain =
            PLAIN.into_iter().find(|(_, name)| *name == kind).map(|(letter, _)| letter).filter(is_free);
        let mut spare = kind
            .chars()
            .take(1)
            .chain("%&=+*:;".chars())
            .chain('0'..)
            .filter(|c| *c < '\u{80}' || c.is_alphabetic());
        let new =
            spare.find(|letter| is_free(letter) && !"#~. \"'\\".contains(*letter) && !letter.is_control());
        let Some(letter) = plain.or(known.as_ref().map(|symbol| symbol.letter)).or(new) else { return };
        if plain.is_none() && known.is_none() {
            let legend = self.table.entry("legend").or_insert(InlineTable::new().into());
            legend[&letter.to_string()] = InlineTable::from_iter([("tile", kind)]).into();
            legend
                .as_inline_table_mut()
                .filter(|legend| !legend.to_string().contains('\n'))
                .into_iter()
                .for_each(InlineTable::fmt);
        }
        if let Some(map) = &mut self.map {
            map.set(tile, letter);
        }
    }

    fn entries_at(&self, name: &str, at: Vec2) -> Vec<usize> {
        let Some(place) = self.table.get("place") else { return Vec::new() };
        let entries = (0..).map_while(|index| place.get(index));
        let wanted = |entry: &Item| {
            entry.get("thing").and_then(Item::as_str) == Some(name)
                && entry.get("at").and_then(read_point).is_some_and(|written| same(written, at))
        };
        entries.enumerate().filter(|(_, entry)| wanted(entry)).map(|(index, _)| index).collect()
    }

    /// Takes `name` off the map.
    fn lift(&mut self, name: &str, at: Vec2) -> Option<Symbol> {
        let tile = self.tile(at)?;
        let letter = self.map.as_ref()?.get(tile)?;
        let symbol = self.symbols(name).find(|symbol| symbol.letter == letter)?;
        self.lay(tile, &symbol.ground);
        Some(symbol)
    }

    /// Puts `symbol` on the map, if `at` is the centre of a bare tile of its own ground.
    fn stamp(&mut self, symbol: &Symbol, at: Vec2) -> bool {
        let Some((tile, old)) = self.tile(at).and_then(|tile| Some((tile, self.map.as_ref()?.get(tile)?)))
        else {
            return false;
        };
        let bare = match self.legend().find(|known| known.letter == old) {
            Some(known) => known.keys.is_empty() && known.ground == symbol.ground,
            None => PLAIN.contains(&(old, &symbol.ground)),
        };
        self.map.iter_mut().filter(|_| bare).for_each(|map| map.set(tile, symbol.letter));
        bare
    }

    /// The column and row of the tile whose centre is `at`.
    fn tile(&self, at: Vec2) -> Option<[usize; 2]> {
        let [column, row] = [at.x, at.y].map(|part| (part / self.ground.tile_size).floor());
        let centre = Vec2::new(column + 0.5, row + 0.5) * self.ground.tile_size;
        (column >= 0.0 && row >= 0.0 && same(centre, at)).then_some([column as usize, row as usize])
    }

    /// A character that places `name` and sets no keys.
    fn plain_symbol(&self, name: &str) -> Option<Symbol> {
        self.symbols(name).find(|symbol| symbol.keys.len() == 1)
    }

    fn symbols(&self, name: &str) -> impl Iterator<Item = Symbol> {
        self.legend().filter(move |symbol| symbol.keys.get("thing").and_then(Value::as_str) == Some(name))
    }

    fn legend(&self) -> impl Iterator<Item = Symbol> {
        let legend = self.table.get("legend").and_then(Item::as_table_like);
        legend.into_iter().flat_map(TableLike::iter).filter_map(|(letter, entry)| {
            let mut keys = match entry.clone().into_value().ok()? {
                Value::InlineTable(keys) => keys,
                Value::String(kind) if self.ground.kinds.contains(kind.value()) => {
                    InlineTable::from_iter([("tile", Value::String(kind))])
                }
                thing => InlineTable::from_iter([("thing", thing)]),
            };
            let ground = keys.remove("tile").as_ref().and_then(Value::as_str).unwrap_or("floor").to_owned();
            Some(Symbol { letter: letter.parse().ok()?, ground, keys })
        })
    }
}

pub fn same(a: Vec2, b: Vec2) -> bool {
    (a - b).length() < 1e-6
}

/// Sets a value, and keeps the spaces and the comment around it.
fn replace(item: &mut Item, mut value: Value) {
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = value.into();
}

fn point(at: Vec2) -> Value {
    let part = |part: f64| if part.fract() == 0.0 { Value::from(part as i64) } else { Value::from(part) };
    Value::from_iter([part(at.x), part(at.y)])
}

fn read_point(item: &Item) -> Option<Vec2> {
    let part = |index: usize, key: &str| {
        let part = item.get(index).or_else(|| item.get(key))?;
        part.as_float().or_else(|| Some(part.as_integer()? as f64))
    };
    Some(Vec2::new(part(0, "x")?, part(1, "y")?))
}
