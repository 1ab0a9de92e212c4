//! The keys of `params`, which belong to a definition and its script rather than to the whole project.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::MOST_COMPARED;
use crate::base::{Name, Slip, Value, did_you_mean, slip};
use crate::content::index::Index;
use crate::content::node::Node;
use crate::content::report::Report;
use crate::content::source::{Site, Source};
use crate::content::{COMPUTED, Named, Script, paths};
use crate::vocabulary::{Section, Use};

/// A definition that has `params`.
#[derive(Clone)]
pub(in crate::content) struct Owner<'a> {
    section: Section,
    name: &'a Name,
    script: Option<&'a Name>,
    params: &'a Value,
}

impl<'a> Owner<'a> {
    pub fn all<T>(
        section: Section,
        defs: &'a Named<T>,
        parts: fn(&T) -> (&Option<Arc<Script>>, &Value),
    ) -> Vec<Self> {
        let owner = |(name, def): (_, &'a Arc<T>)| {
            let (script, params) = parts(def);
            Self { section, name, script: script.as_ref().map(|script| &script.path), params }
        };
        defs.iter().map(owner).collect()
    }

    fn keys(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.params.entries().iter().filter_map(|(key, _)| key.as_str())
    }
}

/// The first place of each key.
type Keys = BTreeMap<Name, Site>;

#[derive(Default)]
pub(in crate::content) struct Notes {
    /// What is laid on each definition, by its section and name.
    laid: BTreeMap<(usize, Name), Keys>,
    /// What each script reads of its own `params`; under `None`, what is read of anything's.
    read: BTreeMap<Option<Name>, Keys>,
    /// The fields that scripts read of values that may be `params`.
    pub(super) fields: BTreeSet<Name>,
}

impl Notes {
    pub fn note(&mut self, section: Section, name: &Name, params: &Node, source: &Arc<Source>) {
        let keys = self.laid.entry((section as usize, name.clone())).or_default();
        for field in params.fields() {
            keys.entry(field.key.clone()).or_insert_with(|| source.site(field.key_span.clone()));
        }
    }

    pub(super) fn read(&mut self, script: Option<&Name>, key: &Name, site: Site) {
        self.read.entry(script.cloned()).or_default().entry(key.clone()).or_insert(site);
    }

    fn read_by(&self, script: Option<&Name>) -> impl Iterator<Item = &str> + Clone {
        self.read.get(&script.cloned()).into_iter().flat_map(BTreeMap::keys).map(Name::as_str)
    }

    fn is_read_by(&self, script: Option<&Name>, key: &str) -> bool {
        [None, script.cloned()]
            .iter()
            .any(|script| self.read.get(script).is_some_and(|keys| keys.contains_key(key)))
    }

    fn laid_on(&self, section: Section, name: &Name) -> impl Iterator<Item = (&Name, &Site)> + use<'_> {
        self.laid.get(&(section as usize, name.clone())).into_iter().flatten()
    }
}

pub(super) fn check(notes: &super::Notes, index: &Index, owners: &[Owner], report: &mut Report) {
    let (params, mut compared) = (&notes.params, 0);
    let mut likely = |key: &str, known: &mut dyn Iterator<Item = &str>| {
        compared += 1;
        let slips = known
            .take_while(|_| compared <= 10 * MOST_COMPARED)
            .filter_map(|other| Some((slip(key, other)?, other)));
        slips.min().filter(|(slip, _)| *slip <= Slip::Likely).map(|(_, other)| Name::from(other))
    };
    // The keys that the definitions of each script have, and those that have been told as slips of a key.
    let (mut had, mut told) = (BTreeMap::<_, BTreeSet<&str>>::new(), BTreeSet::new());
    let mut warnings = Vec::new();
    for owner in owners {
        let Owner { section, name, script, .. } = *owner;
        let is_read = |key: &str| {
            key == COMPUTED
                || params.is_read_by(script, key)
                || params.fields.contains(key)
                || notes.is_spare_string(key)
        };
        let had = had.entry(script).or_default();
        had.extend(owner.keys());
        for (key, site) in params.laid_on(section, name).filter(|(key, _)| owner.params.get(key).is_nil()) {
            if is_read(key) {
                had.insert(key);
                continue;
            }
            let known = owner.keys().chain(params.read_by(script));
            // A map's objects often have properties that are meant for other programs.
            let may_be_read =
                params.is_read_by(script, COMPUTED) || paths::has_ending(&site.source.file, "tmx");
            let hint = match likely(key, &mut known.clone()) {
                None if may_be_read => continue,
                other => other.or_else(|| did_you_mean(key, known).map(Name::from)),
            };
            told.extend(hint.clone().map(|other| (script, other)));
            let hint = hint.map_or("add it to the `params` of the definition".into(), |other| {
                format!("did you mean `{other}`?")
            });
            warnings.push((
                key,
                site.clone(),
                format!("`{name}` has no param `{key}`, and no script reads it; {hint}"),
            ));
        }
        // One that extends another may misspell what it means to override.
        let definitions = index.section(section);
        let Some(written) = definitions.place(name).map(|place| &definitions.list[place]) else { continue };
        for field in written.table().field("params").map_or(&[][..], |params| params.node.fields()) {
            let is_used = |other: &&str| params.is_read_by(script, other) || params.fields.contains(*other);
            let (key, mut inherited) = (&field.key, owner.keys().filter(is_used));
            if let Some(other) = (!is_read(key)).then(|| likely(key, &mut inherited)).flatten() {
                let message = format!("no script reads the param `{key}`; did you mean `{other}`?");
                warnings.push((key, written.source.site(field.key_span.clone()), message));
            }
        }
    }
    // A key that is missing is nil, which a script may well expect.
    for (script, keys) in &params.read {
        let on_any = params.laid_on(Section::Thing, &COMPUTED.into()).map(|(key, _)| key.as_str());
        let known: BTreeSet<&str> = match script.as_ref().and_then(|script| had.get(&Some(script))) {
            Some(had) => had.iter().copied().chain(on_any).collect(),
            None => notes.labels.used(Use::HasParam).collect(),
        };
        for (key, site) in keys.iter().filter(|(key, _)| !known.contains(key.as_str())) {
            let may_be_set = (notes.labels.is_open(Use::HasParam) && notes.is_spare_string(key))
                || told.contains(&(script.as_ref(), key.clone()));
            if let Some(other) = (!may_be_set).then(|| likely(key, &mut known.iter().copied())).flatten() {
                warnings.push((
                    key,
                    site.clone(),
                    format!("nothing sets the param `{key}`; did you mean `{other}`?"),
                ));
            }
        }
    }
    for (key, site, message) in warnings {
        if !report.may_use(key) {
            report.warn(&site, message);
        }
    }
}
