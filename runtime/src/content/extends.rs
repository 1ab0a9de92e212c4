//! Reads the definitions of one section, each on top of the one that it extends.

use smallvec::SmallVec;

use super::Tile;
use super::index::{Definition, Definitions, Index};
use super::keys::Key;
use super::reader::{Fault, Reader};
use crate::base::{Name, limits};
use crate::vocabulary::Section;

/// A definition's keys, laid on those of its ancestors.
pub(super) struct Draft<'a, T> {
    pub keys: T,
    pub written: &'a Definition<'a>,
    /// The names that it extends, then its own.
    pub lineage: SmallVec<[Name; 1]>,
    /// Whether it and its ancestors were read without a mistake, so that its keys can be judged together.
    pub is_valid: bool,
    /// Whether another extends it, and may supply what it lacks.
    pub extended: bool,
}

/// In order of name.
pub(super) fn read_section<'a, T: Clone, D: Fn(&Definition) -> T>(
    reader: &mut Reader,
    index: &'a Index<'a>,
    section: Section,
    keys: &[Key<T>],
    defaults: D,
) -> impl Iterator<Item = Draft<'a, T>> + use<'a, T, D> {
    let definitions = index.section(section);
    let list = &definitions.list;
    let mut drafts: Vec<Option<Draft<'a, T>>> = list.iter().map(|_| None).collect();
    let (mut chain, mut seen) = (Vec::new(), vec![false; list.len()]);
    for first in 0..list.len() {
        if std::mem::replace(&mut seen[first], true) {
            continue;
        }
        // Up to an ancestor that has been read, then down again.
        chain.push(first);
        let mut base = None;
        let mut is_valid = reader.has_no_errors(|reader| {
            while let Some(parent) = parent(reader, definitions, section, &list[chain[chain.len() - 1]]) {
                if drafts[parent].is_some() {
                    base = Some(parent);
                    break;
                }
                if std::mem::replace(&mut seen[parent], true) {
                    let links: Vec<_> = chain.iter().map(|&link| &list[link]).collect();
                    report_cycle(reader, &links, &list[parent]);
                    break;
                }
                chain.push(parent);
            }
        });
        while let Some(place) = chain.pop() {
            let written = &list[place];
            reader.source = written.source.clone();
            let (mut target, mut lineage) = match base.and_then(|parent| drafts[parent].as_mut()) {
                Some(parent) => {
                    parent.extended = true;
                    is_valid &= parent.is_valid;
                    (parent.keys.clone(), parent.lineage.clone())
                }
                None => (defaults(written), SmallVec::new()),
            };
            if lineage.len() == limits::EXTENDS_DEPTH {
                let message =
                    format!("`extends` goes too deep: the limit is {} definitions", limits::EXTENDS_DEPTH);
                if is_valid {
                    reader.report.error(&written.site(), message);
                }
                (is_valid, lineage) = (false, SmallVec::new());
            }
            lineage.push(written.name.clone());
            is_valid &= !written.damaged
                && reader
                    .has_no_errors(|reader| reader.apply(keys, &mut target, written.table(), &["extends"]));
            drafts[place] = Some(Draft { keys: target, written, lineage, is_valid, extended: false });
            base = Some(place);
        }
    }
    drafts.into_iter().flatten()
}

/// Where the definition that `child` extends is in the list.
fn parent(
    reader: &mut Reader,
    definitions: &Definitions,
    section: Section,
    child: &Definition,
) -> Option<usize> {
    let field = child.table().field("extends").filter(|_| !child.damaged)?;
    if section == Section::Tile && field.node.as_str().is_some_and(|name| Tile::named(name.trim()).is_some())
    {
        return None;
    }
    reader.source = child.source.clone();
    reader.attempt("extends", &field.node, |reader, node| {
        let place = definitions.place(&reader.reference(section, node)?).ok_or(Fault::Told)?;
        let parent = &definitions.list[place];
        if parent.heading == child.heading {
            return Ok(place);
        }
        let (name, own, other) = (parent.name, child.heading, parent.heading);
        Err(format!("`[{other}.{name}]` is of another kind; a definition under `{own}` extends only those")
            .into())
    })
}

fn report_cycle(reader: &mut Reader, chain: &[&Definition], again: &Definition) {
    let cycle = chain.iter().skip_while(|link| link.name != again.name).chain([&again]);
    let names: Vec<&str> = cycle.map(|link| link.name.as_str()).collect();
    if let Some(field) = chain[chain.len() - 1].table().field("extends") {
        reader.error(
            &field.node.span,
            format!("`extends` forms a cycle: {}; remove one link", names.join(" -> ")),
        );
    }
}
