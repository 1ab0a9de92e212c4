//! Takes notes of the names in a script.

use std::collections::BTreeSet;

use crate::base::Name;
use crate::content::keys::{placement, thing};
use crate::content::node::Node;
use crate::content::reader::Reader;
use crate::content::{COMPUTED, Mention, Mentioned, Named, Overrides, ScriptFacts, ThingDef};
use crate::vocabulary::{Form, Use};

/// `methods` are those that the project's own tables have. A call of one may be no call on a thing.
pub(in crate::content) fn note_script(
    reader: &mut Reader,
    facts: &ScriptFacts,
    methods: &BTreeSet<&Name>,
    things: &Named<ThingDef>,
) {
    let (source, notes) = (reader.source.clone(), &mut reader.labels);
    let mut count = |text: Name, count| *notes.strings.entry(text).or_default() += count as isize;
    facts.strings.iter().for_each(|(text, times)| count(text.clone(), *times));
    if !facts.is_outlined {
        source.text.split(['"', '\'']).for_each(|text| count(text.into(), 1));
        reader.labels.params.read(None, &COMPUTED.into(), source.site(0..0));
    }
    reader.labels.params.fields.extend(facts.fields.iter().cloned());
    let is_sure = |method: &Option<Name>| method.as_ref().is_none_or(|method| !methods.contains(method));
    for Mention { of, name, span, method } in &facts.mentions {
        match *of {
            Mentioned::Label(how) if !is_sure(method) => reader.labels.labels.open(how),
            _ if !is_sure(method) => {}
            Mentioned::Label(how) => {
                reader.note(how, name, span);
                if how == Use::ReadsParam {
                    reader.labels.params.read(None, name, source.site(span.clone()));
                }
            }
            Mentioned::EitherLabel(one, other) => {
                let known = reader.labels.labels.has(other.family(), name);
                reader.note(if known { other } else { one }, name, span);
            }
            Mentioned::OwnParam => {
                reader.note(Use::ReadsParam, name, span);
                reader.labels.params.read(Some(&source.file), name, source.site(span.clone()));
            }
            Mentioned::Definition(section) => {
                if !reader.known.has(section, name) && !reader.report.may_define(name) {
                    reader.warn(span, reader.unknown_name(section, name));
                }
            }
        }
    }
    for overrides in facts.placements.iter().filter(|overrides| is_sure(&overrides.method)) {
        note_overrides(reader, overrides, things);
    }
}

fn open_all(reader: &mut Reader) {
    Use::ALL.iter().for_each(|&how| reader.labels.labels.open(how));
}

/// Reads the keys as TOML's are read, for the labels that this notes. What a script computes reads as a mistake,
/// so of the mistakes only unknown words are kept, as warnings.
fn note_overrides(
    reader: &mut Reader,
    Overrides { of: (section, name), keys, .. }: &Overrides,
    things: &Named<ThingDef>,
) {
    let (keys, is_computed) = (Node::of_literal(keys), |node: &Node| node.as_str() == Some(COMPUTED));
    let hides_labels = |about: &crate::vocabulary::About| {
        matches!(about.form, Form::Map(_) | Form::List(Form::Of(_)))
            && keys.field(about.name).is_some_and(|field| field.node.items().iter().any(is_computed))
    };
    if is_computed(&keys) || keys.field(COMPUTED).is_some() || placement::keys().any(hides_labels) {
        open_all(reader);
    }
    if let Some(params) = keys.field("params") {
        reader.note_overrides(*section, name, &params.node);
    }
    // Which thing it is makes no difference to what the keys name.
    let Some(mut scratch) = things.values().next().map(|def| ThingDef::clone(def)) else { return };
    let report = std::mem::take(&mut reader.report);
    reader.apply(thing::KEYS, &mut scratch, &keys, &["script", COMPUTED]);
    placement::check_pending(reader, things);
    for error in std::mem::replace(&mut reader.report, report).errors {
        let unknown =
            error.message.starts_with("unknown ").then(|| error.message.split('`').nth(1)).flatten();
        if unknown.is_some_and(|word| word != COMPUTED && !reader.report.may_define(word)) {
            reader.report.add(error.into_warning());
        }
    }
}
