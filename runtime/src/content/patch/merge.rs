//! Lays one patch on a table.

use std::ops::Range;

use super::slot::{Body, Slot};
use super::{arithmetic, forms};
use crate::base::{Name, Value, did_you_mean, unknown};
use crate::content::Severity;
use crate::content::packs::Packs;
use crate::content::report::Report;
use crate::content::source::Joined;
use crate::vocabulary::{About, Form, default_stat, scalar};

/// In the order in which they work.
pub(super) const OPERATORS: [&str; 4] = ["times", "plus", "remove", "append"];

/// What people write for them.
const MISTAKEN: [&str; 8] = ["multiply", "mul", "divide", "add", "minus", "subtract", "insert", "delete"];

pub(super) struct Merger<'a> {
    pub joined: &'a Joined,
    pub packs: &'a Packs,
    pub report: &'a mut Report,
    /// The keys that lead to the value at hand.
    pub path: Vec<Name>,
    pub displaced: Vec<(Name, Name)>,
}

/// A cause, with where it is to be shown.
type Refusal = (Range<usize>, String);

impl Merger<'_> {
    /// `heading` is that of the definition, on which defaults depend.
    pub fn lay_table(&mut self, table: &mut Slot, changes: Slot, form: Form, heading: &str) {
        for (key, old) in forms::drop_rivals(form, table, &changes) {
            if let Some((key, new)) = forms::rival(key).and_then(|key| Some((key, changes.get(key)?))) {
                self.path.push(key.into());
                self.note_overwrite(&old, new, Form::Data);
                self.path.pop();
            }
        }
        for (key, change) in changes.into_fields() {
            let (about, mut slot) = (forms::inner(form, table, &key), table.remove(&key));
            if slot.is_none() && change.is_relative() && !change.is_setting {
                let default = match (form, &self.path[..]) {
                    // What a placement leaves out is its definition's, which is not known here.
                    (Form::Map(_), [_, _, ..]) => None,
                    (Form::Map(_), [map]) if map == "stats" && default_stat(&key) != 0.0 => {
                        Some(Value::number(default_stat(&key)))
                    }
                    // To multiply an entry that is not there is surely a slip.
                    (Form::Map(_), _) if change.get("times").is_some() => None,
                    _ => forms::default(&about, table, heading),
                };
                slot = default.map(|value| Slot::beside(&change, &value));
            }
            let is_misspelt = |name| about.name.is_empty() && !forms::keys(name).is_empty();
            self.path.push(key.clone());
            match form {
                // The reader knows best what was meant.
                Form::Of(name) if slot.is_none() && is_misspelt(name) => slot = Some(change),
                _ => self.lay(&mut slot, change, &about, (table, heading)),
            }
            self.path.pop();
            if let Some(slot) = slot {
                table.insert(key.clone(), slot);
            }
        }
    }

    /// `slot` is what is in force, and `table` holds its neighbours.
    fn lay(&mut self, slot: &mut Option<Slot>, change: Slot, about: &About, (table, heading): (&Slot, &str)) {
        let (form, key_span) = (about.form, change.key_span.clone());
        let is_indexed = || {
            change.fields().next().is_some() && change.fields().all(|(key, _)| key.parse::<usize>().is_ok())
        };
        let holds_list = forms::is_list(form) || matches!(slot, Some(Slot { body: Body::Items(_), .. }));
        let done = if change.is_setting || !change.is_table() {
            self.overwrite(slot, change, form)
        } else if is_operation(slot.as_ref(), &change, form) {
            self.operate(slot, change, about, table)
        } else if holds_list && is_indexed() {
            self.lay_items(slot, change, form, heading)
        } else if change.is_relative() || forms::merges(form, &change) || self.is_dotted_list(&change, form) {
            self.lay_inside(slot, change, form, heading)
        } else {
            self.overwrite(slot, change, form)
        };
        match (done, slot) {
            (Err((span, cause)), _) => {
                self.report.error(&self.joined.source.site(span), format!("`{}`{cause}", self.key()));
            }
            (Ok(()), Some(slot)) => slot.key_span = key_span,
            _ => {}
        }
    }

    /// As in `effects.damage = 2`, which read as a list of one would take the place of the whole list.
    fn is_dotted_list(&self, change: &Slot, form: Form) -> bool {
        matches!(form, Form::List(_))
            && change.fields().next().is_some()
            && !self.joined.is_inline(&change.span)
    }

    fn key(&self) -> String {
        self.path.iter().map(Name::as_str).collect::<Vec<_>>().join(".")
    }

    fn overwrite(&mut self, slot: &mut Option<Slot>, change: Slot, form: Form) -> Result<(), Refusal> {
        slot.iter().for_each(|old| self.note_overwrite(old, &change, form));
        *slot = Some(Slot { is_setting: false, ..change });
        Ok(())
    }

    fn note_overwrite(&mut self, old: &Slot, new: &Slot, form: Form) {
        let site = |span: &Range<usize>| self.joined.source.site(span.clone());
        if let (Form::Path, Body::Whole(Value::Text(path))) = (form, &old.body) {
            self.displaced.push((site(&old.span).source.file.clone(), path.clone()));
        }
        // In the project's own files that heading adds an entry.
        if let (Form::List(Form::Of(_)), Body::Items(dropped)) = (form, &old.body)
            && !dropped.is_empty()
            && self.joined.starts_with(&new.span, "[[")
        {
            let message = format!(
                "this replaces all of `{0}`, which has {1} now; to add to it, end the heading with `{0}.append`",
                self.key(),
                dropped.len()
            );
            self.report.warn(&site(&new.key_span), message);
        }
        let Some(first) = last_overwrite(old).filter(|_| !self.report.has_enough_warnings()).map(site) else {
            return;
        };
        let again = site(&new.key_span);
        if let Some([one, other]) = self.packs.strangers(&first.source.file, &again.source.file) {
            let message = format!(
                "the packs `{one}` and `{other}` both set `{}`, and `{other}` wins only by the order of loading; \
                 to choose, let one of them have `needs` name the other",
                self.key()
            );
            self.report
                .add(again.diagnostic(Severity::Warning, message).also(first.excerpt(), "first set here"));
        }
    }

    fn lay_inside(
        &mut self,
        slot: &mut Option<Slot>,
        change: Slot,
        form: Form,
        heading: &str,
    ) -> Result<(), Refusal> {
        let is_relative = change.is_relative();
        slot.iter_mut().for_each(|old| forms::spell_out(form, old, is_relative));
        let key = || change.fields().next().map(|(key, _)| key.clone()).unwrap_or_default();
        let cause = match slot.as_ref().map(|old| &old.body) {
            None | Some(Body::Fields(_)) => {
                let table = slot.get_or_insert_with(|| change.with(Body::Fields(Default::default())));
                self.lay_table(table, change, form, heading);
                return Ok(());
            }
            Some(Body::Items(items)) if is_relative || self.is_dotted_list(&change, form) => {
                not_an_index(&key(), items.len())
            }
            _ if !is_relative => return self.overwrite(slot, change, form),
            _ => format!(" is a single value, so it has no `{}`", key()),
        };
        Err((change.span, cause))
    }

    fn lay_items(
        &mut self,
        slot: &mut Option<Slot>,
        change: Slot,
        form: Form,
        heading: &str,
    ) -> Result<(), Refusal> {
        let overwritten = slot.as_ref().and_then(|old| old.overwritten.clone());
        let (mut items, place) =
            (slot.take().map_or(Vec::new(), Slot::into_items), change.with(Body::Items(Vec::new())));
        let mut done = Ok(());
        for (key, change) in change.into_fields() {
            let Some(item) = key.parse().ok().and_then(|index: usize| items.get_mut(index)) else {
                done = Err((change.key_span, not_an_index(&key, items.len())));
                continue;
            };
            let mut changed = Some(std::mem::replace(item, place.clone()));
            self.path.push(key);
            self.lay(&mut changed, change, &forms::plain(forms::item(form)), (&place, heading));
            self.path.pop();
            if let Some(changed) = changed {
                *item = changed;
            }
        }
        *slot = Some(Slot { body: Body::Items(items), overwritten, ..place });
        done
    }

    fn operate(
        &mut self,
        slot: &mut Option<Slot>,
        mut change: Slot,
        about: &About,
        table: &Slot,
    ) -> Result<(), Refusal> {
        if let Some((key, stray)) = change.fields().find(|(key, _)| !OPERATORS.contains(&key.as_str())) {
            return Err((stray.key_span.clone(), format!(": {}", unknown("operator", key, OPERATORS))));
        }
        for operator in OPERATORS {
            let Some(operand) = change.remove(operator) else { continue };
            let (span, overwritten) =
                (operand.span.clone(), slot.as_ref().and_then(|old| old.overwritten.clone()));
            let body = match (operator, &*slot) {
                ("times" | "plus", Some(old)) => {
                    arithmetic::apply(operator, &old.value(), &operand.value(), about.form)
                        .map(|value| Slot::beside(&change, &value).body)
                }
                ("times" | "plus", None) => Err(self.nothing_in_force(operator, table)),
                _ => list_in_force(slot, about, operator).map(|mut items| {
                    if operator == "append" {
                        items.extend(operand.into_items());
                    } else {
                        items = self.without(items, &operand.into_items());
                    }
                    Body::Items(items)
                }),
            };
            *slot = Some(Slot { overwritten, ..change.with(body.map_err(|cause| (span, cause))?) });
        }
        Ok(())
    }

    fn nothing_in_force(&self, operator: &str, table: &Slot) -> String {
        let key = self.path.last().map_or("", Name::as_str);
        let others = || table.fields().map(|(key, _)| key.as_str());
        let hint =
            match (did_you_mean(key, others()), forms::rival(key).filter(|rival| table.get(rival).is_some()))
            {
                (_, Some(rival)) => format!("change `{rival}`, which is in its place"),
                (Some(other), _) => format!("did you mean `{other}`?"),
                _ => "write the value itself".into(),
            };
        format!(" has no value for `{operator}` to change; {hint}")
    }

    fn without(&mut self, items: Vec<Slot>, unwanted: &[Slot]) -> Vec<Slot> {
        let mut kept = Vec::from_iter(items.into_iter().map(|item| (item.value(), item)));
        for slot in unwanted {
            let (before, value) = (kept.len(), slot.value());
            kept.retain(|(item, _)| !fits(item, &value));
            if kept.len() == before {
                let message = format!(
                    "`{}` has no {value} to remove; `trapline explain` shows what it has",
                    self.key()
                );
                self.report.warn(&self.joined.source.site(slot.span.clone()), message);
            }
        }
        kept.into_iter().map(|(_, item)| item).collect()
    }
}

/// Whether a table holds operators, and not keys that happen to be called so, as in `params = { times = 3 }`.
fn is_operation(old: Option<&Slot>, change: &Slot, form: Form) -> bool {
    let keys = || change.fields().map(|(key, _)| key.as_str());
    let has_operator = keys().any(|key| OPERATORS.contains(&key));
    let is_mistaken = keys().count() == 1 && keys().any(|key| MISTAKEN.contains(&key));
    match (form, old) {
        (Form::Table, _) => false,
        (Form::Modifier, _) if is_mistaken => false,
        (_, Some(old)) if is_mistaken && !old.is_table() => true,
        (Form::Map(_), _) => {
            keys().any(|key| OPERATORS.contains(&key) && old.and_then(|old| old.get(key)).is_none())
        }
        (Form::Data, Some(old)) if old.is_table() => false,
        (Form::Data, None) => has_operator && keys().all(|key| OPERATORS.contains(&key)),
        // Where any value will do, nothing else would catch a slip.
        (Form::Data, _) => has_operator || keys().any(|key| did_you_mean(key, OPERATORS).is_some()),
        _ => {
            has_operator || (keys().count() == 1 && keys().any(|key| did_you_mean(key, OPERATORS).is_some()))
        }
    }
}

fn list_in_force(slot: &mut Option<Slot>, about: &About, operator: &str) -> Result<Vec<Slot>, String> {
    let is_list = match (about.form, slot.as_ref().map(|old| &old.body)) {
        (Form::Data, None | Some(Body::Items(_))) => true,
        (form, _) => forms::is_list(form),
    };
    if !is_list {
        let found = slot.as_ref().map(|old| format!(": {}", scalar::expected("a list", &old.value())));
        return Err(found.unwrap_or(" is no list".into())
            + &format!(", so `{operator}` cannot change it; write the value itself"));
    }
    if slot.is_none() && !about.default.is_empty() {
        return Err(format!(
            " is not written, and its default depends on other keys, so `{operator}` cannot change it; write the whole list"
        ));
    }
    Ok(slot.take().map_or(Vec::new(), Slot::into_items))
}

/// Whether `remove` means `item`. A table means each that has its keys.
fn fits(item: &Value, unwanted: &Value) -> bool {
    match (item, unwanted) {
        (Value::Table(_), Value::Table(keys)) => {
            keys.iter().all(|(key, value)| fits(item.get(key.as_str().unwrap_or_default()), value))
        }
        (Value::List(items), Value::List(others)) => {
            items.len() == others.len() && items.iter().zip(others.iter()).all(|(a, b)| fits(a, b))
        }
        _ => item == unwanted || item.as_seconds().is_some_and(|own| Some(own) == unwanted.as_seconds()),
    }
}

fn last_overwrite(slot: &Slot) -> Option<&Range<usize>> {
    let inside = slot.fields().filter_map(|(_, slot)| last_overwrite(slot));
    inside.chain(&slot.overwritten).max_by_key(|span| span.start)
}

fn not_an_index(key: &str, length: usize) -> String {
    match length {
        0 => " is an empty list".into(),
        1 => format!(" is a list of one, so write `0` in place of `{key}`, or `append` to it"),
        _ => format!(" is a list, so `{key}` must be a number from 0 to {}", length - 1),
    }
}
