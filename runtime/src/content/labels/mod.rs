//! Tags, signals and other names without a definition: who asks for one, and whether anything answers.
//!
//! The reader takes `Notes` of TOML, and `lua` of the scripts. The `census` judges each label against the rest
//! of its family, and `params` judges those keys definition by definition.

mod census;
mod lua;
mod params;

use std::collections::BTreeMap;

pub(crate) use census::Labels;
pub(super) use lua::note_script;
pub(super) use params::Owner;
use rustc_hash::FxHashMap;

use super::index::Index;
use super::reader::Reader;
use super::source::Site;
use super::{COMPUTED, paths};
use crate::base::{Name, did_you_mean};
use crate::vocabulary::{Family, Use};

/// How many labels of a family get a search for a likely one, which costs as much as the family is large.
const MOST_COMPARED: usize = 300;

#[derive(Default)]
pub(super) struct Notes {
    /// The first place of each use of a label.
    sites: BTreeMap<(Use, Name), Site>,
    labels: Labels,
    /// How often the scripts have each string other than as a label.
    strings: FxHashMap<Name, isize>,
    pub params: params::Notes,
    /// Names that may be either, which shows only once all are known.
    pub tags_or_statuses: Vec<(Name, Site)>,
}

impl Notes {
    pub fn note(&mut self, how: Use, name: &Name, site: Site) {
        if *name == COMPUTED {
            return self.labels.open(how);
        }
        let in_lua = paths::under("scripts", &site.source.file).is_some();
        if in_lua && site.source.text[site.span.clone()].starts_with(['"', '\'', '[']) {
            *self.strings.entry(name.clone()).or_default() -= 1;
        }
        self.labels.count(how, name, in_lua);
        self.sites.entry((how, name.clone())).or_insert(site);
    }

    /// Notes a label that is no slip, however it is spelt.
    pub fn fix(&mut self, how: Use, name: &str) {
        self.labels.fix(how, name);
    }

    /// Whether a script has this string where nothing tells what it is for.
    pub fn is_spare_string(&self, text: &str) -> bool {
        self.strings.get(text).is_some_and(|&count| count > 0)
    }
}

/// Warns of each label that is asked for in vain or looks like a slip, and returns them all.
pub(super) fn check(reader: &mut Reader, index: &Index, owners: &[Owner]) -> Labels {
    let mut notes = std::mem::take(&mut reader.labels);
    notes.labels.settle(reader.known);
    for (name, site) in std::mem::take(&mut notes.tags_or_statuses) {
        let nearest = |how| did_you_mean(&name, notes.labels.used(how));
        let is_tag = !notes.labels.has(Family::Status, &name)
            && (notes.labels.has(Family::Tag, &name)
                || (nearest(Use::HasStatusLabel).is_none() && nearest(Use::HasTag).is_some()));
        notes.note(if is_tag { Use::NeedsTag } else { Use::NeedsStatusLabel }, &name, site);
    }
    params::check(&notes, index, owners, &mut reader.report);
    let (mut compared, report) = ([0; Family::ALL.len()], &mut reader.report);
    for ((how, name), site) in notes.sites.iter().filter(|((how, _), _)| how.family() != Family::Param) {
        if report.has_enough_warnings() || report.may_use(name) || !notes.labels.is_doubtful(*how, name) {
            continue;
        }
        compared[how.family() as usize] += 1;
        let compares = compared[how.family() as usize] <= MOST_COMPARED;
        if let Some(message) = notes.labels.judge(*how, name, notes.is_spare_string(name), compares) {
            report.warn(site, message);
        }
    }
    notes.labels
}
