//! Reads the definitions of one section, each on top of the one that it extends.

use std::collections::{BTreeMap, BTreeSet};

use super::index::{Definition, Index, Section};
use super::keys::Key;
use super::reader::Reader;
use crate::base::{Name, limits};

/// A definition's keys, laid on those of its ancestors.
pub(super) struct Draft<'a, T> {
    pub keys: T,
    pub written: &'a Definition<'a>,
    /// The names that it extends, then its own.
    pub lineage: Vec<Name>,
    /// Whether it and its ancestors were read without a mistake, so that its keys can be judged together.
    pub sound: bool,
    /// Whether another extends it, and may supply what it lacks.
    pub extended: bool,
}

pub(super) fn read_section<'a, T: Clone>(
    reader: &mut Reader,
    index: &'a Index<'a>,
    section: Section,
    keys: &[Key<T>],
    defaults: impl Fn(&Definition) -> T,
) -> Vec<Draft<'a, T>> {
    let definitions = index.section(section);
    let mut drafts: BTreeMap<&str, Draft<'a, T>> = BTreeMap::new();
    for first in definitions.values() {
        if drafts.contains_key(first.name.as_str()) {
            continue;
        }
        // Up to an ancestor that has been read, then down again.
        let (mut chain, mut seen) = (vec![first], BTreeSet::from([first.name]));
        let mut base = None;
        let mut sound = reader.is_sound(|reader| {
            while let Some(parent) = parent(reader, definitions, section, chain[chain.len() - 1]) {
                if drafts.contains_key(parent.name.as_str()) {
                    base = Some(parent.name.as_str());
                    break;
                }
                if !seen.insert(parent.name) {
                    report_cycle(reader, &chain, parent);
                    break;
                }
                chain.push(parent);
            }
        });
        for written in chain.into_iter().rev() {
            reader.source = written.source.clone();
            let (mut target, mut lineage) = match base.and_then(|name| drafts.get_mut(name)) {
                Some(parent) => {
                    parent.extended = true;
                    sound &= parent.sound;
                    (parent.keys.clone(), parent.lineage.clone())
                }
                None => (defaults(written), Vec::new()),
            };
            if lineage.len() == limits::EXTENDS_DEPTH {
                let message =
                    format!("`extends` goes too deep: the limit is {} definitions", limits::EXTENDS_DEPTH);
                if sound {
                    reader.report.error(&written.site(), message);
                }
                (sound, lineage) = (false, Vec::new());
            }
            lineage.push(written.name.clone());
            sound &= !written.damaged
                && reader.is_sound(|reader| reader.apply(keys, &mut target, written.table(), &["extends"]));
            drafts.insert(written.name, Draft { keys: target, written, lineage, sound, extended: false });
            base = Some(written.name);
        }
    }
    drafts.into_values().collect()
}

fn parent<'a>(
    reader: &mut Reader,
    definitions: &'a BTreeMap<&str, Definition<'a>>,
    section: Section,
    child: &Definition,
) -> Option<&'a Definition<'a>> {
    let field = child.table().field("extends").filter(|_| !child.damaged)?;
    reader.source = child.source.clone();
    reader.attempt("extends", &field.node, |reader, node| {
        let parent = &definitions[reader.reference(section, node)?.as_str()];
        if parent.heading == child.heading {
            return Ok(parent);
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
