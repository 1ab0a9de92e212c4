//! What a hook is given for the length of one call: an effect's `self`, `hit` and `incoming`.

use std::cell::RefCell;

use mlua::Value::Boolean;

use super::arguments::one;
use super::class::{Class, Members, Setter};
use super::{number, seconds, unless_nil};
use crate::base::{Name, ThingId, Value as Data};
use crate::content::scalar;
use crate::sim::{Hit, Incoming};

pub(in crate::script) struct Effect {
    pub name: Name,
    pub params: Data,
    pub source: Option<ThingId>,
}

pub(super) static EFFECT: Members<Effect> = Members {
    class: Class::Effect,
    fields: &[
        ("name", |lua, _, effect| lua.text(&effect.name)),
        ("params", |lua, _, effect| lua.read_only(&effect.params)),
        ("source", |lua, _, effect| lua.thing(effect.source)),
    ],
    setters: &[],
    methods: &[],
    show: |_, effect| format!("effect {}", effect.name),
};

pub(super) static HIT: Members<RefCell<Hit>> = Members {
    class: Class::Hit,
    fields: &[
        ("amount", |_, _, hit| Ok(number(hit.borrow().amount))),
        ("type", |lua, _, hit| lua.text(&hit.borrow().damage_type)),
        ("source", |lua, _, hit| lua.thing(hit.borrow().source)),
        ("target", |lua, _, hit| lua.thing(hit.borrow().target)),
        ("secondary", |_, _, hit| Ok(Boolean(hit.borrow().secondary))),
    ],
    setters: &[(
        "amount",
        Setter::Data(|_, hit, value| scalar::number(value).map(|amount| hit.borrow_mut().amount = amount)),
    )],
    methods: &[],
    show: |_, hit| format!("hit of {} {}", hit.borrow().amount, hit.borrow().damage_type),
};

pub(super) static INCOMING: Members<RefCell<Incoming>> = Members {
    class: Class::Incoming,
    fields: &[
        ("name", |lua, _, it| lua.text(&it.borrow().name)),
        ("duration", |_, _, it| Ok(seconds(it.borrow().duration))),
        ("power", |_, _, it| Ok(number(it.borrow().power))),
        ("source", |lua, _, it| lua.thing(it.borrow().source)),
        ("first", |_, _, it| Ok(Boolean(it.borrow().first))),
    ],
    setters: &[
        (
            "duration",
            Setter::Data(|_, it, value| {
                unless_nil(value, scalar::duration).map(|ticks| it.borrow_mut().duration = ticks)
            }),
        ),
        (
            "power",
            Setter::Data(|_, it, value| scalar::number(value).map(|power| it.borrow_mut().power = power)),
        ),
    ],
    methods: &[("has_tag", |call, it| {
        let tag = call.text(0)?;
        one(Boolean(it.borrow().tags.iter().any(|own| *own == *tag)))
    })],
    show: |_, it| format!("incoming {}", it.borrow().name),
};
