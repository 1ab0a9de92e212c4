//! What the tables of keys say of a value: how it merges, and what it is by default.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use toml::de::DeValue;

use super::slot::{Body, Slot};
use crate::base::Value;
use crate::content::Kind;
use crate::content::keys::entry::{CONDITIONS, in_toml};
use crate::content::keys::{placement, region};
use crate::content::node::FromToml;
use crate::content::schema::{placements, tables};
use crate::vocabulary::{About, Form, HOLDS, VERBS};

/// Keys of which a table has one or the other.
const RIVALS: [[&str; 2]; 2] = [["size", "radius"], ["map", "tiled"]];

static TABLES: LazyLock<FxHashMap<&str, Vec<About>>> = LazyLock::new(|| {
    let placed = placements().map(|(name, keys, _)| (name, keys.to_vec()));
    tables().into_iter().chain(placed).collect()
});

/// The keys of the table that `Form::Of` calls `name`.
pub(super) fn keys(name: &str) -> &'static [About] {
    TABLES.get(name).map_or(&[], Vec::as_slice)
}

pub(super) fn plain(form: Form) -> About {
    About { name: "", form, meaning: "", default: "" }
}

/// Whether `form`, or one of the forms that it may take, passes `test`.
pub(super) fn may_be(form: Form, test: fn(Form) -> bool) -> bool {
    if let Form::Either(forms) = form { forms.iter().any(|&form| may_be(form, test)) } else { test(form) }
}

pub(super) fn is_list(form: Form) -> bool {
    may_be(form, |form| matches!(form, Form::Names | Form::List(_) | Form::Frames | Form::Clip))
}

fn is_shape(form: Form) -> bool {
    may_be(form, |form| matches!(form, Form::Of("shape")))
}

/// The form of an item of a list.
pub(super) fn item(form: Form) -> Form {
    match form {
        Form::List(item) => *item,
        Form::Clip => Form::Of("step"),
        Form::Amount | Form::Count | Form::Frames => Form::Whole,
        Form::Span => Form::Duration,
        _ => Form::Data,
    }
}

/// What is known of `key` in `table`, which has this form.
pub(super) fn inner(form: Form, table: &Slot, key: &str) -> About {
    find(form, table, key).unwrap_or(plain(Form::Data))
}

fn find(form: Form, table: &Slot, key: &str) -> Option<About> {
    let is_it = |about: &About| about.name == key;
    // What a placement leaves out is its definition's, and no default.
    let placed =
        || placement::keys().copied().find(is_it).map(|about| About { default: "the thing's", ..about });
    match form {
        Form::Of(name @ ("verb" | "hold")) => {
            let verbs = in_toml(VERBS).map(|call| &call.signature).filter(|_| name == "verb");
            let mut all = verbs.chain(in_toml(HOLDS).map(|call| &call.signature));
            let verb = all.find(|verb| verb.name == key || table.get(verb.name).is_some())?;
            let own = [verb.toml_key()].into_iter().chain(verb.toml_options());
            own.chain(CONDITIONS.iter().map(|key| key.about)).find(is_it).or_else(placed)
        }
        Form::Of(name) => keys(name).iter().copied().find(is_it).or_else(placed),
        Form::Either(forms) => forms.iter().find_map(|&form| find(form, table, key)),
        Form::List(_) | Form::Clip => find(item(form), table, key),
        // Of what a thing resists, yields or has as a stat, none is 0.
        Form::Map(value @ (Form::Number | Form::Share | Form::Amount | Form::Whole)) => {
            Some(About { default: "0", ..plain(*value) })
        }
        Form::Map(value) => Some(plain(*value)),
        Form::Modifier => {
            let neutral = [("add", "0"), ("mul", "1")].into_iter().find(|(name, _)| *name == key)?;
            Some(About { default: neutral.1, ..plain(Form::Signed) })
        }
        _ => None,
    }
}

/// Whether the table `over` is laid on what is there, and does not take its place.
pub(super) fn merges(form: Form, over: &Slot) -> bool {
    !(is_list(form) || (is_shape(form) && region::names_a_shape(&over.value())))
}

/// Writes a shape's short form as a table, so that keys can be laid on it; `in_full`, a modifier's too.
pub(super) fn spell_out(form: Form, slot: &mut Slot, in_full: bool) {
    let key = match &slot.body {
        Body::Whole(value) if value.as_f64().is_none() => return,
        Body::Whole(_) if is_shape(form) => "radius",
        Body::Whole(_) if in_full && matches!(form, Form::Modifier) => "mul",
        Body::Items(_) if is_shape(form) => "size",
        _ => return,
    };
    *slot = slot.with(Body::Fields([(key.into(), slot.clone())].into()));
}

pub(super) fn rival(key: &str) -> Option<&'static str> {
    RIVALS.into_iter().find_map(|[a, b]| (key == a).then_some(b).or((key == b).then_some(a)))
}

/// Takes out of `table` the keys whose place one of `over` takes, and gives them.
pub(super) fn drop_rivals(form: Form, table: &mut Slot, over: &Slot) -> Vec<(&'static str, Slot)> {
    if matches!(form, Form::Map(_) | Form::Table | Form::Data) {
        return Vec::new();
    }
    let rivals =
        over.fields().filter_map(|(key, slot)| rival(key).filter(|_| slot.is_setting || !slot.is_relative()));
    rivals.filter_map(|key| Some((key, table.remove(key)?))).collect()
}

/// The default of a key of `table` under `heading`, if the manual gives it as a value: `0.5`, or
/// `actor and projectile false; else true`.
pub(super) fn default(about: &About, table: &Slot, heading: &str) -> Option<Value> {
    if rival(about.name).is_some_and(|rival| table.get(rival).is_some()) {
        return None;
    }
    let is_kind = |word: &str| Kind::ALL.iter().any(|kind| kind.as_str() == word);
    for clause in about.default.split("; ") {
        let words = clause.split(' ').take_while(|word| {
            let word = word.trim_end_matches(',');
            is_kind(word) || word == "and" || word == "else"
        });
        let (kinds, written) = clause.split_at_checked(words.map(|word| word.len() + 1).sum())?;
        let written = written.replace('`', "");
        let value = FromToml::default().value(&DeValue::parse(&written).ok()?).value();
        if kinds.is_empty() || kinds.split([' ', ',']).any(|kind| kind == heading || kind == "else") {
            return Some(value);
        }
        // A sprite's may depend on the kind of whatever shows it.
        is_kind(heading).then_some(())?;
    }
    None
}
