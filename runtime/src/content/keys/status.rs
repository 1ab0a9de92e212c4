//! `[status.NAME]`

use std::sync::Arc;

use super::thing::add_tags;
use super::{About, Form, Key, entry};
use crate::base::Value;
use crate::content::extends::read_section;
use crate::content::index::Index;
use crate::content::node::Node;
use crate::content::reader::{Read, Reader, empty_table, table};
use crate::content::{Named, Stacking, StatusDef};
use crate::vocabulary::{Class, Hook, Section, Use, scalar};

const STACKINGS: &[(&str, Stacking)] = &[
    ("refresh", Stacking::Refresh),
    ("replace", Stacking::Replace),
    ("extend", Stacking::Extend),
    ("stack", Stacking::Stack),
    ("independent", Stacking::Independent),
    ("strongest", Stacking::Strongest),
    ("ignore", Stacking::Ignore),
];

#[derive(Clone)]
pub(in crate::content) struct Status {
    def: StatusDef,
    /// As written, since a child's `{ add = 1 }` merges with its parent's `{ mul = 2 }`.
    modifiers: Value,
}

pub(in crate::content) const KEYS: &[Key<Status>] = keys! { |status, node, reader|
    "duration": Form::Duration, "How long it lasts. At 0 it only provokes `before_status` and `removes`.", "until removed"
        => status.def.duration = Some(reader.duration(node)?);
    "every": Form::Duration, "The period of its pulse.", ""
        => status.def.every = Some(reader.period(node)?);
    "effects": Form::List(&Form::Of("verb")), "What a pulse does to the owner. `damage` and `heal` are multiplied by power and stacks.", ""
        => status.def.effects = entry::read_list(reader, node);
    "modifiers": Form::Map(&Form::Modifier), "What it does to stats, once a stack: `{ speed = 0.5, attack = { add = 2 } }`.", ""
        => modifiers(reader, status, node)?;
    "stacking": one_of!(STACKINGS), "What applying it again does.", "`\"refresh\"`"
        => status.def.stacking = scalar::word(&node.value(), STACKINGS)?;
    "max_stacks": Form::Whole, "The most stacks that it can have.", ""
        => status.def.max_stacks = Some(max_stacks(&node.value())?);
    "max_duration": Form::Duration, "The most time that it can have left.", ""
        => status.def.max_duration = Some(reader.period(node)?);
    "power": Form::Number, "Its magnitude.", "1"
        => status.def.power = scalar::number(&node.value())?;
    "tags": Form::Names, "Labels. A status also carries its name and the names that it extends.", ""
        => status.def.tags = reader.labels(Use::HasStatusLabel, node)?;
    "grants": Form::Names, "Tags that the owner has meanwhile.", ""
        => status.def.grants = reader.labels(Use::HasTag, node)?;
    "blocks": Form::Names, "Statuses refused while it lasts, by name or tag.", ""
        => status.def.blocks = reader.labels(Use::NeedsStatusLabel, node)?;
    "removes": Form::Names, "Statuses ended when it is applied, by name or tag.", ""
        => status.def.removes = reader.labels(Use::NeedsStatusLabel, node)?;
    "script": Form::Path, "Its Lua file, from `scripts/`.", ""
        => status.def.script = Some(reader.script(Class::Status, node)?);
    "params": Form::Table, "Read-only data for its script.", ""
        => status.def.params = status.def.params.merged(&reader.params(node)?);
    "tint": Form::Color, "Multiplies the owner's colours.", ""
        => status.def.tint = Some(scalar::color(&node.value())?);
    "sprite": Form::Name, "Drawn over the owner, and flipped or rotated with it as its `turn` says.", ""
        => status.def.sprite = Some(reader.reference(Section::Sprite, node)?);
    "hidden": Form::Flag, "It is left out of the list of statuses that a player sees.", "false"
        => status.def.hidden = scalar::flag(&node.value())?;
};

pub(in crate::content) fn read_all(reader: &mut Reader, index: &Index) -> Named<StatusDef> {
    let blank = Status {
        def: StatusDef { power: 1.0, params: empty_table(), ..StatusDef::default() },
        modifiers: Value::Nil,
    };
    let mut statuses = Vec::new();
    for draft in read_section(reader, index, Section::Status, KEYS, |_| blank.clone()) {
        let (mut status, written, site) = (draft.keys.def, draft.written, draft.written.site());
        reader.source = written.source.clone();
        (status.name, status.origin) = (written.name.clone(), site.origin());
        reader.note(Use::HasStatusLabel, written.name, &site.span);
        add_tags(&mut status.tags, &draft.lineage);
        if draft.is_valid && !draft.extended {
            warn_of_idle_keys(reader, &status, written.table());
        }
        statuses.push((written.name.clone(), Arc::new(status)));
    }
    Named::from_iter(statuses)
}

fn modifiers(reader: &mut Reader, status: &mut Status, node: &Node) -> Read<()> {
    for field in table(node)? {
        reader.note(Use::ModifiesStat, &field.key, &field.key_span);
        let written = status.modifiers.get(&field.key).merged(&field.node.value());
        let modifier = reader.attempt(&field.key, &field.node, |_, _| Ok(scalar::modifier(&written)?));
        status.def.modifiers.extend(modifier.map(|modifier| (field.key.clone(), modifier)));
    }
    if !node.fields().is_empty() {
        status.modifiers = status.modifiers.merged(&node.value());
    }
    Ok(())
}

fn max_stacks(value: &Value) -> Result<u32, String> {
    match scalar::whole(value, u32::MAX.into())? {
        0 => Err("a status has at least one stack; leave the key out for no cap".into()),
        stacks => Ok(stacks as u32),
    }
}

fn warn_of_idle_keys(reader: &mut Reader, status: &StatusDef, table: &Node) {
    let acts = !status.effects.is_empty() || status.has_hook(Hook::ApplyEffect);
    let single = !matches!(status.stacking, Stacking::Stack | Stacking::Independent | Stacking::Strongest);
    let only_pulses = status
        .script
        .as_ref()
        .is_some_and(|script| script.hooks == [Hook::ApplyEffect].into_iter().collect());
    let idle = [
        ("every", !acts, "without a pulse; add `effects`, or `apply_effect` to its script"),
        (
            "effects",
            status.every.is_none() && !status.effects.is_empty(),
            "without a period; add `every = \"1s\"`",
        ),
        (
            "script",
            status.every.is_none() && only_pulses,
            "without a period for its `apply_effect`; add `every = \"1s\"`",
        ),
        ("max_stacks", single && status.script.is_none(), "unless it stacks; add `stacking = \"stack\"`"),
    ];
    reader.warn_of_idle_keys(table, &idle);
}
