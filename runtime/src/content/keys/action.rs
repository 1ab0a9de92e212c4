//! `[action.NAME]`

use std::sync::Arc;

use super::{About, Form, Key, entry, region};
use crate::base::Name;
use crate::content::extends::read_section;
use crate::content::index::{Definition, Index};
use crate::content::node::Node;
use crate::content::reader::{Read, Reader, empty_table};
use crate::content::{ActionDef, EffectDef, Kind, Named};
use crate::vocabulary::{Class, Section, Use, key_name, scalar};

pub(in crate::content) const KEYS: &[Key<ActionDef>] = keys! { |action, node, reader|
    "keys": Form::Names, "The keys and mouse buttons that do it, for a player who has it among its `actions`.", ""
        => action.keys = reader.list("keys", node, |_, key| Ok(key_name(&key.value())?));
    "while_held": Form::Flag, "It repeats while its key is down.", "false"
        => action.while_held = scalar::flag(&node.value())?;
    "cooldown": Form::Duration, "How long it is refused to a thing that has just done it.", "0"
        => action.cooldown = reader.duration(node)?;
    "cost": Form::Map(&Form::Number), "The resources that it takes, all or none: `{ arrow = 1 }`.", "" => {
        reader.merge(&mut action.cost, node, scalar::number)?;
        reader.note_keys(Use::NeedsResource, node);
    };
    "needs": Form::Map(&Form::Number), "The resources that it asks for as `cost` does, and leaves: `{ bow = 1 }`.", "" => {
        reader.merge(&mut action.needs, node, scalar::number)?;
        reader.note_keys(Use::NeedsResource, node);
    };
    "blocked_by": Form::Names, "It is refused to a thing with one of these tags, or a status of that name or tag.", ""
        => action.blocked_by = blockers(reader, node)?;
    "area": Form::Either(&[Form::Shape, Form::Of("shape")]), "Its victims: all other living targets whose bodies overlap this shape.", "the doer alone"
        => action.area = Some(region::read(reader, node, action.area.as_ref())?);
    "in_sight": Form::Flag, "The `area` takes only those whom the doer can see.", "false"
        => action.in_sight = scalar::flag(&node.value())?;
    "targets": Form::Names, "The `area` takes whatever has one of these tags.", "`\"actor\"`"
        => action.targets = reader.labels(Use::NeedsTag, node)?;
    "ignores": Form::Names, "It spares whatever has one of these tags.", ""
        => action.ignores = reader.labels(Use::SparesTag, node)?;
    "effects": Form::List(&Form::Of("verb")), "What it does. The doer is their source.", ""
        => action.effect.effects = entry::read_action_list(reader, node);
    "script": Form::Path, "A Lua file, from `scripts/`, whose `apply_effect` runs afterwards.", ""
        => action.effect.script = Some(reader.script(Class::Effect, node)?);
    "params": Form::Table, "Read-only data for its script.", ""
        => action.effect.params = action.effect.params.merged(&reader.params(node)?);
    "clip": Form::Name, "The doer plays this clip, if its sprite has it.", ""
        => action.clip = Some(reader.label(Use::PlaysClip, node)?);
};

pub(in crate::content) fn read_all(reader: &mut Reader, index: &Index) -> Named<ActionDef> {
    let mut actions = Named::new();
    for draft in read_section(reader, index, Section::Action, KEYS, defaults) {
        let (mut action, written) = (draft.keys, draft.written);
        (reader.source, action.effect.origin) = (written.source.clone(), written.site().origin());
        if draft.is_valid && !draft.extended {
            let (has_no_area, advice) =
                (action.area.is_none(), "without an `area`, as it acts on the doer; add one");
            let idle = ["targets", "ignores", "in_sight"].map(|key| (key, has_no_area, advice));
            reader.warn_of_idle_keys(written.table(), &idle);
        }
        actions.insert(written.name.clone(), Arc::new(action));
    }
    actions
}

fn defaults(written: &Definition) -> ActionDef {
    let origin = written.site().origin();
    ActionDef {
        effect: EffectDef { origin, effects: Arc::default(), script: None, params: empty_table() },
        keys: Vec::new(),
        while_held: false,
        cooldown: 0,
        cost: Default::default(),
        needs: Default::default(),
        blocked_by: Vec::new(),
        area: None,
        in_sight: false,
        targets: vec![Kind::Actor.as_str().into()],
        ignores: Vec::new(),
        clip: None,
    }
}

fn blockers(reader: &mut Reader, node: &Node) -> Read<Vec<Name>> {
    let names = scalar::names(&node.value())?;
    for (name, item) in names.iter().zip(node.items()) {
        let site = reader.site(&item.span);
        reader.labels.tags_or_statuses.push((name.clone(), site));
    }
    Ok(names)
}
