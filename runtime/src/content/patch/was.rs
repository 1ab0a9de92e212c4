//! `was`: the names that a definition used to have.

use std::collections::BTreeMap;

use super::forms;
use super::slot::{Body, Slot};
use crate::base::{Name, Value};
use crate::content::Severity;
use crate::content::index::{Index, Known};
use crate::content::node::Node;
use crate::content::report::Report;
use crate::content::source::{Joined, Site};
use crate::vocabulary::{About, Form, Section, scalar};

pub(in crate::content) const WAS: About = About {
    name: "was",
    form: Form::Names,
    meaning: "Its earlier names. What a game or a save has of those becomes this. It is not inherited.",
    default: "",
};

/// Today's name for each earlier one, by section.
#[derive(Debug, Default)]
pub(crate) struct Renames([BTreeMap<Name, Name>; Section::ALL.len()]);

impl Renames {
    /// What `name` is called now.
    pub fn follow<'n>(&'n self, section: Section, name: &'n Name) -> &'n Name {
        self.0[section as usize].get(name).unwrap_or(name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(BTreeMap::is_empty)
    }

    /// The keys of a placement, with today's name for each definition that they name.
    pub fn follow_in_keys(&self, keys: &Value) -> Value {
        if self.is_empty() || keys.is_nil() {
            return keys.clone();
        }
        let mut slot = Slot::of_value(keys);
        if self.rename(&mut slot, Form::Of(Section::Thing.noun())) { slot.value() } else { keys.clone() }
    }

    /// Says whether anything has changed.
    fn rename(&self, slot: &mut Slot, form: Form) -> bool {
        let inner = Vec::from_iter(slot.fields().map(|(key, _)| forms::inner(form, slot, key).form));
        match (&mut slot.body, form) {
            (
                Body::Whole(Value::Text(name)),
                Form::Reference(section) | Form::List(&Form::Reference(section)),
            ) => {
                let new = self.follow(section, name).clone();
                std::mem::replace(name, new) != *name
            }
            (Body::Items(items), _) => {
                items.iter_mut().fold(false, |any, item| self.rename(item, forms::item(form)) | any)
            }
            (Body::Fields(fields), _) => {
                fields.values_mut().zip(inner).fold(false, |any, (slot, form)| self.rename(slot, form) | any)
            }
            _ => false,
        }
    }
}

/// Who has taken each earlier name, and where.
#[derive(Default)]
pub(super) struct Claims(BTreeMap<(usize, Name), (Name, Site)>);

impl Claims {
    pub fn claim(
        &mut self,
        index: &Index,
        (section, name): (Section, &Name),
        was: Node,
        joined: &Joined,
        report: &mut Report,
    ) {
        for item in was.items() {
            let site = joined.source.site(item.span.clone());
            match scalar::name(&item.value()) {
                Err(cause) => report.error(&site, format!("`was`: {cause}")),
                Ok(old) if index.has(section, &old) => {
                    let message =
                        format!("`was` does nothing while `{old}` is still defined; delete one of the two");
                    report.warn(&site, message);
                }
                Ok(old) => {
                    let (other, first) =
                        self.0.entry((section as usize, old.clone())).or_insert((name.clone(), site.clone()));
                    if other != name {
                        let message =
                            format!("both `{other}` and `{name}` say that they were `{old}`; keep one `was`");
                        report.add(
                            site.diagnostic(Severity::Error, message)
                                .also(first.excerpt(), "first said here"),
                        );
                    }
                }
            }
        }
    }

    pub fn finish(self) -> Renames {
        let mut renames = Renames::default();
        self.0.into_iter().for_each(|((section, old), (new, _))| _ = renames.0[section].insert(old, new));
        renames
    }
}
