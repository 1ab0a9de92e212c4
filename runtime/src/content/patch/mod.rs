//! `[patch.KIND.NAME]`, `--set` and `was`: changes to a definition's table, made before any key of it is read.
//!
//! A definition and its patches become `slot`s, which `merge` lays on one another as the `forms` of the keys
//! say, with `arithmetic` for `times` and `plus`. The reader gets one table whose parts still know their files,
//! so no kind of definition has code of its own here. `explain` lists that table.

mod arithmetic;
mod explain;
mod forms;
mod in_force;
mod merge;
mod slot;
mod was;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use explain::KeyInfo;
pub(super) use in_force::InForce;
pub(crate) use was::Renames;
pub(super) use was::WAS;

use self::merge::Merger;
use self::slot::Slot;
use super::index::{Definition, Index};
use super::packs::Packs;
use super::report::Report;
use super::source::{Joined, Source};
use super::{Tile, paths};
use crate::base::{Name, did_you_mean, limits};
use crate::vocabulary::{Form, Section};

/// What patching leaves beside the changed definitions.
#[derive(Default)]
pub(super) struct Patched {
    pub renames: Renames,
    /// The paths that were overwritten, each after the file that wrote it.
    pub displaced: Vec<(Name, Name)>,
}

/// A definition, by its section and its place there.
type Target = (usize, usize);

/// Lays the index's patches on its definitions. `sources` are all the files that it was made of.
pub(super) fn apply<'s>(
    index: &mut Index,
    sources: impl Iterator<Item = &'s Arc<Source>>,
    packs: &Packs,
    report: &mut Report,
) -> Patched {
    let mut patches: BTreeMap<Target, Vec<Definition>> = BTreeMap::new();
    for section in Section::ALL {
        let list = index.section(section).list.iter().enumerate();
        let renamed = list.filter(|(_, written)| written.table().field(WAS.name).is_some());
        patches.extend(renamed.map(|(place, _)| ((section as usize, place), Vec::new())));
    }
    let mut unknown = Vec::new();
    for (section, patch) in std::mem::take(&mut index.patches) {
        let definitions = index.section(section);
        match definitions.place(patch.name).filter(|&place| definitions.list[place].heading == patch.heading)
        {
            Some(place) => patches.entry((section as usize, place)).or_default().push(patch),
            None => unknown.push((section, patch)),
        }
    }
    if patches.is_empty() && unknown.is_empty() {
        return Patched::default();
    }

    let joined = Joined::new(sources);
    // `times` works on what is inherited, so a parent goes first.
    let lineage =
        |&target: &Target| ancestors(index, target, |at| patches.get(&at).map_or(&[], Vec::as_slice));
    let mut order: Vec<_> = patches.keys().map(|target| (lineage(target), *target)).collect();
    order.sort_by_key(|(ancestors, _)| ancestors.len());

    let mut merger = Merger { joined: &joined, packs, report, path: Vec::new(), displaced: Vec::new() };
    let mut renames = was::Claims::default();
    for (ancestors, target @ (section, place)) in order {
        let section = Section::ALL[section];
        let list = &index.section(section).list;
        let (written, form) = (&list[place], Form::Of(section.noun()));
        if written.damaged {
            continue;
        }
        let (mut table, mut inherited) = (Slot::of(written, &joined), BTreeSet::new());
        for patch in patches[&target].iter().filter(|patch| !patch.damaged) {
            let changes = Slot::of_patch(patch, &joined);
            for (key, _) in
                changes.fields().filter(|(_, change)| !ancestors.is_empty() && change.is_relative())
            {
                if inherited.insert(key.clone()) {
                    table.inherit(ancestors.iter().map(|&at| &list[at]), form, &joined, Some(key));
                }
            }
            merger.lay_table(&mut table, changes, form, written.heading);
        }
        if let Some(was) = (section != Section::Game).then(|| table.remove(WAS.name)).flatten() {
            renames.claim(index, (section, written.name), was.into_node(), &joined, merger.report);
        }
        let written = &mut index.section_mut(section).list[place];
        written.key_span = joined.span(&written.source, &written.key_span);
        (written.table, written.source) = (Cow::Owned(table.into_node()), joined.source.clone());
    }
    let (displaced, renames) = (merger.displaced, renames.finish());
    unknown.iter().for_each(|(section, patch)| refuse(index, *section, patch, &renames, report));
    Patched { renames, displaced }
}

/// The places of what a definition extends once it is patched, from the farthest down.
fn ancestors<'p>(
    index: &Index,
    (section, place): Target,
    patches: impl Fn(Target) -> &'p [Definition<'p>],
) -> Vec<usize> {
    let definitions = index.section(Section::ALL[section]);
    let parent = |&child: &usize| {
        let mut newest = patches((section, child)).iter().rev().map(Definition::table);
        let extends = newest.find_map(|table| table.field("extends"));
        definitions.place(extends.or(definitions.list[child].table().field("extends"))?.node.as_str()?)
    };
    // The reader reports a cycle.
    let mut chain: Vec<_> =
        std::iter::successors(parent(&place), parent).take(limits::EXTENDS_DEPTH).collect();
    chain.reverse();
    chain
}

/// Reports a patch of what is not defined.
fn refuse(index: &Index, section: Section, patch: &Definition, renames: &Renames, report: &mut Report) {
    let (heading, name, definitions) = (patch.heading, patch.name, index.section(section));
    let is_setting = paths::setting_number(&patch.source.file).is_some();
    let is_in_pack = paths::pack_of(&patch.source.file).is_some();
    let spell = |heading: &str, name: &str| {
        if is_setting { format!("`{heading}.{name}`") } else { format!("`[patch.{heading}.{name}]`") }
    };
    let renamed = renames.follow(section, name);
    let hint = match definitions.place(renamed).map(|place| definitions.list[place].heading) {
        _ if patch.damaged || report.may_define(name) => return,
        Some(own) if renamed != name => format!("it has been renamed, so write {}", spell(own, renamed)),
        Some(own) => format!("it is of another kind, so write {}", spell(own, name)),
        None if section == Section::Tile && Tile::named(name).is_some() => {
            format!("it is built in; define a tile with `extends = \"{name}\"`")
        }
        None => match report.gives_hints().then(|| index.nearest(heading, name)).flatten() {
            Some(other) if is_in_pack && did_you_mean(name, [other.name.as_str()]).is_none() => format!(
                "if another pack defines it, put that in `needs`; the nearest name here is {}",
                spell(other.heading, other.name)
            ),
            Some(other) => format!("did you mean {}?", spell(other.heading, other.name)),
            None => format!("to define it, write `[{heading}.{name}]`"),
        },
    };
    report.error(&patch.site(), format!("there is no `[{heading}.{name}]` to change; {hint}"));
    report.could_not_parse(&patch.table().value().to_string());
}
