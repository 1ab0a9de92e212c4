//! The first pass: which names the project defines, and where.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::document::Document;
use super::node::{Field, Node};
use super::report::Report;
use super::source::{Site, Source};
use super::{Content, Kind, Tile, paths, syntax};
use crate::base::{Name, did_you_mean, limits, unknown_of_all};
use crate::vocabulary::Section;

/// The one definition that has no name, and what the index calls it.
pub(super) const GAME: &str = "game";
static GAME_NAME: LazyLock<Name> = LazyLock::new(|| GAME.into());
/// What stands before a heading to change a definition: `[patch.trap.NAME]`.
pub(super) const PATCH: &str = "patch";

/// Each word that may open a table, as in `[trap.NAME]`.
pub(super) fn headings() -> impl Iterator<Item = (&'static str, Section)> {
    let things = Kind::ALL.into_iter().map(|kind| (kind.as_str(), Section::Thing));
    let named = Section::ALL.into_iter().filter(|section| !matches!(section, Section::Thing | Section::Game));
    things.chain(named.map(|section| (section.noun(), section)))
}

/// What names are checked against: the index while loading, and the content afterwards.
pub(super) trait Known {
    fn has(&self, section: Section, name: &str) -> bool;
    fn names(&self, section: Section) -> Box<dyn Iterator<Item = &str> + '_>;
}

/// One `[heading.NAME]` as written.
#[derive(Clone)]
pub(super) struct Definition<'a> {
    pub heading: &'static str,
    pub name: &'a Name,
    pub source: Arc<Source>,
    /// Its keys mean nothing, as it holds a syntax error.
    pub damaged: bool,
    pub key_span: Range<usize>,
    /// With its patches, once they are applied.
    pub table: Cow<'a, Node>,
}

impl<'a> Definition<'a> {
    fn new((heading, name): (&'static str, &'a Name), document: &Document, field: &'a Field) -> Self {
        let (key_span, table) = (field.key_span.clone(), Cow::Borrowed(&field.node));
        let damaged = document.is_damaged(key_span.start);
        Self { heading, name, source: document.source.clone(), damaged, key_span, table }
    }

    pub fn table(&self) -> &Node {
        &self.table
    }

    pub fn site(&self) -> Site {
        self.source.site(self.key_span.clone())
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
    /// In the order in which they apply.
    pub patches: Vec<(Section, Definition<'a>)>,
}

impl<'a> Index<'a> {
    pub fn new(documents: impl Iterator<Item = &'a Document>, report: &mut Report) -> Self {
        let mut index = Self { sections: Default::default(), patches: Vec::new() };
        documents.for_each(|document| index.add(document, report));
        // Every project is a game, whether it says so or not.
        let patch = index.patches.iter().find(|(section, _)| *section == Section::Game);
        if let Some((_, patch)) = patch.filter(|_| index.section(Section::Game).list.is_empty()) {
            let blank = Definition { table: Cow::Owned(patch.table.only(|_| false)), ..patch.clone() };
            index.define(Section::Game, blank, report);
        }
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

    pub fn section_mut(&mut self, section: Section) -> &mut Definitions<'a> {
        &mut self.sections[section as usize]
    }

    /// The definition that `[heading.name]` most likely stands for.
    pub fn nearest(&self, heading: &str, name: &str) -> Option<&Definition<'a>> {
        let all =
            self.sections.iter().flat_map(|definitions| &definitions.list).filter(|it| it.heading != GAME);
        let distance = |other: &&Definition| {
            let is_near = did_you_mean(name, [other.name.as_str()]).is_some();
            (!is_near, other.heading != heading, strsim::osa_distance(name, other.name))
        };
        let nearest = all.filter(|_| name.len() <= limits::NAME_BYTES).min_by_key(distance);
        nearest.filter(|other| !matches!(distance(other), (true, true, _)))
    }

    fn add(&mut self, document: &'a Document, report: &mut Report) {
        let source = &document.source;
        document.errors.iter().for_each(|error| report.add(error.clone()));
        for part in &document.damaged {
            report.could_not_parse(&source.text[part.clone()]);
        }
        let is_setting = paths::setting_number(&source.file).is_some();
        for group in document.root.fields() {
            match group.node.as_table().filter(|_| group.key == PATCH && !is_setting) {
                Some(groups) => groups.iter().for_each(|group| self.add_group(document, group, true, report)),
                None => self.add_group(document, group, is_setting, report),
            }
        }
    }

    /// Takes in all that stands under one heading.
    fn add_group(&mut self, document: &'a Document, group: &'a Field, is_patch: bool, report: &mut Report) {
        let (source, prefix) = (&document.source, if is_patch { "patch." } else { "" });
        let refuse = |report: &mut Report, field: &Field, message: String| {
            report.could_not_parse(&format!("{} {}", field.key, field.node.value()));
            if !document.is_damaged(field.key_span.start) {
                report.error(&source.site(field.key_span.clone()), message);
            }
        };
        let key = &group.key;
        let is_table = |field: &Field| field.node.as_table().is_some();
        if key == GAME && is_table(group) {
            return self.take(
                Section::Game,
                Definition::new((GAME, &GAME_NAME), document, group),
                is_patch,
                report,
            );
        }
        let Some((heading, section)) = headings().find(|(heading, _)| key == heading) else {
            let message = match (is_table(group), is_patch) {
                (true, false) => unknown_heading(key, &[PATCH]),
                (true, true) => unknown_heading(key, &[]) + " (a patch is written `[patch.KIND.NAME]`)",
                (false, _) => outside_any_table(key, prefix),
            };
            return refuse(report, group, message);
        };
        let holds_tables = |field: &Field| field.node.items().iter().all(|item| item.as_table().is_some());
        let nameless = !group.node.fields().iter().all(holds_tables);
        if !is_table(group) || nameless {
            let message = format!(
                "each {heading} needs a name and a table of its own: write `[{prefix}{heading}.NAME]`"
            );
            return refuse(report, group, message);
        }
        for field in group.node.fields() {
            let name = &field.key;
            if !is_table(field) {
                let message = format!("a definition has single brackets: write `[{prefix}{heading}.{name}]`");
                refuse(report, field, message);
            } else if name.trim().is_empty() {
                refuse(report, field, "a name cannot be empty".into());
            } else {
                self.take(section, Definition::new((heading, name), document, field), is_patch, report);
            }
        }
    }

    fn take(&mut self, section: Section, written: Definition<'a>, is_patch: bool, report: &mut Report) {
        if is_patch { self.patches.push((section, written)) } else { self.define(section, written, report) }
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
                let heading = Some(first.heading);
                report.add(syntax::defined_twice(heading, name, &first.site(), &new.site(), shared));
                report.could_not_parse(&new.table().value().to_string());
            }
        }
    }
}

fn unknown_heading(typed: &str, more: &[&'static str]) -> String {
    unknown_of_all(
        "kind of definition",
        typed,
        headings().map(|(heading, _)| heading).chain([GAME]).chain(more.iter().copied()),
    )
}

fn outside_any_table(key: &str, prefix: &str) -> String {
    format!("`{key}` stands outside any definition; put it below a heading such as `[{prefix}trap.NAME]`")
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
            Section::Game => false,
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
            Section::Game => Box::new(std::iter::empty()),
        }
    }
}
