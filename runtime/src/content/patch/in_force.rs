//! The keys in force of a definition as one table, for `world.definition`.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::slot::Slot;
use super::{ancestors, forms};
use crate::base::{Name, Value};
use crate::content::Content;
use crate::content::build::parse_all;
use crate::content::index::{Index, Known, headings};
use crate::content::report::Report;
use crate::content::source::Joined;
use crate::vocabulary::{Form, Section};

/// By section and name. A section is worked out when it is first asked for, as most games never do.
#[derive(Debug, Default)]
pub(in crate::content) struct InForce([OnceLock<BTreeMap<Name, Value>>; Section::ALL.len()]);

impl Content {
    /// A bare name is a thing's before any other; a heading such as `status.burning` says whose.
    pub fn keys_in_force(&self, name: &str) -> Option<&Value> {
        let find = |section: Section, name: &str| {
            let all = || self.cache.in_force.0[section as usize].get_or_init(|| self.work_out(section));
            self.has(section, name).then(all)?.get(name)
        };
        headings().find_map(|(_, section)| find(section, name)).or_else(|| {
            let (kind, name) = name.split_once('.')?;
            let (_, section) = headings().find(|(heading, _)| *heading == kind)?;
            find(section, name).filter(|keys| keys.get("kind").as_str() == Some(kind))
        })
    }

    fn work_out(&self, section: Section) -> BTreeMap<Name, Value> {
        let report = &mut Report::default();
        let documents = parse_all(&self.files, &self.packs, Some(self), report);
        let sources = || documents.iter().map(|document| &document.source);
        let mut index = Index::new(documents.iter().map(|document| &**document), report);
        super::apply(&mut index, sources(), &self.packs, report);

        let (joined, list) = (Joined::new(sources()), &index.section(section).list);
        let keys_of = |place: usize| {
            let (written, lineage) = (&list[place], ancestors(&index, (section as usize, place), |_| &[]));
            let mut table = Slot::of(written, &joined);
            table.inherit(lineage.iter().map(|&at| &list[at]), Form::Of(section.noun()), &joined, None);
            let keys = forms::keys(section.noun()).iter().filter_map(|about| {
                let own = table.get(about.name).map(Slot::value);
                let value = own.or_else(|| forms::default(about, &table, written.heading));
                let is_empty = matches!(about.form, Form::Table).then(|| Value::Table([].into()));
                Some((about.name, as_read(value.or(is_empty)?, about.form)))
            });
            let own = [("name", written.name.clone().into()), ("kind", written.heading.into())];
            (written.name.clone(), Value::table(keys.chain(own)))
        };
        (0..list.len()).map(keys_of).collect()
    }
}

/// One name or line where a list of them is meant is a list of one.
fn as_read(value: Value, form: Form) -> Value {
    let is_lone = matches!(form, Form::Names | Form::List(Form::Of(_) | Form::Reference(_)))
        && !matches!(value, Value::List(_));
    if is_lone { Value::list([value]) } else { value }
}
