//! `[effect.NAME]`

use std::sync::Arc;

use super::{About, Form, Key, entry};
use crate::content::extends::read_section;
use crate::content::index::{Definition, Index};
use crate::content::reader::{Reader, empty_table};
use crate::content::{EffectDef, Named};
use crate::vocabulary::{Class, Section};

pub(in crate::content) const KEYS: &[Key<EffectDef>] = keys! { |effect, node, reader|
    "effects": Form::List(&Form::Of("verb")), "What it does to its target.", ""
        => effect.effects = entry::read_list(reader, node);
    "script": Form::Path, "A Lua file, from `scripts/`, whose `apply_effect` runs afterwards.", ""
        => effect.script = Some(reader.script(Class::Effect, node)?);
    "params": Form::Table, "Read-only data for its script. Whoever runs the effect may override it.", ""
        => effect.params = effect.params.merged(&reader.params(node)?);
};

pub(in crate::content) fn read_all(reader: &mut Reader, index: &Index) -> Named<EffectDef> {
    let blank = |written: &Definition| EffectDef {
        origin: written.site().origin(),
        effects: Arc::default(),
        script: None,
        params: empty_table(),
    };
    let drafts = read_section(reader, index, Section::Effect, KEYS, blank);
    drafts
        .map(|draft| {
            let (name, origin) = (draft.written.name.clone(), draft.written.site().origin());
            (name, Arc::new(EffectDef { origin, ..draft.keys }))
        })
        .collect()
}
