//! The first pass: which names the project defines, and where.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::document::Document;
use super::node::{Field, Node};
use super::report::Report;
use super::source::{Site, Source};
use super::{Content, Kind, Tile, syntax};
use crate::base::{Name, unknown_of_all};
use crate::vocabulary::Section;

pub(super) const GAME: &str = "game";

/// Each word that may open a table, as in `[trap.NAME]`.
pub(super) fn headings() -> impl Iterator<Item = (&'static str, Section)> {
    let things = Kind::ALL.into_iter().map(|kind| (kind.as_str(), Section::Thing));
    things.chain(Section::ALL[1..].iter().map(|&section| (section.noun(), section)))
}

/// What names are checked against: the index while loading, and the content afterwards.
pub(super) trait Known {
    fn has(&self, section: Section, name: &str) -> bool;
    fn names(&self, section: Section) -> Box<dyn Iterator<Item = &str> + '_>;
}

/// One `[heading.NAME]` as written.
pub(super) struct Definition<'a> {
    pub heading: &'static str,
    pub name: &'a Name,
    pub source: &'a Arc<Source>,
    /// Its keys mean nothing, as it holds a syntax error.
    pub damaged: bool,
    field: &'a Field,
}

impl<'a> Definition<'a> {
    pub fn table(&self) -> &'a Node {
        &self.field.node
    }

    pub fn site(&self) -> Site {
        self.source.site(self.field.key_span.clone())
    }
}

/// The definitions of one section.
#[derive(Default)]
pub(super) struct Definitions<'a> {
    /// In order of name, once the index is complete.
    pub list: Vec<Definition<'a>>,
    places: FxHashMap<&'a str, usize>,
}

impl Definitions<'_> {
    /// Where `name` is in `list`.
    pub fn place(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }
}

pub(super) struct Index<'a> {
    sections: [Definitions<'a>; Section::ALL.len()],
    /// `[game]`, which has no name.
    pub game: Option<(&'a Arc<Source>, &'a Field)>,
}

impl<'a> Index<'a> {
    pub fn new(documents: impl Iterator<Item = &'a Document>, report: &mut Report) -> Self {
        let mut index = Self { sections: Default::default(), game: None };
        documents.for_each(|document| index.add(document, report));
        for Definitions { list, places } in &mut index.sections {
            list.sort_by_key(|definition| definition.name);
            for (place, definition) in list.iter().enumerate() {
                places.insert(definition.name, place);
            }
        }
        index
    }

    pub fn section(&self, section: Section) -> &Definitions<'a> {
        &self.sections[section as usize]
    }

    fn add(&mut self, document: &'a Document, report: &mut Report) {
        let source = &document.source;
        document.errors.iter().for_each(|error| report.add(error.clone()));
        for part in &document.damaged {
            report.could_not_parse(&source.text[part.clone()]);
        }
        let refuse = |report: &mut Report, field: &Field, message: String| {
            report.could_not_parse(&format!("{} {}", field.key, field.node.value()));
            if !document.is_damaged(field.key_span.start) {
                report.error(&source.site(field.key_span.clone()), message);
            }
        };
        for group in document.root.fields() {
            let key = &group.key;
            let is_table = |field: &Field| field.node.as_table().is_some();
            if key == GAME && is_table(group) {
                let (first, field) = *self.game.get_or_insert((source, group));
                if !std::ptr::eq(field, group) {
                    let (first, again) =
                        (first.site(field.key_span.clone()), source.site(group.key_span.clone()));
                    report.add(syntax::defined_twice(key, &first, &again, ""));
                }
                continue;
            }
            let Some((heading, section)) = headings().find(|(heading, _)| key == heading) else {
                let message = if is_table(group) { unknown_heading(key) } else { outside_any_table(key) };
                refuse(report, group, message);
                continue;
            };
            let holds_tables =
                |field: &Field| field.node.items().iter().all(|item| item.as_table().is_some());
            let nameless = !group.node.fields().iter().all(holds_tables);
            if !is_table(group) || nameless {
                refuse(
                    report,
                    group,
                    format!("each {heading} needs a name and a table of its own: write `[{heading}.NAME]`"),
                );
                continue;
            }
            for field in group.node.fields() {
                let name = &field.key;
                if !is_table(field) {
                    refuse(
                        report,
                        field,
                        format!("a definition has single brackets: write `[{heading}.{name}]`"),
                    );
                } else if name.trim().is_empty() {
                    refuse(report, field, "a name cannot be empty".into());
                } else {
                    let damaged = document.is_damaged(field.key_span.start);
                    self.define(section, Definition { heading, name, source, damaged, field }, report);
                }
            }
        }
    }

    fn define(&mut self, section: Section, new: Definition<'a>, report: &mut Report) {
        let Definitions { list, places } = &mut self.sections[section as usize];
        match places.entry(new.name) {
            Entry::Vacant(place) => {
                place.insert(list.len());
                list.push(new);
            }
            Entry::Occupied(first) => {
                let (first, name) = (&list[*first.get()], new.name);
                let shared = if first.heading == new.heading {
                    ""
                } else {
                    " (all kinds of thing share one set of names)"
                };
                report.add(syntax::defined_twice(name, &first.site(), &new.site(), shared));
                report.could_not_parse(&new.table().value().to_string());
            }
        }
    }
}

fn unknown_heading(typed: &str) -> String {
    unknown_of_all("kind of definition", typed, headings().map(|(heading, _)| heading).chain([GAME]))
}

fn outside_any_table(key: &str) -> String {
    format!("`{key}` stands outside any definition; put it below a heading such as `[trap.NAME]`")
}

/// The names that every project has.
fn built_in<'a>(section: Section) -> impl Iterator<Item = &'a str> {
    Tile::ALL.into_iter().filter(move |_| section == Section::Tile).map(|tile| tile.as_str())
}

impl Known for Index<'_> {
    fn has(&self, section: Section, name: &str) -> bool {
        self.section(section).place(name).is_some() || built_in(section).any(|own| own == name)
    }

    fn names(&self, section: Section) -> Box<dyn Iterator<Item = &str> + '_> {
        let written = self.section(section).list.iter().map(|definition| definition.name.as_str());
        Box::new(written.chain(built_in(section)))
    }
}

impl Known for Content {
    fn has(&self, section: Section, name: &str) -> bool {
        match section {
            Section::Thing => self.things.contains_key(name),
            Section::Status => self.statuses.contains_key(name),
            Section::Effect => self.effects.contains_key(name),
            Section::Sprite => self.sprites.contains_key(name),
            Section::Popup => self.popups.contains_key(name),
            Section::Tile => self.tiles.contains_key(name) || Tile::named(name).is_some(),
            Section::Level => self.levels.contains_key(name),
            Section::Action => self.actions.contains_key(name),
            Section::Sound => self.sounds.contains_key(name),
        }
    }

    fn names(&self, section: Section) -> Box<dyn Iterator<Item = &str> + '_> {
        match section {
            Section::Thing => Box::new(self.things.keys().map(Name::as_str)),
            Section::Status => Box::new(self.statuses.keys().map(Name::as_str)),
            Section::Effect => Box::new(self.effects.keys().map(Name::as_str)),
            Section::Sprite => Box::new(self.sprites.keys().map(Name::as_str)),
            Section::Popup => Box::new(self.popups.keys().map(Name::as_str)),
            Section::Tile => Box::new(self.tiles.keys().map(Name::as_str).chain(built_in(section))),
            Section::Level => Box::new(self.levels.keys().map(Name::as_str)),
            Section::Action => Box::new(self.actions.keys().map(Name::as_str)),
            Section::Sound => Box::new(self.sounds.keys().map(Name::as_str)),
        }
    }
}
